extends Node3D
## Turns about its Y, to take a shoal or a flock round in a circle.

@export var turns_per_second: float = -0.02


func _process(delta: float) -> void:
	rotate_y(TAU * turns_per_second * delta)
