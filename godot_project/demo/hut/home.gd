class_name Home
extends MeshInstance3D
## The place where one thing belongs. It shows the thing's ghost until that is brought here.
##
## The thing is shared, so each player's game sees it arrive. No message is needed.

const REACH: float = 0.45

@export var thing: RigidBody3D
## Circles the pillar, in every room, while the thing is here.
@export var sparkles: CPUParticles3D

var is_filled: bool = false
var _seconds: float = 0.0

@onready var _room: AngleGroup = get_parent()
@onready var _axis: AngleAxis = _room.get_parent()
@onready var _shared: ShikakeShared = thing.get_node("Shared")
@onready var _chime: AudioStreamPlayer3D = $Chime


func _ready() -> void:
	mesh = (thing.get_node("Model/Mesh") as MeshInstance3D).mesh


func _physics_process(delta: float) -> void:
	var offset: Vector3 = global_position - thing.global_position
	# All three rooms have this place, so the thing has to be on this room's turn too.
	var turn: int = posmod(floori(_axis.get_turns(thing)), _axis.get_effective_period())
	var is_here: bool = turn == _room.turn and offset.length() < REACH
	if is_here and not is_filled:
		_chime.play()
	is_filled = is_here
	sparkles.emitting = is_filled
	layers = 0 if is_filled else 1
	_seconds += delta
	scale = Vector3.ONE * (1.1 + 0.15 * sin(_seconds * 3.0))
	if is_filled and _shared.is_mine():
		thing.linear_velocity = offset * 6.0 - thing.get_gravity() * delta
		thing.angular_velocity = Vector3.UP
