extends RigidBody3D
## One of the puzzle's things. Left outside the hut, or dropped into the cloud, it goes back in.

const LOWEST: float = -8.0
const FURTHEST: float = 4.7

@export var axis: AngleAxis

@onready var _start: Transform3D = transform
@onready var _shared: ShikakeShared = $Shared


func _physics_process(_delta: float) -> void:
	var is_outside: bool = position.slide(Vector3.UP).length() > FURTHEST
	if _shared.is_mine() and (position.y < LOWEST or (is_outside and sleeping)):
		transform = _start
		linear_velocity = Vector3.ZERO
		var room: AngleGroup = get_parent()
		axis.set_turns(self, room.turn + 0.5)
