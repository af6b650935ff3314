extends "belt_case.gd"
## Cargo that leaves the simulation, and returns to it.

var belt
var player


func before_each():
	belt = belt_through(
		[Vector3.ZERO, Vector3.FORWARD * 200], {speed = 2, simulation_distance = 10}
	)
	player = add(Node3D.new(), {position = Vector3.RIGHT * 100})
	player.add_to_group("players")


func is_simulated(body):
	return PhysicsServer3D.body_get_space(body.get_rid()).is_valid()


func far_box(offset = 30):
	var box = add_cargo(belt, offset)
	await seconds(1)
	check(not is_simulated(box), "it never left")
	return box


func test_far_cargo_keeps_up_with_a_simulated_twin_and_returns_with_no_jump():
	var loop = preload("trial.gd").loop_curve(48.0)
	var boxes = []
	for distance in [4, 0]:
		var ring = add(
			ConveyorBody.new(), {curve = loop, speed = 2, simulation_distance = distance}
		)
		ring.position = Vector3(50, distance * 5, 0)
		boxes.append(add_cargo(ring, 20))
		boxes[-1].translate_object_local(Vector3.RIGHT * 0.25)
	player.position = Vector3(50, 20, 0) + loop.sample(2).origin
	var states = []
	for tick in 4200:
		var before = boxes[0].position
		await get_tree().process_frame
		if states.is_empty() or states[-1] != is_simulated(boxes[0]):
			states.append(is_simulated(boxes[0]))
		var distance = boxes[0].position.distance_to(player.position)
		if tick > 60:
			check_near(boxes[0].position, before, 0.05 + distance * 0.001, "a jump:")
	check_eq(states, [true, false, true, false])
	check_near(boxes[0].position - Vector3.UP * 20, boxes[1].position, 0.4)
	check_near(boxes[0].basis.z, boxes[1].basis.z, 0.05)


func test_sensors_lists_and_sinks_count_far_cargo():
	var sensor = add_device(ConveyorSensor.new(), belt, 45)
	var consumed = heard(add(ConveyorSink.new(), {position = Vector3(0, 0.3, -70)}).consumed)
	var exited = heard(belt.cargo_exited)
	sensor.cargo_entered.connect(func(cargo): check(not is_simulated(cargo)))
	var boxes = add_row(belt, 35, 5, -1.5)
	await seconds(3)
	check_eq(belt.get_cargo(), boxes)
	check_near(belt.get_cargo_offset(boxes[0]), 40.7, 0.2)
	await seconds(20)
	check_eq([sensor.count, consumed.size(), exited], [5, 5, []])


func test_it_returns_for_a_gate_and_for_the_queue_behind_it():
	var gate = add_device(ConveyorGate.new(), belt, 80, {interval = 0})
	var boxes = add_row(belt, 60, 40, -1.2)
	await seconds(2)
	check(not boxes.any(is_simulated))
	await seconds(24)
	check_eq(gate.get_queue(), boxes)
	check_near(boxes[39].position.z, boxes[0].position.z + 39 * 0.75, 0.3)
	gate.open = true
	await seconds(30)
	check(not boxes.any(is_simulated))


func test_it_returns_for_a_wall_a_character_and_a_falling_body():
	var boxes = [await far_box(20), await far_box(60), await far_box(100)]
	add_box(StaticBody3D.new(), Vector3(2, 1, 0.2), {position = Vector3(0, 0.52, -36.1)})
	add_character(Vector3(0, 0.05, -74))
	var stone = add_cargo(belt, 103.9)
	stone.position.y = 4.4
	await seconds(1.2)
	check(stone.position.y > 0.3, "the stone fell through")
	await seconds(8)
	check_near(boxes[0].position.z, -36 + BOX.z / 2, 0.05)
	check(boxes[1].position.z > -74.5)


func test_a_script_may_move_freeze_free_or_wake_it():
	var boxes = []
	for index in 5:
		boxes.append(await far_box(30 + index * 30))
	boxes[0].position.x = 30
	boxes[1].freeze = true
	boxes[2].free()
	remove_child(boxes[3])
	belt.wake(boxes[4])
	boxes[4].apply_central_impulse(Vector3(5, 5, 0))
	await seconds(1)
	check(boxes[0].position.y < -1 and boxes[4].position.x > 3)
	check_eq([is_simulated(boxes[1]), is_simulated(boxes[3]), belt.get_cargo()], [true, false, []])
	boxes[3].free()


func test_it_returns_when_the_belt_changes_or_goes():
	var box = await far_box()
	belt.simulation_distance = 0
	await seconds(0.1)
	check(is_simulated(box))
	belt.simulation_distance = 10
	belt.running = false
	await seconds(3)
	check(not is_simulated(box))
	belt.free()
	await seconds(1)
	check(box.position.y < -1)
