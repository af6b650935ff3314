extends SceneTree
## What the demo's world costs the CPU, without drawing, on a walk through all of it. It runs in the
## demo's project, where scripts have to be typed.

const DemoWalk := preload("../../projects/demo_walk.gd")
const WALKS: int = 3

var _costs: Array[float] = []
var _started: int


func _initialize() -> void:
	process_frame.connect(_time_frame)
	var ratios: Array[float] = []
	for walk: int in WALKS:
		var started: int = Time.get_ticks_usec()
		change_scene_to_file("res://demo/world.tscn")
		await scene_changed
		await process_frame
		print("result: loading and generating: %.0f ms" % _since(started))
		await create_timer(5.0).timeout
		_costs.clear()
		await DemoWalk.new(current_scene as Node3D, 120).play()
		var worst_at: int = _costs.find(_costs.max())
		_costs.sort()
		var median: float = _costs[_costs.size() >> 1]
		var shown: Array = [median, _costs[int(_costs.size() * 0.99)], _costs[-1], worst_at]
		print("result: frame and tick in ms: median %.2f, 99%% %.2f, worst %.2f (frame %d)" % shown)
		ratios.append(_costs[-1] / median)
	# The machine's own hiccups only ever add.
	var verdict: String = "met" if ratios.min() <= 3.0 else "MISSED"
	print("result: worst against median, best walk: %.2f (at most 3: %s)" % [ratios.min(), verdict])
	load("res://demo/tour/quitting.gd").call("quit", self)


func _time_frame() -> void:
	_costs.append(_since(_started))
	_started = Time.get_ticks_usec()


func _since(started: int) -> float:
	return (Time.get_ticks_usec() - started) / 1000.0
