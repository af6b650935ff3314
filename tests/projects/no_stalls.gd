extends SceneTree
## Once the demo has loaded, nothing in it has the renderer stop to compile.

const DemoWalk := preload("demo_walk.gd")
## Specializations are left out. Godot makes those in the background, for each mix of lights.
const STALLING: Array[Performance.Monitor] = [
	Performance.PIPELINE_COMPILATIONS_CANVAS,
	Performance.PIPELINE_COMPILATIONS_MESH,
	Performance.PIPELINE_COMPILATIONS_SURFACE,
	Performance.PIPELINE_COMPILATIONS_DRAW,
]

var _counts: Array


func _initialize() -> void:
	change_scene_to_file("res://demo/world.tscn")
	await scene_changed
	await (current_scene.get_node("WarmUp") as ShikakeWarmUp).finished
	_counts = STALLING.map(Performance.get_monitor)
	var loaded: Array = _counts
	process_frame.connect(_watch)
	await DemoWalk.new(current_scene as Node3D, 4).play()
	print("done" if _counts == loaded and loaded.max() > 0 else "from %s" % [loaded])
	Quitting.quit(self)


func _watch() -> void:
	var now: Array = STALLING.map(Performance.get_monitor)
	if now != _counts:
		print("pipelines rose to %s at %s" % [now, root.get_camera_3d().global_position])
	_counts = now
