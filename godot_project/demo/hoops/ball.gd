class_name Ball
extends RigidBody3D
## Scores for its colour, and goes back to its tray a few seconds after it has been let go.

## It has gone from one place to another in a tick, in the game of the player who threw it.
signal flew(from: Vector3, to: Vector3)

const SECONDS_AWAY: float = 3.0

@export_enum("Red", "Blue") var team: int

var _seconds_loose: float = 0.0
var _is_held: bool = false

@onready var _tray: Vector3 = global_position
@onready var _last_place: Vector3 = global_position
@onready var _shared: ShikakeShared = $Shared


func _physics_process(delta: float) -> void:
	var is_loose: bool = not _is_held and global_position.distance_to(_tray) > 0.7
	_seconds_loose = _seconds_loose + delta if is_loose and _shared.is_mine() else 0.0
	if _seconds_loose > SECONDS_AWAY:
		global_position = _tray + Vector3.UP * 0.15
		linear_velocity = Vector3.ZERO
		angular_velocity = Vector3.ZERO
		reset_physics_interpolation()
	elif _seconds_loose > 0.0:
		flew.emit(_last_place, global_position)
	_last_place = global_position


func _set_held(is_held: bool) -> void:
	_is_held = is_held
