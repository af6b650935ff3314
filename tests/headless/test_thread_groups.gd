extends "conveyor/belt_case.gd"
## Nodes in a sub-thread process group.

const Mischief = preload("res://runner/mischief.gd")


class Processor:
	extends Node
	var act
	var result

	func _process(_delta):
		result = act.call()
		set_process(false)


func add_group():
	return add(Node3D.new(), {process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD})


func call_in(group, act):
	var processor = add(Processor.new(), {act = act}, group)
	await frames(2)
	return processor.result


func test_every_class_runs_there():
	allow_refusals()
	add(Camera3D.new())
	for name in Mischief.classes():
		if ClassDB.is_parent_class(name, "Node"):
			var node = add(ClassDB.instantiate(name), {}, add_group())
			await frames(3)
			check(node.is_inside_tree())


func test_a_belt_carries_a_boat_floats_and_a_village_grows():
	var belt = straight_belt({speed = 1})
	belt.reparent(add_group())
	add(CloudSea.new(), {position = Vector3.DOWN * 9, wave_height = 0})
	var boat = add_box(RigidBody3D.new(), Vector3.ONE, {position = Vector3(9, -9, 0)}, add_group())
	add(CloudFloat.new(), {}, boat)
	var generator = add(MoriGenerator.new(), {position = Vector3.UP * 20}, add_group())
	generator.add_floor(null)
	await generator.generated
	# Only now, or on a slow machine it would have left the belt.
	var cargo = add_cargo(belt, 1)
	await seconds(2)
	check_near(cargo.linear_velocity.z, -1.0, 0.05)
	check_near(boat.position.y, -9.0, 1.0)
	check(not generator.find_children("*", "MeshInstance3D", true, false).is_empty())


func test_scripts_there_read_trackers_and_set_properties():
	var group = add_group()
	add(Camera3D.new(), {position = at_angle(0.25, 3)})
	var axis = add(AngleAxis.new(), {period = 3}, group)
	var thing = add(Node3D.new(), {position = at_angle(0.25, 2)}, axis)
	var tracker = add(AngleTracker.new(), {}, thing)
	var room = add(AngleGroup.new(), {}, axis)
	var chair = add(MeshInstance3D.new(), {mesh = BoxMesh.new(), position = thing.position}, room)
	await frames(2)
	await call_in(group, func(): tracker.net_turns = 1.25)
	check_near(await call_in(group, func(): return tracker.net_turns), 1.25, 1e-4)
	check_eq(await call_in(group, tracker.is_present), false)
	await call_in(group, func(): room.turn = 2)
	check_near(axis.get_turns(chair), 2.25, 1e-3)
	expect_message("get_turns works only on the main thread. Use call_deferred")
	await call_in(group, axis.get_turns.bind(chair))
