class_name Course
extends Node3D
## The buoys to sail round. They go out again once all are lit and the boat is home. The host
## decides which are lit, so that a guest who comes late sees the same ones.

signal finished

@export var boat: Boat
@export var sea: CloudSea

var is_finished: bool = false

@onready var _buoys: Array[Node] = get_children()


func _ready() -> void:
	multiplayer.peer_connected.connect(_on_peer_connected)


func _process(_delta: float) -> void:
	for buoy: Buoy in _buoys:
		buoy.global_position.y = sea.get_height(buoy.global_position)
	# A ConveyorSink with no group frees any body, and so could take the boat.
	if multiplayer.is_server() and is_instance_valid(boat):
		_watch_boat()


func _watch_boat() -> void:
	if is_finished and boat.is_moored():
		_show_lit.rpc(PackedInt32Array())
	for buoy: Buoy in _buoys:
		if not buoy.is_lit and buoy.is_passed_by(boat):
			_show_lit.rpc(_lit_buoys() + PackedInt32Array([buoy.get_index()]))
			_celebrate.rpc(buoy.get_index())


func _lit_buoys() -> PackedInt32Array:
	var indices: PackedInt32Array = []
	for buoy: Buoy in _buoys:
		if buoy.is_lit:
			indices.append(buoy.get_index())
	return indices


func _on_peer_connected(peer: int) -> void:
	if multiplayer.is_server():
		_show_lit.rpc_id(peer, _lit_buoys())


@rpc("call_local", "reliable")
func _show_lit(indices: PackedInt32Array) -> void:
	for buoy: Buoy in _buoys:
		buoy.is_lit = buoy.get_index() in indices
	is_finished = indices.size() == _buoys.size()


@rpc("call_local", "reliable")
func _celebrate(index: int) -> void:
	(_buoys[index] as Buoy).ring()
	if is_finished:
		finished.emit()
