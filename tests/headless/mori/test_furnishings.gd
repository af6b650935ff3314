extends TestCase

var folder = "user://photos_%d" % OS.get_process_id()


func load_all(gallery):
	await frames(2)
	while gallery.is_loading():
		await get_tree().process_frame


func test_a_gallery_takes_a_folder_as_people_have_it():
	PhotoFolder.fill(folder)
	expect_message("4 broken.jpg is skipped")
	expect_message("5 cut short.png is skipped")
	var gallery = add(MoriGallery.new(), {folder = folder})
	await load_all(gallery)
	var photos = gallery.get_photos()
	check_eq(
		photos.map(func(photo): return photo.path.get_file()),
		["1 wide.JPG", "2 portrait.jpeg", "3 森の家.PNG", "10 Ärger.webp"]
	)
	check_near(photos[0].transform.basis.get_scale(), Vector3(1.4, 0.7, 1), 1e-4)
	check_near(photos[1].transform.basis.get_scale(), Vector3(0.35, 0.7, 1), 1e-4)

	var curve = Curve3D.new()
	[Vector3.ZERO, Vector3.FORWARD * 9].map(curve.add_point)
	gallery.path = add(Path3D.new(), {curve = curve})
	await frames()
	check_near(gallery.get_photos()[0].transform.origin, Vector3.FORWARD * 0.8, 0.01)
	check_near(gallery.get_photos()[0].transform.basis.z, Vector3.RIGHT, 1e-4)
	expect_message("cannot be opened as a folder")
	gallery.folder = folder + "/missing"
	await frames(2)
	check_eq(gallery.get_photos().size(), 4)
	PhotoFolder.remove(folder)


func test_the_nearest_photos_are_sharp_within_the_budget():
	DirAccess.make_dir_recursive_absolute(folder)
	for index in 8:
		PhotoFolder.picture(Vector2i(400, 400)).save_png(folder.path_join("%d.png" % index))
	var camera = add(Camera3D.new())
	var gallery = add(MoriGallery.new(), {folder = folder, memory_budget = 3})
	for case in [[-9.0, []], [-4.0, [0, 1, 2]], [4.0, [5, 6, 7]]]:
		camera.position = Vector3(case[0], 0, 1)
		await load_all(gallery)
		var photos = gallery.get_photos()
		check_eq(range(8).filter(func(index): return photos[index].is_sharp), case[1])
		check(gallery.get_memory() <= 3 << 20)
	PhotoFolder.remove(folder)


func test_lights_follow_paths_bridges_and_railways_and_do_no_work_per_frame():
	var curve = Curve3D.new()
	[Vector3.ZERO, Vector3.RIGHT * 6].map(curve.add_point)
	var on_path = add(MoriLights.new(), {spacing = 0.5}, add(Path3D.new(), {curve = curve}))
	var village = add(MoriGenerator.new())
	var floors = [0, 14].map(
		func(x): return add(MoriFloor.new(), {position = Vector3.RIGHT * x}, village)
	)
	var on_bridge = add(
		MoriLights.new(), {source = village.connect_floors(floors[0], floors[1], 0)}
	)
	var railway = add(MoriRailway.new())
	[0, 12].map(func(x): add(MoriStation.new(), {position = Vector3.RIGHT * x}, railway))
	var all = [
		on_path, on_bridge, add(MoriLights.new(), {}, railway), add(MoriLights.new(), {}, village)
	]
	await village.generated
	await frames(2)
	check_eq(all.map(func(lights): return lights.get_bulb_count()), [12, 20, 20, 20])
	var rows = on_path.get_child(0, true).multimesh.buffer
	check_near(rows[15] - rows[3], 0.5, 1e-3)
	curve.add_point(Vector3(6, 4, 0))
	await frames(2)
	check_eq(on_path.get_bulb_count(), 20)
	check(not on_path.is_processing_internal() and not on_path.is_physics_processing_internal())


func test_a_builders_name_stays_plain_text():
	var camera = add(Camera3D.new())
	var board = add(MoriSignBoard.new())
	var building = add(MoriBuilding.new(), {title = "[b]Inn[/b]", builder = "%s {builder} <ÅSA>"})
	add(MeshInstance3D.new(), {mesh = BoxMesh.new()}, building)
	await frames(2)
	check_eq(board.get_node("Title").text, "[b]Inn[/b]")
	check_eq(board.get_node("Credit").text, "built by %s {builder} <ÅSA>")
	var copy = saved_and_loaded(building)
	check_eq(copy.drawing.get_size(), Vector2(384, 384))
	copy.free()
	camera.position.x = 20
	await frames(2)
	check_eq([board.get_node("Title").text, board.get_building()], ["Welcome", null])


func test_the_map_has_a_pin_where_each_player_is():
	var village = add(MoriGenerator.new(), {position = Vector3.ONE * 50})
	[-10, 10].map(func(x): add(MoriFloor.new(), {position = Vector3.RIGHT * x}, village))
	var map = add(MoriMap.new(), {village = village})
	add(Node3D.new(), {position = Vector3(60, 50, 50)}).add_to_group("players")
	await village.generated
	await frames(2)
	var pins = map.get_children(true).filter(
		func(child): return child is MeshInstance3D and child.visible
	)
	if check_eq(pins.size(), 1):
		check_near(pins[0].position, Vector3(0.5, 0.05, 0), 0.01)


func test_the_ring_counts_players_and_saturates():
	var ring = add(MoriCounterRing.new(), {value = 99})
	check_eq(ring.get_shown(), 1)
	ring.count_players = false
	check_eq(ring.get_shown(), 63)


func test_a_village_material_saves_only_its_own_properties():
	var material = MoriMaterial.new()
	material.weather = MoriWeather.new()
	material.weather.snow = 1
	var copy = saved_and_loaded(add(MeshInstance3D.new(), {material_override = material}))
	check_eq(copy.material_override.get_shader_parameter("snow"), 1.0)
	check("shader_type" not in var_to_str(material))
	copy.free()


func test_thumbnails_are_kept_between_runs_within_their_limit():
	var cache = "user://shikake/thumbnails"
	DirAccess.make_dir_recursive_absolute(folder)
	for index in 12:
		var picture = PhotoFolder.picture(Vector2i(64, 64))
		picture.set_pixel(index, 0, Color.hex(OS.get_process_id() << 8 | 255))
		picture.set_pixel(0, 1, Color.hex(Time.get_ticks_usec() << 8 | 255))
		picture.save_png(folder.path_join("%d.png" % index))
	await load_all(add(MoriGallery.new(), {folder = folder}))
	var again = add(MoriGallery.new(), {folder = folder})
	while again.get_photos().is_empty():
		await get_tree().process_frame
	check(not again.is_loading(), "nothing is left to decode")
	var sizes = Array(DirAccess.get_files_at(cache)).map(
		func(name): return FileAccess.get_size(cache.path_join(name))
	)
	check(sizes.size() >= 12 and sizes.size() * sizes.max() <= 64 << 20)
	PhotoFolder.remove(folder)
