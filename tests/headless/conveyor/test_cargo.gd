extends "belt_case.gd"
## The cases that users of other conveyors report.


## Ten columns, as Houdini writes them: an S-bend over a hill, in few points.
func winding_curve():
	var text = ""
	var distance = 0.0
	var point = func(t): return Vector3(sin(t * 0.8) * 1.5, sin(t * 0.45) * 0.8, -t * 1.3)
	for index in 8:
		distance += point.call(index).distance_to(point.call(index - 1)) if index else 0.0
		var at = point.call(index)
		var forward = point.call(index + 0.01) - at
		var row = [at.x, at.y, at.z, forward.x, forward.y, forward.z, 0, 1, 0, distance]
		text += "\t".join(row.map(str)) + "\n"
	var curve = ConveyorCurve.new()
	check_eq(curve.load_text(text), OK)
	return curve


func test_a_box_rides_from_end_to_end_under_a_turned_parent():
	var belt = add(
		ConveyorBody.new(),
		{curve = winding_curve(), speed = 1.5, position = Vector3.ONE, rotation = Vector3.UP}
	)
	var events = []
	belt.cargo_entered.connect(func(body): events.append(["on", body]))
	belt.cargo_exited.connect(
		func(body):
			events.append(["off", belt.curve.get_closest_offset(belt.to_local(body.position))])
	)
	var box = add_cargo(belt, 0.4)
	await seconds(belt.curve.get_length() / 1.5 + 1.0)
	check_eq(events, [["on", box], ["off", belt.curve.get_length()]])


func test_both_drives_reach_the_belts_speed_either_way():
	for drive in [ConveyorBody.DRIVE_GRIP, ConveyorBody.DRIVE_PUSH]:
		for speed in [3.0, -3.0]:
			var belt = straight_belt(
				{drive = drive, speed = speed, position = Vector3(drive * 20 + speed, 0, 0)}
			)
			var box = add_cargo(belt, 15)
			await seconds(1.5)
			check_near(-box.linear_velocity.z, speed, 0.4 if drive else 0.03)


func test_a_stopped_belt_holds_cargo_on_a_slope_and_wakes_it_on_starting():
	var belt = straight_belt({running = false, speed = 0.02}, 0.3)
	var box = add_cargo(belt, 5)
	await seconds(3)
	check(box.sleeping, "the box never fell asleep")
	var start = box.position
	belt.running = true
	await seconds(10)
	check_near(box.position.distance_to(start), 0.2, 0.01)


func test_a_character_is_carried_once():
	straight_belt({speed = 2})
	var rider = add_character(Vector3(0, 0.05, -2))
	for tick in 30:
		await step(rider)
	var start = rider.position
	for tick in 120:
		await step(rider)
	check_near(rider.position - start, Vector3.FORWARD * 4, 0.05)


func test_cargo_may_be_freed_by_a_handler():
	var belt = straight_belt()
	var freed = []
	belt.cargo_entered.connect(func(_body): freed.append(belt.get_current_speed()))
	belt.cargo_entered.connect(func(body): body.free())
	add_cargo(belt, 2)
	add_cargo(belt, 4)
	await seconds(1)
	check_eq(freed, [3.0, 3.0])


func test_a_barrier_queues_the_boxes_until_it_is_lifted():
	var belt = straight_belt({speed = 1, rail_height = 0})
	var barrier = add_box(
		StaticBody3D.new(), Vector3(2, 1, 0.2), {position = Vector3(0, 0.52, -8.1)}
	)
	var boxes = range(5).map(func(index): return add_cargo(belt, 6 - index * 1.2))
	await seconds(9)
	for index in 5:
		check_near(boxes[index].position, Vector3(0, 0.125, -7.675 + index * 0.65), 0.1)
	barrier.free()
	await seconds(1)
	check(boxes.all(func(box): return absf(box.linear_velocity.z + 1) < 0.02))


func test_a_shove_knocks_a_box_off_and_a_nudge_changes_its_lane():
	var belt = straight_belt({rail_height = 0})
	var boxes = [add_cargo(belt, 1), add_cargo(belt, 3)]
	await seconds(1)
	boxes[0].apply_central_impulse(Vector3.RIGHT * 5)
	boxes[1].apply_central_impulse(Vector3.RIGHT * 2.8)
	await seconds(2)
	check(boxes[0].position.y < -2)
	check_near(boxes[1].position.x, 0.27, 0.1)


func test_a_box_that_is_picked_up_is_let_go():
	var belt = straight_belt()
	var left = []
	belt.cargo_exited.connect(left.append)
	var box = add_cargo(belt, 1)
	await seconds(1)
	box.gravity_scale = 0
	box.position.y += 0.1
	await seconds(0.1)
	box.linear_velocity = Vector3.ZERO
	await seconds(0.5)
	check_eq(
		[box.linear_velocity.z, left, box.contact_monitor, box.max_contacts_reported],
		[0.0, [box], false, 0]
	)


