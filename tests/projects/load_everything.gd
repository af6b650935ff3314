extends SceneTree
## Compiles every script of the demo project, whose settings make untyped code an error, and plays
## every example for a moment.


func _initialize() -> void:
	var setting: int = ProjectSettings.get_setting("debug/gdscript/warnings/untyped_declaration")
	if setting != 2:
		push_error("untyped GDScript is not an error in this project")
	await _load_folder("res://")
	print("done")
	Quitting.quit(self)


func _load_folder(folder: String) -> void:
	for entry: String in ResourceLoader.list_directory(folder):
		var path: String = folder.path_join(entry)
		if entry.ends_with("/"):
			await _load_folder(path)
		elif entry.ends_with(".gd"):
			load(path)
		elif _is_example(path):
			change_scene_to_file(path)
			await create_timer(1.0).timeout


## An example is a scene in `examples`, or the one that a folder there is named after.
func _is_example(path: String) -> bool:
	var folder: String = path.get_base_dir()
	var is_main: bool = path.get_file() == folder.get_file() + ".tscn"
	return folder == "res://examples" or (is_main and folder.begins_with("res://examples"))
