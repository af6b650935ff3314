class_name Lever
extends Node3D
## Switches a property of a belt's device between two values whenever a hand takes it.
##
## It keeps no state of its own. A session shares the property, so all players' levers agree.

const THROW: float = 0.6

@export var device: Node
@export var property: StringName
@export var when_off: Variant
@export var when_on: Variant


func _process(delta: float) -> void:
	rotation.z = move_toward(rotation.z, -THROW if is_on() else THROW, delta * 8.0)


func is_on() -> bool:
	return device.get(property) == when_on


func pull() -> void:
	device.set(property, when_off if is_on() else when_on)
	($Clack as AudioStreamPlayer3D).play()
