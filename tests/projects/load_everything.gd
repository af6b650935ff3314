extends SceneTree
## Compiles every script of the demo project, whose settings make untyped code an error, and plays
## every example for a moment.


func _initialize() -> void:
	var setting: int = ProjectSettings.get_setting("debug/gdscript/warnings/untyped_declaration")
	if setting != 2:
		push_error("untyped GDScript is not an error in this project")
	await _load_folder("res://")
	print("done")
	quit()


func _load_folder(folder: String) -> void:
	for entry: String in ResourceLoader.list_directory(folder):
		var path: String = folder.path_join(entry)
		if entry.ends_with("/"):
			await _load_folder(path)
		elif entry.ends_with(".gd"):
			load(path)
		elif path.begins_with("res://examples") and not entry.ends_with(".gdshader"):
			change_scene_to_file(path)
			await create_timer(1.0).timeout
