extends SceneTree

const Runner = preload("res://runner/runner.gd")


func _initialize():
	root.add_child.call_deferred(Runner.new())
