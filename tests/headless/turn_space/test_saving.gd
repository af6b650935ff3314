extends "rooms_case.gd"
## Saved games, copies of running rooms, and rooms that come and go.


func add_grid(room):
	var library = MeshLibrary.new()
	library.create_item(0)
	library.set_item_mesh(0, BoxMesh.new())
	library.set_item_shapes(0, [BoxShape3D.new(), Transform3D()])
	var grid = add(GridMap.new(), {mesh_library = library}, room)
	grid.set_cell_item(Vector3i(-2, 0, 1), 0)
	return grid


func add_crate(turn, angle):
	var settings = {position = at_angle(angle, 3), freeze = true}
	return add_box(RigidBody3D.new(), Vector3.ONE * 0.3, settings, rooms[turn])


func test_a_game_is_restored_with_everything_on_its_turn():
	var things = [add_crate(0, 0.3), add_crate(0, 0.4), add_crate(1, 0.6), add_crate(2, 0.7)]
	things.append(add_mesh(at_angle(0.2, 3), rooms[1]))
	things.append(add_mesh(Vector3.UP, things[0]))
	await frames()
	axis.set_turns(things[0], 2.3)
	things[1].reparent(axis)
	axis.set_turns(things[1], -3.6)
	await walk_to(2.2, things[4])
	await walk_to(4.25)
	var before = things.map(axis.get_turns)
	var paths = things.map(axis.get_path_to)
	var saved = JSON.stringify(axis.save_turns())
	var copy = saved_and_loaded(axis)
	axis.free()

	axis = add(copy, {viewer = viewer})
	axis.restore_turns(JSON.parse_string(saved))
	await frames(3)
	check_near(axis.viewer_turns, 4.25, 1e-4)
	for index in paths.size():
		check_near(axis.get_turns(axis.get_node(paths[index])), before[index], 1e-4, paths[index])


func test_a_damaged_save_is_named_and_changes_nothing():
	var path = str(axis.get_path_to(add_crate(0, 0.3)))
	expect_message('but "viewer" has to be a number')
	axis.restore_turns({})
	expect_message("but it has no dictionary of nodes")
	axis.restore_turns({viewer = 1.25})
	expect_message('but "%s" has to be a number' % path)
	axis.restore_turns({viewer = 1.25, nodes = {path: "two"}})
	check_near(axis.viewer_turns, 0.25, 1e-4)
	axis.restore_turns({viewer = 1, nodes = {"Gone": 2.5}})
	check_near(axis.viewer_turns, 1.25, 1e-4)


func test_a_packed_or_duplicated_room_holds_nothing_of_ours():
	var grid = add_grid(rooms[1])
	var library = grid.mesh_library
	add(AudioStreamPlayer.new(), {volume_db = -3}, rooms[1])
	add(AudioStreamPlayer3D.new(), {position = at_angle(0.3, 3)}, rooms[1])
	add(RayCast3D.new(), {position = at_angle(0.3, 3)}, rooms[1])
	for copy_of in [saved_and_loaded, func(room): return room.duplicate()]:
		await frames(3)
		check(grid.mesh_library != library, "the grid is cut again")
		var copy = copy_of.call(rooms[1])
		var parts = copy.get_children(true)
		check_eq(parts.size(), 4)
		check_eq(parts[0].mesh_library.get_item_shapes(0).size(), 2)
		check_eq([parts[1].volume_db, parts[2].max_db, parts[3].collision_mask], [-3.0, 3.0, 1])
		for part in parts + [parts[0].mesh_library]:
			check_eq(part.get_meta_list(), [])
		copy.free()


func test_a_node_that_is_copied_alone_is_mended_as_it_enters_the_tree():
	var nodes = [add_grid(rooms[1]), add(AudioStreamPlayer.new(), {volume_db = -3}, rooms[1])]
	await frames(3)
	var copies = nodes.map(saved_and_loaded)
	axis.free()
	copies.map(add)
	check_eq([copies[0].mesh_library.get_item_shapes(0).size(), copies[1].volume_db], [2, -3.0])
	check_eq(copies[1].get_meta_list(), [])


func test_a_new_room_leaves_everyone_in_the_room_that_they_are_in():
	var crate = add_crate(0, 0.3)
	var scenery = add_mesh(at_angle(0.3, 3), rooms[1])
	axis.set_turns(crate, 4.3)
	await walk_to(4.25)
	add(AngleGroup.new(), {turn = 3}, axis)
	await frames()
	check_eq(axis.get_effective_period(), 4)
	check(axis.is_present(scenery) and axis.is_present(crate))
