extends Node
## Puts whatever falls through the cloud back where it began.

const LOWEST: float = -16.0

var _homes: Dictionary[int, Transform3D] = {}


func _ready() -> void:
	for body: RigidBody3D in get_parent().find_children("*", "RigidBody3D"):
		_homes[body.get_instance_id()] = body.global_transform.translated(Vector3.UP * 0.3)


func _physics_process(_delta: float) -> void:
	for id: int in _homes:
		var body: RigidBody3D = instance_from_id(id)
		if body and body.global_position.y < LOWEST:
			body.global_transform = _homes[id]
			body.linear_velocity = Vector3.ZERO
