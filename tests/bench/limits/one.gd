extends SceneTree
## Loads and generates one layout, and prints what that took.

const Layouts = preload("layouts.gd")


func _initialize():
	var arguments = OS.get_cmdline_user_args()
	var path = "user://limit_%d.json" % OS.get_process_id()
	var layout = Layouts.file(arguments[0].replace("_", " "), int(arguments[1]))
	var file = FileAccess.open(path, FileAccess.WRITE)
	file.store_string(JSON.stringify(layout))
	file.close()
	var generator = MoriGenerator.new()
	var started = Time.get_ticks_msec()
	var is_loaded = generator.load_layout(path) == OK
	var loaded = Time.get_ticks_msec()
	var outcome = {is_built = is_loaded and generator.generate(), load = loaded - started}
	outcome.build = Time.get_ticks_msec() - loaded
	var status = FileAccess.open("/proc/self/status", FileAccess.READ).get_buffer(4096)
	outcome.peak = (
		int(status.get_string_from_ascii().get_slice("VmHWM:", 1).get_slice("kB", 0)) >> 10
	)
	print("outcome:", JSON.stringify(outcome))
	DirAccess.remove_absolute(path)
	generator.free()
	quit()
