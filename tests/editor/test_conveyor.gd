@tool
extends EditorCase

const FOLDER = "res://scratch/files"


func after_each():
	await super()
	if DirAccess.dir_exists_absolute(FOLDER):
		for file in DirAccess.get_files_at(FOLDER):
			DirAccess.remove_absolute(FOLDER.path_join(file))
		await rescan()


func rescan():
	var files = EditorInterface.get_resource_filesystem()
	files.scan()
	await files.filesystem_changed
	await frames(5)


func write(file_name, text):
	DirAccess.make_dir_recursive_absolute(FOLDER)
	FileAccess.open(FOLDER.path_join(file_name), FileAccess.WRITE).store_string(text)
	return FOLDER.path_join(file_name)


## Along X, less the drums at its ends.
func length_of(belt):
	await frames(1)
	return belt.find_children("*", "MeshInstance3D", true, false)[0].get_aabb().size.x - 0.144


func test_each_table_gets_the_importer_that_its_contents_call_for():
	var expected = {
		write("belt.csv", "x,y,z\n0,0,0\n5,0,0\n"): "shikake.conveyor_curve",
		write("belt.tsv", "0\t0\t0\n5\t0\t0\n"): "shikake.conveyor_curve",
		write("words.csv", "keys,en,ja\nBELT,Belt,ベルト\n"): "csv_translation",
		write("prices.tsv", "item\tprice\nrope\t3\n"): "keep",
	}
	await rescan()
	for path in expected:
		var settings = ConfigFile.new()
		settings.load(path + ".import")
		check_eq(settings.get_value("remap", "importer"), expected[path])
	check_eq(load(FOLDER.path_join("belt.csv")).get_length(), 5.0)
	check_eq(
		DirAccess.get_files_at(FOLDER).size(), 10, "the files, their settings and two translations"
	)


func test_an_obj_of_lines_is_a_curve_and_meshes_and_pictures_stay_as_they_are():
	var corners = "v 0 0 0\nv 3 0 0\nv 3 0 4\n"
	var line = write("line.obj", corners + "l 2 3\nl 1 2\n")
	var face = write("face.obj", corners + "f 1 2 3\n")
	var icon = write("icon.svg", '<svg width="8" height="8"><circle r="4"/></svg>')
	await rescan()
	check_eq(load(line).get_length(), 7.0)
	check(load(face) is Mesh and load(icon) is Texture2D)


func test_a_file_dropped_on_a_belt_shows_at_once_and_follows_changes():
	var path = write("dropped.csv", "0,0,0\n7,0,0\n")
	await rescan()
	var belt = place(ConveyorBody.new())
	var dock = (
		EditorInterface.get_base_control().find_children("*", "SceneTreeDock", true, false)[0]
	)
	dock.find_children("*", "SceneTreeEditor", true, false)[0].emit_signal(
		"files_dropped", PackedStringArray([path]), belt.get_path(), 0
	)
	check_near(await length_of(belt), 7.0, 0.01)
	check(belt.get_gizmos().any(func(gizmo): return gizmo.get_plugin().is_class("ShikakeGizmos")))

	write("dropped.csv", "0,0,0\n12,0,0\n")
	EditorInterface.get_resource_filesystem().reimport_files([path])
	await frames(5)
	check_near(await length_of(belt), 12.0, 0.01)
	check(path in await save_and_reopen())


func test_dragging_a_paths_point_moves_the_belt():
	var path = place(Path3D.new(), {curve = Curve3D.new()})
	var belt = place(ConveyorBody.new(), {path = path})
	var warning = await warning_of(belt)
	check("two different points" in warning, warning)
	path.curve.add_point(Vector3.ZERO)
	path.curve.add_point(Vector3.RIGHT * 3)
	check_near(await length_of(belt), 3.0, 0.01)
	path.curve.set_point_position(1, Vector3.RIGHT * 9)
	check_near(await length_of(belt), 9.0, 0.01)
	check_eq(await warning_of(belt), "")


func test_a_new_spawner_and_sink_go_to_the_ends_of_their_belt():
	var belt = place(ConveyorBody.new())
	await frames(2)
	check_near(create(ConveyorSpawner.new(), belt).position, Vector3(0, 0.3, 1.4), 1e-4)
	var sink = create(ConveyorSink.new(), belt)
	check_near(sink.position, Vector3(0, 0.3, -1.7), 1e-4)
	sink.transform = Transform3D.IDENTITY
	await save_and_reopen()
	check_eq(scene.get_node("ConveyorBody/ConveyorSink").position, Vector3.ZERO)


func test_a_diverter_finds_its_junction_as_belts_are_edited_and_is_saved_with_no_mesh():
	var main = place(ConveyorBody.new())
	var diverter = create(ConveyorDiverter.new(), main)
	check("no branch" in await warning_of(diverter))
	var branch = place(ConveyorBody.new())
	branch.transform = Transform3D(Basis(Vector3.UP, PI / 2), Vector3(-2, 0, 0.5))
	await seconds(0.3)
	check_eq([main.get_joined_belts(), await warning_of(diverter)], [[branch], ""])
	check_near(diverter.position, Vector3(0, 0, 0.5), 0.02)
	branch.position.z = -0.5
	await seconds(0.3)
	check_near(diverter.position, Vector3(0, 0, -0.5), 0.02)
	branch.speed = -1
	await seconds(0.3)
	check("no branch" in await warning_of(diverter), "a merge is no split")
	await save_and_reopen()
	check_eq(scene.get_node("ConveyorBody/ConveyorDiverter").get_child_count(), 0)
