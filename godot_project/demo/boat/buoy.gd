class_name Buoy
extends Node3D
## Bobs on the cloud, and lights up when the boat comes by.

const REACH: float = 6.0

var is_lit: bool = false:
	set(value):
		is_lit = value
		($Flame as Node3D).visible = value


func watch(boat: Boat, sea: CloudSea) -> void:
	global_position.y = sea.get_height(global_position)
	if not is_lit and global_position.distance_to(boat.global_position) < REACH:
		is_lit = true
		($Bell as AudioStreamPlayer3D).play()
