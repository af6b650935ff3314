extends "rooms_case.gd"
## What is held stays with its holder.

var key
var hand


## Has what Godot XR Tools' pickables are known by.
class Pickable:
	extends RigidBody3D
	signal picked_up(pickable)
	signal dropped(pickable)
	signal grabbed(pickable, by)
	signal released(pickable, by)
	var holder

	func get_picked_up_by():
		return holder

	func pick_up(by):
		holder = by
		picked_up.emit(self)
		grabbed.emit(self, by)

	func let_go():
		released.emit(self, holder)
		holder = null
		dropped.emit(self)


func before_each():
	await super()
	hand = add(Node3D.new(), {}, viewer)
	key = add_box(
		Pickable.new(), Vector3.ONE * 0.1, {position = at_angle(0.25, 1.5), freeze = true}, rooms[0]
	)
	await frames()


func test_it_comes_along_when_the_turns_are_set_and_stays_where_it_is_let_go():
	var part = add_mesh(Vector3.ZERO, key)
	for take in [func(): axis.carry(key, hand), func(): key.pick_up(hand)]:
		axis.viewer_turns = 0.25
		axis.set_turns(key, 0.25)
		take.call()
		axis.viewer_turns = 1.25
		check_near(axis.get_turns(part), 1.25, 1e-4)
		await frames()
		axis.viewer_turns = 2.25
		key.let_go()
		axis.carry(key, null)
		axis.viewer_turns = 0.25
		await frames(2)
		check_near(axis.get_turns(key), 2.25, 1e-4)


func test_it_survives_a_teleport_past_the_pillar_and_a_reach_round_it():
	axis.carry(key, hand)
	# The player passes the pillar on one side, and the key on the other.
	viewer.position = at_angle(0.73, 2)
	key.position = at_angle(0.78, 2)
	await frames(2)
	check_near(axis.get_turns(key), 0.78, 1e-4)
	for angle in [0.95, 1.15, 1.35, 1.55, 1.75]:
		key.position = at_angle(angle, 0.5)
		await frames()
		check(axis.is_present(key) and axis.is_point_present(key, key.position), str(angle))
	check_near(axis.get_turns(key), 0.75, 1e-4)


func test_a_character_or_a_socket_in_a_room_can_be_the_holder():
	var thief = add_character(at_angle(0.3, 3), rooms[1])
	axis.carry(key, add(Marker3D.new(), {}, thief))
	check_near(axis.get_turns(key), 1.25, 1e-4)
	axis.set_turns(thief, 2.3)
	axis.set_turns(key, 0.25)
	check_near(axis.get_turns(key), 2.25, 1e-4, "held, it cannot be set:")
	thief.free()
	await frames()
	axis.set_turns(key, 0.25)
	check_near(axis.get_turns(key), 0.25, 1e-4, "with its holder gone:")
	key.pick_up(add_box(Area3D.new(), Vector3.ONE, {position = key.position}, rooms[1]))
	await walk_to(2.25)
	check_near(axis.get_turns(key), 1.25, 1e-4)


func test_a_mere_part_of_something_can_be_carried():
	var cup = add(Node3D.new(), {}, add_mesh(at_angle(0.3, 3), rooms[0]))
	var china = add_mesh(Vector3.ZERO, cup)
	await frames()
	axis.carry(cup, hand)
	axis.viewer_turns = 1.25
	check_eq([axis.is_present(china), axis.is_present(cup.get_parent())], [true, false])


func test_nothing_carries_itself_and_two_may_hold_each_other():
	expect_message("cannot be carried by its own")
	axis.carry(key, key.get_child(0))
	var other = add_mesh(at_angle(0.3, 3), rooms[1])
	axis.carry(key, other)
	axis.carry(other, key)
	await frames(2)
	check(absf(axis.get_turns(key) - axis.get_turns(other)) < 0.5)


func test_a_room_that_is_unloaded_leaves_what_was_taken_from_it():
	axis.period = 3
	var things = range(2).map(
		func(_index):
			return add_box(
				RigidBody3D.new(), Vector3.ONE, {position = key.position, freeze = true}, rooms[0]
			)
	)
	var driver = add(RemoteTransform3D.new(), {position = key.position}, rooms[0])
	driver.remote_path = driver.get_path_to(key)
	axis.set_turns(things[1], 2.25)
	key.pick_up(hand)
	axis.viewer_turns = 1.25
	rooms[0].unload()
	await frames(2)
	check_eq([rooms[0], things[0]].map(is_instance_valid), [false, false])
	check_near(axis.get_turns(things[1]), 2.25, 1e-4)
	axis.viewer_turns = 2.25
	check_near(axis.get_turns(key), 2.25, 1e-4)
	check_eq(driver.get_node(driver.remote_path), key)


func test_a_thing_dropped_round_another_pillar_belongs_to_that_room():
	var other = add(AngleAxis.new(), {viewer = viewer, position = Vector3.LEFT * 14})
	var far_rooms = range(2).map(func(turn): return add(AngleGroup.new(), {turn = turn}, other))
	for room in rooms + far_rooms:
		add_box(StaticBody3D.new(), Vector3(14, 1, 14), {position = Vector3.DOWN * 0.5}, room)
	axis.carry(key, hand)
	for x in range(0, -15, -1):
		viewer.position.x = x
		key.position = viewer.position + Vector3(0, 0.5, -0.3)
		await frames()
	other.viewer_turns = 1.25
	axis.carry(key, null)
	key.freeze = false
	await seconds(1)
	other.viewer_turns = 0.25
	await seconds(1)
	check(is_nan(axis.get_turns(key)))
	check_near(other.get_turns(key), 1.25, 0.01)
	check_near(key.position.y, 0.05, 0.03)
	var ray = PhysicsRayQueryParameters3D.create(key.position + Vector3.UP, key.position)
	check(axis.intersect_ray(ray).get("collider") != key)

	# Thrown back, it lands in the room that the player would walk into.
	axis.viewer_turns = 2.4
	key.position = at_angle(0.4, 3, 0.5)
	await seconds(1)
	check(is_nan(other.get_turns(key)))
	check_near(axis.get_turns(key), 2.4, 0.01)
	check_near(key.position.y, 0.05, 0.03)
