extends Node3D
## Sails in a circle on a cloud sea, which its CloudDent furrows.

@export var sea: CloudSea
@export var circle_radius: float = 9.0
@export var speed: float = 5.0

@onready var _center: Vector3 = global_position


func _process(delta: float) -> void:
	# The waves' clock is the same for all players.
	var angle: float = speed / circle_radius * sea.time
	var place: Vector3 = _center + Vector3.RIGHT.rotated(Vector3.UP, angle) * circle_radius
	# It rides in the bottom of its own dent, with the keel in the cloud.
	place.y = lerpf(sea.get_height(place) + 0.1, global_position.y, exp(-6.0 * delta))
	global_position = place
	global_rotation = Vector3(0.0, angle, 0.12)
