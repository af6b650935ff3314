extends Node
## Adds up the time that a scene's nodes take in each frame: their process and physics callbacks,
## and their handlers of the signals on which an axis works. Call `enclose` to add the scene.

var microseconds = 0
var _started = 0


class Finish:
	extends Node

	func _process(_delta):
		get_parent().stop()

	func _physics_process(_delta):
		get_parent().stop()


func enclose(scene):
	var finish = Finish.new()
	finish.process_priority = 1 << 30
	finish.process_physics_priority = 1 << 30
	process_priority = -(1 << 30)
	process_physics_priority = -(1 << 30)
	var signals = [RenderingServer.frame_pre_draw, get_tree().physics_frame]
	signals.map(func(each): each.connect(start))
	add_child(scene)
	signals.map(func(each): each.connect(stop))
	add_child(finish)


func _process(_delta):
	start()


func _physics_process(_delta):
	start()


func start():
	_started = Time.get_ticks_usec()


func stop():
	microseconds += Time.get_ticks_usec() - _started
