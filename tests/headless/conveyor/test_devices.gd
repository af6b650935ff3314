extends "belt_case.gd"
## Sensors, gates and diverters, and what a script can ask a belt.


func test_a_belt_lists_its_cargo_in_order_either_way():
	var belt = straight_belt({speed = 1})
	var boxes = [add_cargo(belt, 9), add_cargo(belt, 15), add_cargo(belt, 4)]
	var stacked = add_cargo(belt, 4)
	stacked.position.y += 0.26
	await seconds(2)
	check_eq(belt.get_cargo().slice(0, 2), [boxes[1], boxes[0]])
	check(stacked in belt.get_cargo())
	for box in boxes:
		check_near(belt.get_cargo_offset(box), -box.position.z, 0.02)
	check_eq([belt.get_cargo_offset(belt), belt.get_cargo_offset(null)], [-1.0, -1.0])
	stacked.free()
	belt.speed = -1
	await seconds(1)
	check_eq(belt.get_cargo(), [boxes[2], boxes[0], boxes[1]])


func test_a_device_snaps_to_its_belt_and_goes_with_it():
	var belt = straight_belt({position = Vector3.RIGHT * 5})
	var other = straight_belt({position = Vector3.RIGHT * 9})
	var sensor = add(ConveyorSensor.new(), {position = Vector3(6, 0.5, -7)})
	await seconds(0.1)
	check_near(sensor.position, Vector3(5, 0, -7), 0.01)
	belt.position = Vector3(5, 3, 2)
	await seconds(0.1)
	check_near(sensor.position, Vector3(5, 3, -5), 0.01)
	sensor.belt = other
	await seconds(0.1)
	check_near(sensor.position, Vector3(9, 0, -5), 0.01)
	other.free()
	belt.free()
	await seconds(0.1)
	check_eq([sensor.belt, sensor.find_belt()], [null, null])


func test_a_device_with_no_place_says_so_once():
	add(ConveyorGate.new(), {position = Vector3.RIGHT * 50})
	add(ConveyorDiverter.new(), {}, straight_belt())
	expect_message("It is on no belt")
	expect_message("It has no branch")
	await seconds(2)


func test_a_sensor_tells_of_each_piece_even_if_they_touch():
	var belt = straight_belt({speed = 1})
	var sensor = add_device(ConveyorSensor.new(), belt, 5)
	var picky = add_device(ConveyorSensor.new(), belt, 6, {cargo_group = "red", length = 2})
	var boxes = add_row(belt, 3, 3, -0.66)
	boxes[1].add_to_group("red")
	var entered = heard(sensor.cargo_entered)
	var exited = heard(sensor.cargo_exited)
	sensor.cargo_entered.connect(func(box): check_near(box.position.z, -5 + BOX.z / 2, 0.04))
	await seconds(2.7)
	check_eq([sensor.get_cargo(), sensor.is_occupied()], [[boxes[1]], true])
	await seconds(1.3)
	check_eq(picky.get_cargo(), [boxes[1]])
	await seconds(2)
	check_eq([entered, exited, sensor.count, picky.count], [boxes, boxes, 3, 1])
	check(not sensor.is_occupied())


func test_a_sensor_stops_its_belt_until_the_piece_is_taken():
	var belt = straight_belt({speed = 3})
	var sensor = add_device(ConveyorSensor.new(), belt, 12, {stops_belt = true})
	for box in add_row(belt, 5, 3, -1.5):
		await seconds(4)
		check_eq([sensor.get_cargo(), belt.get_current_speed()], [[box], 0.0])
		check_near(box.position.z, -12 + BOX.z / 2, 0.15)
		box.free()
	await seconds(1)
	check_eq(belt.get_current_speed(), 3.0)


func test_a_gate_queues_cargo_over_a_joint_and_releases_one_or_all():
	for speed in [1.0, 3.0]:
		var side = {speed = speed, position = Vector3.RIGHT * speed * 5}
		var first = belt_through([Vector3.ZERO, Vector3(0, 1.5, -14)], side.duplicate())
		var second = belt_through([Vector3(0, 1.5, -14), Vector3(0, 1.5, -60)], side)
		var gate = add_device(ConveyorGate.new(), second, 3, {interval = 0})
		var boxes = add_row(first, 10, 10, -1.0)
		boxes[2].mass = 60
		var released = heard(gate.released)
		await seconds(16)
		check_eq(gate.get_queue(), boxes)
		check_near(boxes[0].position.z, -17 + BOX.z / 2 + 0.06, 0.03)
		for index in 9:
			check_near(boxes[index].position.distance_to(boxes[index + 1].position), 0.75, 0.04)
		gate.release_one()
		await seconds(3)
		check_eq([released, gate.get_queue()], [[boxes[0]], boxes.slice(1)])
		gate.release_all()
		var late = add_cargo(first, 0.5)
		await seconds(2 + 17 / speed)
		check_eq([released, gate.get_queue(), gate.is_passable()], [boxes, [late], false])
		gate.open = true
		await seconds(2)
		check(late.position.z < -18)


