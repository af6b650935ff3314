extends TestCase
## Runs the manual's snippets, as they stand in its pages.

const FENCE = "(?ms)^ *```%s\\n(.*?)^ *```"
const PORT = 27731

var root_folder = ProjectSettings.globalize_path("res://").path_join("..").simplify_path()


func pages():
	var paths = ["README.md", "ARCHITECTURE.md"]
	for file in DirAccess.get_files_at(root_folder.path_join("docs")):
		paths.append("docs/" + file)
	return paths.map(func(path): return root_folder.path_join(path))


func blocks(language):
	var found = []
	for page in pages():
		var text = FileAccess.get_file_as_string(page)
		for block in RegEx.create_from_string(FENCE % language).search_all(text):
			found.append(block.get_string(1).dedent())
	return found


func snippet(file):
	var script = GDScript.new()
	script.source_code = blocks("gdscript").filter(func(it): return it.begins_with("# " + file))[0]
	check_eq(script.reload(), OK, file)
	return script.new()


## Two rooms, with the camera a quarter of the way round the first.
func add_axis():
	var axis = add(AngleAxis.new())
	for turn in 2:
		add(AngleGroup.new(), {turn = turn}, axis)
	add(Camera3D.new(), {position = Vector3(0, 1.6, -3), current = true})
	await frames(2)
	return axis


func add_crate(place, parent = self, body = RigidBody3D.new(), size = Vector3.ONE * 0.3):
	var shape = BoxShape3D.new()
	shape.size = size
	add(CollisionShape3D.new(), {shape = shape}, body)
	return add(body, {position = place}, parent)


func add_belt(belt, from, to):
	var curve = ConveyorCurve.new()
	curve.load_text("%s\n%s" % [var_to_str(from), var_to_str(to)])
	return add(belt, {curve = curve, speed = 1.5})


func test_every_snippet_has_a_test():
	for block in blocks("gdscript"):
		var title = block.get_slice("\n", 0).trim_prefix("# ").trim_suffix(".gd")
		check(has_method("test_" + title), "no test runs the snippet " + title)


func test_every_link_leads_somewhere():
	for page in pages():
		var text = FileAccess.get_file_as_string(page)
		for link in RegEx.create_from_string("\\]\\((?!http)([^)#]*)#?([^)]*)\\)").search_all(text):
			var path = page.get_base_dir().path_join(link.strings[1]) if link.strings[1] else page
			var what = "%s in %s" % [link.strings[0], page.get_file()]
			if check(FileAccess.file_exists(path), what) and link.strings[2]:
				var heading = "(?mi)^#+ %s$" % link.strings[2].replace("-", "\\W+")
				var target = FileAccess.get_file_as_string(path)
				check(RegEx.create_from_string(heading).search(target) != null, what)


func test_the_shaders_compile():
	check_eq(blocks("glsl").size(), 2)
	for code in blocks("glsl"):
		var shader = Shader.new()
		shader.code = code + "uniform float is_compiled;"
		check_eq(shader.get_shader_uniform_list()[-1].name, "is_compiled")


func test_the_curve_file_loads():
	var curve = ConveyorCurve.new()
	check_eq(curve.load_text(blocks("csv")[0]), OK)
	check_near(curve.get_length(), 4.0 + sqrt(26.0), 0.001)


func test_the_layout_file_loads():
	DirAccess.make_dir_recursive_absolute("res://scratch")
	FileAccess.open("res://scratch/manual.json", FileAccess.WRITE).store_string(blocks("json")[0])
	var village = add(MoriGenerator.new())
	check_eq(village.load_layout("res://scratch/manual.json"), OK)
	check(village.generate())
	check_eq(village.find_children("*", "MoriHouse", true, false).size(), 1)
	check_eq(village.find_children("*", "MoriBridge", true, false).size(), 2)
	DirAccess.remove_absolute("res://scratch/manual.json")


func test_room_sign():
	var axis = await add_axis()
	var label = add(snippet("room_sign.gd"), {axis = axis})
	var tracker = add(AngleTracker.new(), {}, get_viewport().get_camera_3d())
	tracker.turn_changed.connect(label._on_tracker_turn_changed)
	for step in range(3, 16):
		get_viewport().get_camera_3d().position = Vector3.RIGHT.rotated(Vector3.UP, step * TAU / 12)
		await frames(2)
	check_eq(label.text, "Room 1")


func test_trapdoor():
	var axis = await add_axis()
	var crate = add_crate(Vector3(0, 0, -2), axis.get_child(1), StaticBody3D.new())
	await frames(2)
	check(not axis.is_present(crate))
	add(snippet("trapdoor.gd"), {axis = axis}).drop_into_next_room()
	await frames(2)
	check(axis.is_present(crate))


func test_teleport_aim():
	var axis = await add_axis()
	for turn in 2:
		var place = Vector3(0, turn - 0.5, -9)
		add_crate(place, axis.get_child(turn), StaticBody3D.new(), Vector3(8, 1, 12))
	var body = add(Node3D.new())
	var aim = add(
		snippet("teleport_aim.gd"), {axis = axis, body = body, position = Vector3(0, 1.6, -3)}
	)
	await seconds(0.1)
	aim.teleport()
	check_near(body.position, Vector3(0, 0, -7.57), 0.05, "on the floor that is seen")


func test_own_hand():
	var axis = await add_axis()
	var key = add_crate(Vector3(0, 1, -2.8), axis.get_child(0), RigidBody3D.new())
	key.freeze = true
	var hand = add(snippet("own_hand.gd"), {axis = axis}, get_viewport().get_camera_3d())
	await frames(2)
	hand.pick_up(key)
	axis.viewer_turns += 1.0
	await frames(2)
	check(axis.is_present(key))
	hand.let_go(key)
	axis.viewer_turns += 1.0
	await frames(2)
	check(not axis.is_present(key))


