extends Node
## Saves where everything in the group `saved` is, and which turn everything is on.

const FILE: String = "user://escape_room.cfg"

## Outlives the scene, which is started afresh for a saved game.
static var _is_resuming: bool = false

@export var axes: Array[AngleAxis] = []


func _ready() -> void:
	if _is_resuming:
		_is_resuming = false
		_restore.call_deferred()


func save() -> void:
	var saved: ConfigFile = ConfigFile.new()
	for node: Node3D in get_tree().get_nodes_in_group("saved"):
		saved.set_value("places", node.name, node.global_transform)
	for axis: AngleAxis in axes:
		saved.set_value("turns", axis.name, axis.save_turns())
	var error: Error = saved.save(FILE)
	if error:
		push_error("%s cannot be written: %s" % [FILE, error_string(error)])


func resume() -> void:
	if FileAccess.file_exists(FILE):
		_is_resuming = true
		get_tree().reload_current_scene()


func _restore() -> void:
	var saved: ConfigFile = ConfigFile.new()
	if saved.load(FILE):
		return
	# Places come first, since a turn is only a number of laps.
	for node: Node3D in get_tree().get_nodes_in_group("saved"):
		node.global_transform = saved.get_value("places", node.name, node.global_transform)
	for axis: AngleAxis in axes:
		var turns: Dictionary = saved.get_value("turns", axis.name, {})
		axis.restore_turns(turns)
