extends RigidBody3D
## A ball that dots the air behind it, and goes away after a while.

const LIFETIME: float = 20.0
const DOT_SPACING: float = 0.3

var _age: float = 0.0
var _dot_count: int = 0
var _last_dot: Vector3

@onready var _dots: MultiMesh = ($Trail as MultiMeshInstance3D).multimesh


func _physics_process(delta: float) -> void:
	if freeze:
		_last_dot = global_position
		return
	_age += delta
	if _age > LIFETIME:
		queue_free()
	elif _dot_count < _dots.instance_count and _last_dot.distance_to(global_position) > DOT_SPACING:
		_last_dot = global_position
		_dots.set_instance_transform(_dot_count, Transform3D(Basis(), _last_dot))
		_dot_count += 1
		_dots.visible_instance_count = _dot_count
