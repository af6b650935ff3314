extends "rooms_case.gd"


func add_tracked(at, properties = {}):
	return add(AngleTracker.new(), properties, add_mesh(at, self))


func test_three_laps_lead_through_three_rooms_and_back_either_way():
	var things = rooms.map(func(room): return add_mesh(at_angle(0.3, 3), room))
	check_eq(axis.get_effective_period(), 3)
	for lap in [0, 1, 2, 3, 2, 1, 0, -1]:
		await walk_to(lap + 0.25)
		check_near(axis.viewer_turns, lap + 0.25, 1e-5)
		check_eq(things.filter(axis.is_present), [things[posmod(lap, 3)]])
		check(things.all(func(thing): return thing.visible), "visible is the user's")


func test_a_tracker_counts_wraps_and_signals():
	var tracker = add_tracked(at_angle(0.3, 3), {initial_turn = 2})
	var events = []
	tracker.turn_changed.connect(func(turn): events.append([turn, floori(tracker.net_turns)]))
	tracker.presence_changed.connect(func(present): events.append([present, tracker.is_present()]))
	await frames(30)
	await walk_to(4.5, tracker.get_parent())
	check_near(tracker.net_turns, 4.5, 1e-5)
	check_near(tracker.get_wrapped_turns(), 1.5, 1e-5)
	check_eq(events, [[true, true], [3, 3], [false, false], [4, 4]])


func test_teleports_go_the_short_way_unless_the_turns_are_set():
	var tracker = add_tracked(at_angle(0.1, 3))
	await frames()
	tracker.get_parent().position = at_angle(0.8, 3)
	check_near(tracker.net_turns, -0.2, 1e-5)
	tracker.net_turns = 1000000.4
	tracker.get_parent().position = at_angle(0.4, 3)
	await frames()
	check_near(tracker.net_turns, 1000000.4, 1e-5)
	tracker.get_parent().position = Vector3.UP
	check_near(tracker.net_turns, 1000000.4, 1e-5, "on the axis")
	axis.viewer_turns = 1.2
	check_near(axis.viewer_turns, 1.25, 1e-5)
	check(tracker.is_present())


func test_anchors():
	var floor_mesh = add_mesh(Vector3.RIGHT, rooms[1], Vector3(9, 0.1, 9))
	var in_doorway = add_mesh(at_angle(-0.00005, 3), rooms[1])
	var table = add_mesh(at_angle(0.98, 3), rooms[1])
	var cup = add_mesh(at_angle(0.01, 3) - table.position, table)
	var off_center = add(Node3D.new(), {}, rooms[2])
	add_mesh(at_angle(0.7, 3), off_center)
	var by_hand = add_mesh(Vector3.ZERO, rooms[2], Vector3(9, 0.1, 9))
	add(
		AngleTracker.new(),
		{anchor = add(Marker3D.new(), {position = at_angle(0.1, 1)}, by_hand)},
		by_hand
	)
	var expected = {
		floor_mesh: 1.5, in_doorway: 1.0, table: 1.98, cup: 2.01, off_center: 2.7, by_hand: 2.1
	}
	await frames(20)
	for node in expected:
		check_near(axis.get_turns(node), expected[node], 1e-5, str(node.get_path()))
	check(is_nan(axis.get_turns(self)) and axis.is_present(self))


func test_latecomers_join_their_groups_turn():
	var folder = add(Node3D.new(), {}, rooms[2])
	add_mesh(at_angle(0.1, 3), folder)
	await walk_to(4.25)
	check_near(axis.get_turns(add_mesh(at_angle(0.9, 3), folder)), 2.9, 1e-5)
	check_near(axis.get_turns(add_mesh(at_angle(0.9, 3), rooms[1])), 1.9, 1e-5)
	rooms[2].turn = 5
	check_near(axis.get_turns(folder.get_child(0)), 5.1, 1e-5)
	check_eq(axis.get_effective_period(), 6)


func test_a_thing_that_has_long_stood_still_is_followed_when_it_moves():
	var thing = add_mesh(at_angle(0.3, 3), rooms[0])
	await frames(30)
	for angle in [0.6, 0.9, 1.2]:
		thing.position = at_angle(angle, 3)
		await frames(30)
	check_near(axis.get_turns(thing), 1.2, 1e-5)
	check_eq(thing.get_child_count(), 0)


