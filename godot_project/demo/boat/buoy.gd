class_name Buoy
extends Node3D
## Bobs on the cloud, and lights up when the boat comes by.

const REACH: float = 6.0

var is_lit: bool = false:
	set(value):
		is_lit = value
		($Flame as Node3D).visible = value


func is_passed_by(boat: Boat) -> bool:
	return global_position.distance_to(boat.global_position) < REACH


func ring() -> void:
	($Bell as AudioStreamPlayer3D).play()
