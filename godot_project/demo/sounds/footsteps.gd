class_name Footsteps
extends AudioStreamPlayer
## The player's steps, and the creak of the ropes when those steps are on a bridge.

const STRIDE: float = 1.25

@export var player: ShikakePlayer
@export var village: MoriGenerator
@export var on_wood: AudioStream
@export var indoors: AudioStream
@export var ropes: AudioStreamPlayer

var _is_indoors: bool = false
var _walked: float = 0.0
var _was_on_floor: bool = true


func _physics_process(delta: float) -> void:
	var has_landed: bool = player.is_on_floor() and not _was_on_floor
	_was_on_floor = player.is_on_floor()
	if player.is_on_floor():
		_walked += player.velocity.length() * delta
	if _walked > STRIDE or has_landed:
		_walked = 0.0
		stream = indoors if _is_indoors else on_wood
		play()
		if not ropes.playing and _is_on_bridge():
			ropes.play()


func _is_on_bridge() -> bool:
	var feet: Vector3 = village.to_local(player.global_position)
	for bridge: MoriBridge in village.find_children("*", "MoriBridge", false):
		if bridge.kind == MoriBridge.KIND_BRIDGE:
			for point: Vector3 in village.get_bridge_points(bridge):
				if point.distance_to(feet) < 0.8:
					return true
	return false


func set_indoors(is_indoors: bool) -> void:
	_is_indoors = is_indoors
