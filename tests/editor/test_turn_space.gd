@tool
extends EditorCase


func add_rooms():
	var axis = place(AngleAxis.new())
	for turn in 3:
		var group = place(AngleGroup.new(), {turn = turn, name = "Room%d" % turn}, axis)
		place(
			MeshInstance3D.new(),
			{mesh = BoxMesh.new(), position = at_angle(0.3, 3), name = "Box"},
			group
		)
	return axis


func present_rooms(axis):
	return range(3).filter(func(turn): return axis.is_present(axis.get_node("Room%d/Box" % turn)))


func test_one_turn_can_be_shown_alone():
	var axis = add_rooms()
	for turn in 3:
		axis.preview_turn = turn
		await frames()
		check_eq(present_rooms(axis), [turn])


func test_the_editors_camera_walks_from_room_to_room():
	var axis = add_rooms()
	var camera = EditorInterface.get_editor_viewport_3d().get_camera_3d()
	camera.global_position = at_angle(0.3, 5)
	axis.viewer_turns = 0.3
	for lap in 4:
		check_eq(present_rooms(axis), [lap % 3])
		for quarter in 4:
			camera.global_position = at_angle(0.3 + (quarter + 1) / 4.0, 5)
			check_near(axis.viewer_turns, 0.3 + lap + (quarter + 1) / 4.0, 1e-4)


func test_dragging_a_node_round_the_pillar_keeps_it_in_its_room():
	var axis = add_rooms()
	var box = axis.get_node("Room1/Box")
	await frames(20)
	for angle in [0.6, 0.9, 1.2]:
		box.position = at_angle(angle, 3)
		await frames(2)
	check_near(axis.get_turns(box), 1.2, 1e-4)


func test_a_saved_scene_holds_no_trace_of_the_cutting():
	var axis = add_rooms()
	place(OmniLight3D.new(), {position = at_angle(0.3, 2)}, axis.get_node("Room1"))
	place(AudioStreamPlayer3D.new(), {position = at_angle(0.3, 2)}, axis.get_node("Room1"))
	await frames(20)
	check_eq(axis.get_gizmos().size(), 1)
	var text = await save_and_reopen()
	for trace in ["Shader", "visible", "Probe", "max_db", "metadata", "energy"]:
		check(trace not in text, trace)


func test_a_group_warns_of_separate_things_in_the_doorway():
	var room = add_rooms().get_node("Room0")
	check_eq(await warning_of(room), "")
	place(
		MeshInstance3D.new(),
		{mesh = BoxMesh.new(), position = at_angle(0.99, 3), name = "Table"},
		room
	)
	place(MeshInstance3D.new(), {position = at_angle(0.02, 3, 1), name = "Cup"}, room)
	var warning = await warning_of(room)
	check("Table" in warning and "doorway" in warning, warning)


func test_new_groups_take_the_next_turn_and_saved_ones_keep_theirs():
	var axis = place(AngleAxis.new())
	var groups = range(3).map(func(_index): return create(AngleGroup.new(), axis))
	check_eq(groups.map(func(group): return group.turn), [0, 1, 2])
	groups[2].turn = 0
	check_eq(place(AngleGroup.new(), {}, axis).turn, 0, "the turn of one that a script adds:")
	check("priority" not in await save_and_reopen())
	var saved = scene.get_child(0).get_children()
	check_eq(saved.map(func(group): return group.turn), [0, 1, 0, 0])


func test_selecting_something_brings_its_room_into_view():
	var axis = place(AngleAxis.new())
	var boxes = []
	for turn in 3:
		var room = create(AngleGroup.new(), axis)
		boxes.append(place(CSGBox3D.new(), {position = at_angle(0.3, 2)}, room))
	for index in [2, 0, 1]:
		EditorInterface.get_selection().clear()
		EditorInterface.get_selection().add_node(boxes[index])
		await frames(3)
		check_eq(boxes.filter(axis.is_present), [boxes[index]])
