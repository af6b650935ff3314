extends TestCase

var generator
var near
var far


func before_each():
	generator = add(
		MoriGenerator.new(),
		{position = Vector3(3, 10, 0), rotation = Vector3.UP, railings = false, gnarl = 0}
	)
	near = add(MoriFloor.new(), {}, generator)
	far = add(
		MoriFloor.new(),
		{shape = MoriFloor.SHAPE_RECTANGLE, position = Vector3(16, 1, 0)},
		generator
	)
	add(MoriBridge.new(), {from_floor = near, to_floor = far}, generator)


## The height of what a ray from above hits first, in the generator's space.
func height_at(x, z):
	var hit = cast_ray(
		generator.to_global(Vector3(x, 3, z)), generator.to_global(Vector3(x, -3, z))
	)
	return generator.to_local(hit.position).y if hit else -INF


func meshes_of(node, part = "*"):
	return node.find_children(part, "MeshInstance3D", true, false).map(
		func(found): return found.mesh
	)


func triangles(node):
	return meshes_of(node).reduce(func(sum, mesh): return sum + mesh.get_faces().size() / 3.0, 0)


func starter():
	generator.free()
	generator = add(MoriGenerator.new())
	generator.add_starter_village()
	generator.generate()


func test_floors_that_touch_become_one_deck():
	generator.lamp_spacing = 0
	add(MoriFloor.new(), {radius = 3, position = Vector3(0, 0.4, 5)}, generator)
	check(generator.generate())
	await seconds(0.1)
	for z in [0.0, 2.2, 3.9, 6.0]:
		check_near(height_at(0, z), -0.003, 0.002, "no rim or step inside, at %s:" % z)
	check_near(height_at(0, 7.8), 0.09, 0.002, "the rim")
	check_eq(height_at(0, 8.2), -INF)


func test_a_tree_goes_through_its_floor():
	var root = add(MoriJoint.new(), {position = Vector3.DOWN * 6}, generator)
	add(MoriJoint.new(), {position = Vector3.UP * 12}, root)
	generator.generate()
	await seconds(0.1)
	check_eq(height_at(0.3, 0.2), -INF, "inside the trunk")
	check_near(height_at(1.2, 0), 0.09, 0.002, "the rim round the trunk")
	var hit = cast_ray(
		generator.to_global(Vector3(-3, 2, 0)), generator.to_global(Vector3(0, 2, 0))
	)
	check_near(generator.to_local(hit.position), Vector3(-1, 2, 0), 0.02, "the bark")


func test_a_default_capsule_walks_every_bridge_of_the_starter_village_both_ways():
	starter()
	for bridge in generator.find_children("BridgeTo*"):
		var points = generator.get_bridge_points(bridge)
		var beyond = (points[-1] - points[0]).slide(Vector3.UP).normalized() * 1.6
		var walker = add_character(points[0] - beyond)
		for goal in [points[-1] + beyond, points[0] - beyond]:
			for tick in 500:
				await step(walker, ((goal - walker.position) * Vector3(4, 0, 4)).limit_length(3))
			check_near(walker.position, goal + Vector3.DOWN * 0.093, 0.05, bridge.name)
		walker.free()


func test_the_player_climbs_its_ladder_and_a_railing_stops_them():
	starter()
	var points = generator.get_bridge_points(generator.get_node("LadderToLookout"))
	var ahead = (points[-1] - points[0]).slide(Vector3.UP).normalized()
	var player = add(
		ShikakePlayer.new(), {position = points[0] - ahead * 0.8, basis = Basis.looking_at(ahead)}
	)
	var key = InputEventKey.new()
	key.physical_keycode = KEY_W
	key.pressed = true
	Input.parse_input_event(key)
	await seconds(8)
	key = key.duplicate()
	key.pressed = false
	Input.parse_input_event(key)
	check(player.is_on_floor())
	check_near(player.position.y, 4.2, 0.12)


func test_it_follows_its_markers_and_rebuilds_only_what_changed():
	add(MoriFloor.new(), {position = Vector3.BACK * 200}, generator)
	generator.generate()
	var before = meshes_of(generator, "Deck")
	near.radius = 6
	await generator.generated
	await seconds(0.1)
	check_near(height_at(-5, 0), 0.0, 0.01)
	check_eq(meshes_of(generator, "Deck").filter(before.has).size(), 1)
	generator.enabled = false
	await generator.generated
	check_eq(meshes_of(generator), [])


func test_an_anchor_joins_a_crown_kept_elsewhere_to_its_trunk():
	var root = add(MoriJoint.new(), {position = Vector3.DOWN * 6}, generator)
	var top = add(MoriJoint.new(), {position = Vector3.UP * 12}, root)
	var elsewhere = add(MoriJoint.new(), {position = generator.to_global(Vector3(0, 12, 0))})
	add(MoriCrown.new(), {position = Vector3.UP * 4}, elsewhere)
	add(MoriTreeAnchor.new(), {tree = elsewhere}, top)
	add(MoriTreeAnchor.new(), {tree = root}, elsewhere)
	generator.generate()
	check_near(meshes_of(generator, "Leaves")[0].get_aabb().get_center(), Vector3.UP * 16, 2.0)
	await seconds(0.1)
	check(cast_ray(generator.to_global(Vector3(-3, 9, 0)), generator.to_global(Vector3.UP * 9)))


