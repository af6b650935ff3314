extends Node3D
## Runs in an exported game, where the curve's file is gone and only its import is left.


func _ready():
	var by_path = ConveyorCurve.new()
	var is_read = by_path.load_file("res://belt.csv") == OK and by_path.get_point_count() == 3
	# Scenes are often loaded on another thread.
	ResourceLoader.load_threaded_request(
		"res://belt.csv", "", false, ResourceLoader.CACHE_MODE_IGNORE
	)
	is_read = is_read and ResourceLoader.load_threaded_get("res://belt.csv").get_point_count() == 3
	await $Sink.consumed
	while $Gallery.is_loading():
		await get_tree().process_frame
	var photos = $Gallery.get_photos()
	is_read = is_read and photos.size() == 4 and photos[1].transform.basis.x.x < 0.4
	var uniforms = $Own.material_override.shader.get_shader_uniform_list()
	is_read = is_read and uniforms.any(func(uniform): return uniform.name == "snow")
	is_read = is_read and not OS.has_environment("GDRUST_SUPPRESSED_WARNINGS")
	if is_read and $Village.get_child_count(true) > 1 and OS.has_feature("template"):
		print("done")
	get_tree().quit()
