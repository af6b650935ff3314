extends "belt_case.gd"
## Belts on lifts, turntables and ships.


## Moves a node for some seconds. `pose` gives its transform at a time.
func move(node, duration, pose):
	for tick in roundi(duration * 60):
		await get_tree().physics_frame
		node.transform = pose.call((tick + 1) / 60.0)
	await get_tree().physics_frame


func lift(time):
	return Transform3D(Basis.IDENTITY, Vector3.UP * (1 - cos(time * 1.2)) * 2)


func turntable(time):
	return Transform3D(Basis(Vector3.UP, (1 - cos(time * 0.6)) * 0.8), Vector3.ZERO)


func ship(time):
	var way = 1 - cos(time * 0.3)
	var heel = Basis.from_euler(
		Vector3(sin(time) * 0.06, way * 0.4, sin(time * 0.7) * 0.1) * way / 2
	)
	return Transform3D(heel, Vector3(way * 20, (1 - cos(time)) * 0.5, way * 10))


func test_cargo_goes_with_a_belt_that_runs_or_stands():
	for pose in [lift, turntable, ship]:
		for speed in [0.0, 0.5]:
			var carrier = add(Node3D.new())
			var belt = belt_through(
				[Vector3(1, 0, 4), Vector3(1, 0, -4)], {speed = speed, rail_height = 0}
			)
			belt.reparent(carrier)
			var box = add_cargo(belt, 1)
			await seconds(2)
			var start = belt.to_local(box.position)
			await move(carrier, 8, pose)
			var what = "%s at %s m/s:" % [pose.get_method(), speed]
			check_near(belt.to_local(box.position), start + Vector3.FORWARD * speed * 8, 0.15, what)
			check_near(box.basis.z, belt.global_basis.z, 0.08, what)
			carrier.free()
			box.free()


func test_a_line_on_a_ship_still_merges_and_carries_a_character():
	var hull = add_box(AnimatableBody3D.new(), Vector3(20, 0.2, 40), {sync_to_physics = false})
	hull.get_child(0).position.y = -1
	var main = straight_belt({speed = 1})
	var branch = belt_through([Vector3(5, 0, -6), Vector3(0, 0, -6)], {speed = 1})
	var boxes = add_row(main, 1, 3) + add_row(branch, 0.5, 3)
	var rider = add_character(Vector3(0, 0.05, -14))
	var walk = func():
		rider.velocity = Vector3.DOWN
		rider.move_and_slide()
	get_tree().physics_frame.connect(walk)
	for belt in [main, branch]:
		belt.reparent(hull)
	await move(hull, 12, ship)
	get_tree().physics_frame.disconnect(walk)
	check_eq([main.get_cargo().size(), main.get_joined_belts()], [7, [branch]])
	check(boxes.all(func(box): return absf(main.to_local(box.position).x) < 0.15))
	check_near(main.to_local(rider.position), Vector3(0, 0, -26), 0.6)


func test_a_lift_takes_cargo_from_one_floor_to_another():
	var feed = belt_through([Vector3.BACK * 4, Vector3.ZERO], {speed = 1})
	var car = belt_through([Vector3.ZERO, Vector3.FORWARD * 2], {speed = 1})
	var upper = belt_through([Vector3(0, 4, -2), Vector3(0, 4, -9)], {speed = 1})
	var sensor = add_device(ConveyorSensor.new(), car, 1.3, {stops_belt = true})
	var box = add_cargo(feed, 2)
	await sensor.cargo_entered
	await move(car, PI / 1.2, lift)
	sensor.stops_belt = false
	await seconds(4)
	check_eq([upper.get_cargo(), car.get_joined_belts()], [[box], [upper]])


func test_a_teleported_belt_flings_nothing():
	var belt = straight_belt({speed = 0.0})
	await move(belt, 1, lift)
	var box = add_box(
		RigidBody3D.new(), BOX, {position = Vector3(0, 20.13, -5), gravity_scale = 0.1}
	)
	belt.position.y = 20
	await seconds(1)
	check_near(box.position, Vector3(0, 20.125, -5), 0.03)