func test_a_crown_turns_into_joints_with_leaves():
	var top = add(MoriJoint.new(), {position = Vector3.UP * 9}, add(MoriJoint.new(), {}, generator))
	var crown = generator.add_crown(top)
	generator.generate()
	var before = meshes_of(generator, "Leaves")[0].get_aabb()
	check(generator.convert_crown(crown) and not crown.enabled)
	generator.generate()
	check(top.find_children("*", "MoriJoint").size() > 15)
	check_near(meshes_of(generator, "Leaves")[0].get_aabb().size, before.size, 5.0)


func test_the_trunk_tools_merge_and_orient_without_moving_anything():
	var joints = generator.add_joints_under_floors()
	check_eq([joints.size(), generator.add_joints_under_floors().size()], [2, 0])
	var places = joints.map(func(joint): return joint.global_transform)
	var fork = generator.merge_joints(joints[0], joints[1])
	check(fork.position.y < -5 and fork.scale.x > joints[0].global_basis.get_scale().x)
	check_near(fork.position.x, 8.0, 0.01)
	expect_message("two different trees")
	check_eq(generator.merge_joints(joints[0], fork), null)
	generator.ground_level = -30
	generator.grow_trunks()
	check_near(fork.get_parent().position.y, -30.0, 0.5)
	for index in 2:
		check(joints[index].global_transform.is_equal_approx(places[index]))
	generator.generate()
	await seconds(0.1)
	check_near(height_at(0, 0), -0.003, 0.002, "a support cuts no hole, and does not show:")


func test_lamps_come_from_the_users_scene():
	var lamp = Marker3D.new()
	generator.lamp_scene = PackedScene.new()
	generator.lamp_scene.pack(lamp)
	lamp.free()
	generator.generate()
	var lamps = generator.find_children("*", "Marker3D", true, false)
	check_eq([lamps.size(), meshes_of(generator, "Lamp")], [4, []])


func test_a_layout_round_trips_and_a_bad_file_changes_nothing():
	starter()
	generator.seed = 7
	generator.generate()
	var path = "user://layout_%d.json" % OS.get_process_id()
	check_eq(generator.save_layout(path), OK)
	var copy = add(MoriGenerator.new())
	check_eq(copy.load_layout(path), OK)
	copy.generate()
	var names = func(root): return root.find_children("*").map(root.get_path_to)
	check_eq([copy.seed, names.call(copy)], [7, names.call(generator)])
	check_near(triangles(copy) / triangles(generator), 1.0, 0.01)

	var text = FileAccess.get_file_as_string(path).replace('"seed": 7', '"seed": 8')
	for case in [
		['"version": 1', '"version": 9', "version 9"], ['"width": 1.5', '"width": -1', "width"]
	]:
		FileAccess.open(path, FileAccess.WRITE).store_string(text.replace(case[0], case[1]))
		expect_message(case[2])
		check_eq(copy.load_layout(path), ERR_PARSE_ERROR)
		check_eq([copy.seed, names.call(copy)], [7, names.call(generator)])
	DirAccess.remove_absolute(path)


func test_too_many_attractors_are_refused_and_the_village_stays():
	generator.generate()
	var before = triangles(generator)
	for index in 21:
		add(MoriCrown.new(), {attractors = 100000}, generator)
	expect_message("a village may have")
	check(not generator.generate())
	await frames(2)
	check_eq(triangles(generator), before)


func test_a_faulty_marker_is_named_and_the_rest_is_built():
	far.free()
	expect_message('MoriBridge": left out, because it needs a from_floor and a to_floor')
	check(generator.generate())
	await seconds(0.1)
	check_near(height_at(0, 0), 0.0, 0.01)
	check_eq(height_at(8, 0), -INF)


func test_copies_grow_their_own_village_once():
	generator.generate()
	for copy in [generator.duplicate(), saved_and_loaded(generator)]:
		add(copy).generate()
		await frames()
		check_eq(copy.get_child_count(), 3)
		check_eq(triangles(copy), triangles(generator))


func test_lamps_can_have_lights_at_their_lanterns():
	generator.generate()
	check_eq(generator.find_children("*", "OmniLight3D", true, false), [])
	generator.lamp_lights = true
	generator.generate()
	var lights = generator.find_children("*", "OmniLight3D", true, false)
	var paper = meshes_of(generator, "Lamp")[0].get_faces()
	check(lights.size() >= 3)
	for light in lights:
		check(Array(paper).any(func(corner): return corner.distance_to(light.position) < 0.25))


func test_a_manual_handle_bends_a_limb():
	var foot = add(MoriJoint.new(), {position = Vector3(0, 0, 10)}, generator)
	add(MoriJoint.new(), {position = Vector3.UP * 8}, foot)
	var reach = func():
		generator.generate()
		return meshes_of(generator, "Bark")[0].get_aabb().end.x
	check_near(reach.call(), 1.0, 0.02)
	foot.rotation.z = -PI / 2
	foot.get_child(0).position = Vector3.LEFT * 8
	check_near(reach.call(), 1.0, 0.02, "with automatic handles:")
	foot.handle_length = 9
	# A cubic's first handle draws it out by four ninths of its length.
	check_near(reach.call(), 1.0 + 4.0, 0.15)
