extends Node3D
## Keeps a ball on offer, and clears away the oldest of those that were taken.

const BALL: PackedScene = preload("res://demo/ball.tscn")
const MOST_BALLS: int = 8

var _balls: Array[RigidBody3D] = []


func _physics_process(_delta: float) -> void:
	if _balls and _balls[-1].global_position.distance_to(global_position) < 0.5:
		return
	var ball: RigidBody3D = BALL.instantiate()
	ball.freeze = true
	add_child(ball)
	_balls.append(ball)
	if _balls.size() > MOST_BALLS:
		var oldest: RigidBody3D = _balls.pop_front()
		oldest.queue_free()