func test_stacks_ride_as_stacks_through_a_start_a_slope_and_bends():
	var belt = add(
		ConveyorBody.new(), {curve = preload("trial.gd").loop_curve(), running = false, speed = 1.5}
	)
	var stacks = []
	for masses in [[5, 5, 5], [1, 8]]:
		var offset = 22 + stacks.size() * 3
		stacks.append(
			range(masses.size()).map(
				func(level): return add_cargo(belt, offset, {mass = masses[level]})
			)
		)
		for level in masses.size():
			stacks[-1][level].position.y += level * 0.26
	await seconds(2)
	belt.running = true
	await seconds(30)
	for stack in stacks:
		check_near(stack[0].linear_velocity.length(), 1.5, 0.1)
		for level in stack.size():
			check_near(stack[0].to_local(stack[level].position), Vector3.UP * level * 0.25, 0.12)


func test_cargo_crosses_to_the_next_belt_without_catching():
	for speed in [0.5, 3.0]:
		var side = Vector3.RIGHT * speed * 5
		var first = belt_through(
			[Vector3.ZERO, Vector3.FORWARD * 3], {speed = speed, position = side}
		)
		belt_through([Vector3.FORWARD * 3, Vector3.FORWARD * 9], {speed = speed, position = side})
		var box = add_cargo(first, 0.5)
		await seconds(0.5)
		var worst = 0.0
		for tick in roundi(180 / speed * 1.2):
			await get_tree().physics_frame
			worst = maxf(worst, absf(box.linear_velocity.z / speed + 1))
		check(box.position.z < -4)
		check_near(worst, 0.0, 0.05, "the change of speed at %s m/s:" % speed)


func test_cargo_takes_a_sharp_corner_smoothly():
	belt_through(
		[Vector3.ZERO, Vector3(0, 0, -4), Vector3(6, 0, -4)], {speed = 0.8, rail_height = 0}
	)
	var box = add_box(RigidBody3D.new(), BOX, {position = Vector3(0, 0.16, -1)})
	await seconds(1)
	var hardest = 0.0
	for tick in 420:
		var before = box.linear_velocity
		await get_tree().physics_frame
		hardest = maxf(hardest, ((box.linear_velocity - before) * Vector3(60, 0, 60)).length())
		check_near(box.position.y, 0.125, 0.025)
	check_near(hardest, 0.0, 3.0, "the hardest jolt in m/s²:")
	check_near(box.position.z, -4.0, 0.03)
	check_near(-box.basis.z, Vector3.RIGHT, 0.05)


func test_cargo_keeps_to_its_own_stretch_under_and_beside_another():
	var way_back = [
		Vector3(0, 0, -9),
		Vector3(1.3, 0, -9),
		Vector3(1.3, 0, 0),
		Vector3(6, 1.1, 0),
		Vector3(6, 1.1, -4),
		Vector3(-3, 1.1, -4)
	]
	var belt = belt_through([Vector3.ZERO] + way_back, {speed = 1, rail_height = 0})
	# Its centre is nearer to the stretch that crosses above it than to its own.
	var tall = add_box(
		RigidBody3D.new(),
		Vector3(0.5, 0.9, 0.7),
		{
			position = Vector3(0.3, 0.46, -1),
			center_of_mass_mode = 1,
			center_of_mass = Vector3.UP * 0.15
		}
	)
	var wide = add_box(
		RigidBody3D.new(), BOX, {position = Vector3(0.75, 0.14, -7) + Vector3.RIGHT * 0.3}
	)
	belt.grip = 0.4
	await seconds(5.5)
	check_near(tall.position, Vector3(0.3, 0.45, -6.4), 0.15)
	check_near(wide.position, Vector3(1.05, 0.125, -1.6), 0.15)


func test_rough_cargo_and_balls_ride_too_and_what_lies_beside_may_sleep():
	var belt = straight_belt({speed = 2})
	var rough = PhysicsMaterial.new()
	rough.rough = true
	var box = add_cargo(belt, 1, {physics_material_override = rough})
	var ball = add_cargo(belt, 3)
	ball.get_child(0).shape = SphereShape3D.new()
	ball.position.y = 0.5
	add_box(StaticBody3D.new(), Vector3.ONE, {position = Vector3(1.2, -0.5, -2)})
	var bystander = add_box(RigidBody3D.new(), BOX, {position = Vector3(1, 0.13, -2)})
	await seconds(12)
	check_near(Vector2(box.linear_velocity.z, ball.linear_velocity.z), Vector2(-2, -2), 0.03)
	check(bystander.sleeping)
	belt.free()
	check_eq(
		PhysicsServer3D.body_get_param(box.get_rid(), PhysicsServer3D.BODY_PARAM_FRICTION), -1.0
	)