func test_a_gate_with_no_script_spaces_out_boxes_balls_and_stacks():
	var belt = straight_belt({speed = 1.5})
	var gate = add_device(ConveyorGate.new(), belt, 8)
	add_row(belt, 3, 4, 0.7)
	add_shaped(belt, 6, ball_of(0.2), 0.2)
	var top = add_cargo(belt, 3)
	top.position.y += 0.26
	var times = []
	gate.released.connect(func(_cargo): times.append(Engine.get_physics_frames() / 60.0))
	await seconds(13)
	check_eq(times.size(), 5)
	for index in times.size() - 1:
		check_near(times[index + 1] - times[index], 2.0, 0.05)
	check(top.position.y > 0.33 and top.position.z < -9, "the stack came apart")


func test_a_queue_goes_on_when_its_gate_is_freed():
	var belt = straight_belt({speed = 1})
	var gate = add_device(ConveyorGate.new(), belt, 5, {interval = 0})
	var boxes = add_row(belt, 1, 3)
	await seconds(5)
	gate.free()
	await seconds(1)
	check(boxes.all(func(box): return absf(box.linear_velocity.z + 1) < 0.02))


## Sends six boxes to a diverter, and returns the indices of those that took the branch.
func diverted_by(properties, prepare = func(_diverter, _boxes): pass):
	var place = Vector3.UP * get_child_count() * 3
	var main = straight_belt({speed = 2, position = place})
	var branch = belt_through(
		[Vector3(0, 0, -9), Vector3(20, 0, -29)], {speed = 2, position = place}
	)
	var diverter = add(ConveyorDiverter.new(), properties, main)
	var boxes = add_row(main, 5, 6, -0.9)
	var taken = heard(branch.cargo_entered)
	prepare.call(diverter, boxes)
	await seconds(7)
	check_eq([diverter.find_belt(), diverter.find_branch()], [main, branch])
	check_eq(main.get_cargo().size() + taken.size(), 6)
	return taken.map(boxes.find)


func test_a_diverter_sends_all_or_every_other_or_a_group():
	check_eq(await diverted_by({mode = ConveyorDiverter.MODE_ALWAYS}), range(6))
	check_eq(await diverted_by({}), [0, 2, 4])
	var paint = func(_diverter, boxes):
		for index in [1, 2, 5]:
			boxes[index].add_to_group("red")
	var by_group = {mode = ConveyorDiverter.MODE_BY_GROUP, cargo_group = "red"}
	check_eq(await diverted_by(by_group, paint), [1, 2, 5])


func test_a_script_decides_as_a_piece_comes_or_long_before():
	var decide = func(diverter, boxes):
		diverter.divert(boxes[5])
		diverter.deciding.connect(
			func(cargo): diverter.divert(cargo if cargo == boxes[1] else null)
		)
	check_eq(await diverted_by({mode = ConveyorDiverter.MODE_SCRIPT}, decide), [1, 5])
	var spare = func(diverter, boxes): diverter.let_pass(boxes[3])
	check_eq(await diverted_by({mode = ConveyorDiverter.MODE_ALWAYS}, spare), [0, 1, 2, 4, 5])


func belt_on_path(from, to):
	var belt = add(ConveyorBody.new())
	belt.path = add(Path3D.new(), {curve = Curve3D.new()}, belt)
	[from, to].map(belt.path.curve.add_point)
	return belt


func test_the_manuals_small_baggage_hall_works():
	var main = belt_on_path(Vector3.ZERO, Vector3(0, 0, -20))
	main.speed = 1.5
	var check_in = belt_on_path(Vector3(5, 0, -3), Vector3(0, 0, -3))
	var chute = belt_on_path(Vector3(0, 0, -14), Vector3(5, 0, -19))
	add(ConveyorSpawner.new(), {interval = 3, position = Vector3(0, 0.3, -0.6)}, main)
	add(ConveyorSpawner.new(), {interval = 3, position = Vector3(4.4, 0.3, -3)}, check_in)
	add(ConveyorGate.new(), {interval = 1.5, position = Vector3(0, 0, -10)}, main)
	add(ConveyorDiverter.new(), {}, chute)
	var taken = [Vector3(0, 0.3, -19.7), Vector3(4.8, 0.3, -18.8)].map(
		func(at): return heard(add(ConveyorSink.new(), {position = at}).consumed)
	)
	await seconds(44)
	check_near(Vector2(taken[0].size(), taken[1].size()), Vector2(11, 11), 1.5)
