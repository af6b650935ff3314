extends SceneTree
## What the demo's world costs the CPU, without drawing. It runs in the demo's project, where
## scripts have to be typed.

const FRAMES: int = 6000


func _initialize() -> void:
	var started: int = Time.get_ticks_usec()
	change_scene_to_file("res://demo/world.tscn")
	await scene_changed
	await process_frame
	print("result: loading and generating: %.0f ms" % _since(started))
	await create_timer(5.0).timeout
	var costs: Array[float] = []
	for frame: int in FRAMES:
		started = Time.get_ticks_usec()
		await process_frame
		costs.append(_since(started))
	costs.sort()
	var shown: Array[float] = [costs[FRAMES >> 1], costs[int(FRAMES * 0.99)]]
	print("result: a frame and a tick: median %.2f ms, 99th percentile %.2f ms" % shown)
	quit()


func _since(started: int) -> float:
	return (Time.get_ticks_usec() - started) / 1000.0
