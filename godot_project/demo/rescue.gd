extends Node
## Takes a player who falls into the cloud back to the start. Their own `longest_fall` would
## put them where they last stood, which may be on a boat that has sailed on.

const LOWEST: float = -11.0

@export var player: ShikakePlayer

@onready var _start: Vector3 = player.global_position


func _physics_process(_delta: float) -> void:
	if player.global_position.y < LOWEST:
		player.teleport(_start)
