extends SceneTree
## Thirty simulated minutes of the demo's world, with mischief twice a second. It runs in the demo's
## project, where scripts have to be typed.

const Mischief = preload("../../runner/mischief.gd")
const ErrorCount = preload("../../runner/error_count.gd")


func _initialize() -> void:
	var errors: ErrorCount = ErrorCount.new()
	change_scene_to_file("res://demo/world.tscn")
	await scene_changed
	OS.add_logger(errors)
	var mischief: Mischief = Mischief.new(720)
	for period: int in 6:
		for frame: int in 5 * 60 * 60:
			if frame % 30 == 0:
				mischief.act(current_scene)
			await process_frame
		mischief.tidy()
		await create_timer(1.0).timeout
		var objects: float = Performance.get_monitor(Performance.OBJECT_COUNT)
		var statm: FileAccess = FileAccess.open("/proc/self/statm", FileAccess.READ)
		var resident: float = (
			statm.get_line().get_slice(" ", 1).to_float() / 256.0 if statm else NAN
		)
		print(
			"result: after %d minutes: %d objects, %.0f MiB" % [period * 5 + 5, objects, resident]
		)
	OS.remove_logger(errors)
	print("result: %d refusals, and these other messages: %s" % [errors.refusals, errors.others])
	print("judged")
	load("res://demo/tour/quitting.gd").call("quit", self, 1 if errors.others else 0)
