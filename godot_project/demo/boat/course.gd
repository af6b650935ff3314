class_name Course
extends Node3D
## The buoys to sail round. They go out again once all are lit and the boat is home.

signal finished

@export var boat: Boat
@export var sea: CloudSea

var is_finished: bool = false


func _process(_delta: float) -> void:
	# A ConveyorSink with no group frees any body, and so could take the boat.
	if not is_instance_valid(boat):
		return
	var are_all_lit: bool = true
	for buoy: Buoy in get_children():
		if is_finished and boat.is_moored():
			buoy.is_lit = false
		buoy.watch(boat, sea)
		are_all_lit = are_all_lit and buoy.is_lit
	if are_all_lit and not is_finished:
		finished.emit()
	is_finished = are_all_lit
