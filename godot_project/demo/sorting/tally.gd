extends Label3D
## Shows how many crates of the right fruit have gone into a basket, and chimes for each.

## It counts only that fruit's group. A session shares its count.
@export var sensor: ConveyorSensor

var _shown: int = 0


func _process(_delta: float) -> void:
	if sensor.count > _shown:
		($Chime as AudioStreamPlayer3D).play()
	if sensor.count != _shown:
		_shown = sensor.count
		text = str(_shown)
