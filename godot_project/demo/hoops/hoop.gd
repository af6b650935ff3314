class_name Hoop
extends Node3D
## A ring on a rope. This node is the top of the rope, from which it swings.

@export var points: int = 1
@export var radius: float = 0.75
@export var rope_length: float = 4.0
## To either side, in radians.
@export var swing: float = 0.0

@onready var _burst: CPUParticles3D = $Burst
@onready var _chime: AudioStreamPlayer3D = $Chime


## `time` has to be the same for all players.
func swing_to(time: float) -> void:
	rotation.z = swing * sin(time * sqrt(9.8 / rope_length))


func get_middle() -> Vector3:
	return to_global(Vector3.DOWN * rope_length)


## A fast ball would skip over an Area3D this thin, so its whole step is tested.
func is_passed(from: Vector3, to: Vector3) -> bool:
	var ring: Plane = Plane(global_basis.z, global_position)
	if not ring.is_point_over(from) or ring.is_point_over(to):
		return false
	var share: float = ring.distance_to(from) / (ring.distance_to(from) - ring.distance_to(to))
	return from.lerp(to, share).distance_to(get_middle()) < radius


func celebrate() -> void:
	_burst.restart()
	_chime.play()