func test_saved_game():
	var axis = await add_axis()
	var eye = get_viewport().get_camera_3d()
	eye.add_to_group("saved")
	DirAccess.make_dir_recursive_absolute("res://scratch")
	var game = add(snippet("saved_game.gd"), {axis = axis, file = "res://scratch/manual.cfg"})
	axis.viewer_turns = 1.25
	game.save_game()
	eye.position = Vector3(-3, 1.6, 0)
	axis.viewer_turns = 0.5
	await frames(2)
	game.load_game()
	await frames(2)
	check_near(axis.viewer_turns, 1.25, 0.001)
	DirAccess.remove_absolute(game.file)


func test_stop_at_end():
	add_belt(snippet("stop_at_end.gd"), Vector3.ZERO, Vector3(8, 0, 0))
	var crate = add_crate(Vector3(1, 0.2, 0))
	await seconds(6)
	check_near(crate.position.x, 4.3, 0.3)


func test_sorter():
	add_belt(ConveyorBody.new(), Vector3.ZERO, Vector3(0, 0, -20))
	var chute = add_belt(ConveyorBody.new(), Vector3(0, 0, -6), Vector3(9, 0, -15))
	var sorter = add(snippet("sorter.gd"), {mode = ConveyorDiverter.MODE_SCRIPT}, chute)
	sorter.deciding.connect(sorter._on_deciding)
	var light = add_crate(Vector3(0, 0.2, -2.5))
	var heavy = add_crate(Vector3(0, 0.2, -0.5))
	heavy.mass = 20
	await seconds(7)
	check_eq(chute.get_cargo(), [heavy])
	check(light.position.z < -9)


func test_marker_buoy():
	var sea = add(CloudSea.new(), {position = Vector3.DOWN * 20})
	var buoy = add(snippet("marker_buoy.gd"), {sea = sea})
	await frames(3)
	check_near(buoy.position.y, sea.get_height(buoy.position), 0.02)


func test_own_throw():
	var ball = add_crate(Vector3.ZERO)
	ball.freeze = true
	var hand = add(snippet("own_throw.gd"), {auto_sample = false, held = ball})
	hand.released.connect(hand._on_released)
	for frame in 45:
		var pose = Transform3D(Basis(), Vector3.FORWARD * 5 * frame / 90)
		hand.add_sample(frame / 90.0, pose, float(frame < 40))
	check(not ball.freeze)
	check_near(ball.linear_velocity, Vector3.FORWARD * 5, 0.05)


func test_own_rig():
	var rig = add_crate(Vector3.ZERO, self, snippet("own_rig.gd"))
	var hand = add(ShikakeHolder.new(), {position = Vector3.UP}, rig)
	rig.hands.append(hand)
	add_crate(Vector3.UP, self, Area3D.new(), Vector3(1, 6, 1)).add_to_group("climbable")
	await seconds(0.1)
	rig.on_grip_changed(hand, true)
	var start = rig.position.y
	hand.position.y -= 0.5
	await seconds(0.5)
	check_near(rig.position.y - start, 0.5, 0.02, "it climbs")
	rig.on_grip_changed(hand, false)
	await seconds(0.5)
	check(rig.position.y < start, "it falls")


func test_two_decks():
	var village = add(snippet("two_decks.gd"))
	var way = village.find_children("*", "MoriBridge", true, false)[0]
	var points = village.get_bridge_points(way)
	check_near(absf(points[0].y - points[-1].y), 3.0, 0.2)
	check(village.find_children("*", "MoriCrown", true, false).size() > 0)


func test_random_village():
	var village = add(snippet("random_village.gd"))
	check(village.find_children("*", "MoriFloor", true, false).size() > 3)


func test_orchard():
	check_eq(add(snippet("orchard.gd")).species.leaf_shape, MoriSpecies.LEAF_BLOSSOM)


func test_villager():
	var village = add(MoriGenerator.new(), {use_navigation = true})
	var floors = [Vector3.ZERO, Vector3(5, 4, 0)].map(
		func(place): return add(MoriFloor.new(), {position = place}, village)
	)
	village.connect_floors(floors[0], floors[1], MoriBridge.KIND_LADDER)
	village.generate()
	var link = village.find_children("*", "NavigationLink3D", true, false)[0]
	var villager = add(snippet("villager.gd"))
	villager._on_link_reached({owner = link, link_exit_position = link.end_position})
	await seconds(2.1)
	check_near(villager.position, link.end_position, 0.001)


func test_lobby():
	var session = add(ShikakeSession.new(), {port = PORT, bind_address = "127.0.0.1"})
	var label = add(snippet("lobby.gd"), {session = session})
	session.host()
	await frames(3)
	check_eq(label.text, "Connected")
	session.leave()


func test_kickable():
	var ball = add_crate(Vector3.ZERO, self, snippet("kickable.gd"))
	ball.shared = add(ShikakeShared.new(), {}, ball)
	await seconds(0.05)
	ball.kick()
	await seconds(0.05)
	check(ball.linear_velocity.y > 1.5)


func test_loading_screen():
	var screen = add(snippet("loading_screen.gd"), {warm_up = add(ShikakeWarmUp.new())})
	check(screen.visible)
	await seconds(1)
	check(not screen.visible)


func test_test_belts():
	var example = add(snippet("test_belts.gd"))
	await example.test_a_negative_width_is_refused()
	check_eq(example.problems, [])
	expect_message(example.expected_messages[0])