func test_a_spinning_axis_carries_its_rooms_past_the_viewer():
	var thing = add_mesh(at_angle(0.3, 3), rooms[1])
	var outside = add_tracked(at_angle(0.5, 3))
	await frames(30)
	for index in 20:
		axis.rotate_y(-TAU / 20)
		await frames()
	check_near(axis.viewer_turns, 1.25, 1e-4)
	check_near(outside.net_turns, 1.5, 1e-4)
	check_near(axis.get_turns(thing), 1.3, 1e-4)


func test_a_carried_thing_changes_turn_with_its_carrier():
	var thing = add_mesh(at_angle(0.25, 2.3), rooms[0])
	await frames(20)
	thing.reparent(viewer)
	await walk_to(1.25)
	axis.viewer_turns = 2.25
	await frames()
	thing.reparent(rooms[0])
	await walk_to(3.25)
	check_near(axis.get_turns(thing), 2.25, 1e-4)
	thing.reparent(rooms[1])
	check_near(axis.get_turns(thing), 1.25, 1e-4, "moved straight into another room")


func test_counts_survive_reparenting_and_time_out_of_the_tree():
	var tracker = add_tracked(at_angle(0.3, 3))
	await walk_to(2.3, tracker.get_parent())
	await walk_to(1.25)
	axis.reparent(add(Node3D.new()))
	var thing = tracker.get_parent()
	remove_child(thing)
	await frames(3)
	add_child(thing)
	await frames(3)
	check_near(tracker.net_turns, 2.3, 1e-5)
	check_near(axis.viewer_turns, 1.25, 1e-5)


func test_a_handler_may_free_what_it_hears_of():
	var tracker = add_tracked(at_angle(0.3, 3))
	tracker.presence_changed.connect(func(_present): tracker.get_parent().queue_free())
	tracker.presence_changed.connect(
		func(_present): add_mesh(Vector3.ONE, rooms[axis.get_effective_period() - 1])
	)
	await walk_to(1.25)
	check(not is_instance_valid(tracker))
	check_eq(rooms[2].get_child_count(), 1)


func test_a_missing_axis_or_tracker_is_named_once():
	axis.free()
	expect_message('AngleTracker": No axis was found')
	expect_message('AngleCullMaterial": No tracker was found')
	var tracker = add_tracked(Vector3.ONE, {initial_turn = 2})
	add(AngleCullMaterial.new())
	await frames(5)
	check(tracker.is_present())
	add(AngleAxis.new())
	check_near(tracker.net_turns, 2.875, 1e-5)


func test_a_material_that_cannot_be_cut_is_named_once():
	var empty = ShaderMaterial.new()
	expect_message("its ShaderMaterial has no shader, so it appears and disappears whole")
	for index in 2:
		add_mesh(at_angle(0.75, 3), rooms[0]).material_override = empty
	await walk_to(3.25)


## Asks the axis everything, and changes it.
func pester(node):
	axis.is_present(node)
	axis.set_turns(node, axis.get_turns(node))
	axis.viewer_turns = axis.viewer_turns
	axis.fade_turns = 0.1
	axis.restore_turns(axis.save_turns())
	axis.intersect_ray(PhysicsRayQueryParameters3D.create(Vector3.UP, Vector3.ONE))
	check_near(axis.get_turns(node), 1.3, 0.3)


func test_scripts_that_an_update_runs_may_call_the_axis():
	var grid = add(GridMap.new(), {mesh_library = MeshLibrary.new()}, rooms[1])
	var thing = add_mesh(at_angle(0.3, 3), rooms[1])
	var tracker = add(AngleTracker.new(), {}, thing)
	var calls = []
	var handler = func(source):
		pester(thing)
		calls.append(source)
	grid.changed.connect(handler.bind("grid"), CONNECT_ONE_SHOT)
	thing.child_order_changed.connect(handler.bind("probe"), CONNECT_ONE_SHOT)
	tracker.presence_changed.connect(handler.bind("tracker").unbind(1), CONNECT_ONE_SHOT)
	await walk_to(1.25)
	check(["grid", "probe", "tracker"].all(calls.has), str(calls))
