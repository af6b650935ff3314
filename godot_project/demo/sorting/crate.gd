extends RigidBody3D
## A spawner waits while too many of its crates exist, so one that is left lying is cleared away.

const PATIENCE: float = 30.0

var _seconds_asleep: float = 0.0


func _physics_process(delta: float) -> void:
	_seconds_asleep = _seconds_asleep + delta if sleeping else 0.0
	if _seconds_asleep > PATIENCE and multiplayer.is_server():
		queue_free()
