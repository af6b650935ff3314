class_name Hut
extends AngleAxis
## Three rooms in one hut. Each has a thing that belongs in another, and a `Home` that lacks one.

signal solved
signal indoors_changed(is_indoors: bool)

const WALL: float = 4.6
## From further away than this, the curtain hides the rooms.
const PORCH: float = 5.4

var _is_indoors: bool = false
var _is_solved: bool = false

@onready var _homes: Array[Node] = find_children("Home", "", true, false)
@onready var _scenery: Array[Node] = find_children("Scenery", "", true, false)


func _process(_delta: float) -> void:
	var eye: Camera3D = get_viewport().get_camera_3d()
	if not eye:
		return
	var distance: float = distance_from_pillar(eye)
	for scenery: Node3D in _scenery:
		scenery.visible = distance < PORCH
	if _is_indoors != (distance < WALL):
		_is_indoors = not _is_indoors
		indoors_changed.emit(_is_indoors)
	# Players who left from different rooms would not see each other outside, so all go back to the
	# first lap there.
	if distance > PORCH and absf(viewer_turns) > 0.5:
		viewer_turns -= roundf(viewer_turns)
	_check_puzzle()


func distance_from_pillar(node: Node3D) -> float:
	return to_local(node.global_position).slide(Vector3.UP).length()


func _check_puzzle() -> void:
	var was_solved: bool = _is_solved
	_is_solved = _homes.all(func(home: Home) -> bool: return home.is_filled)
	if _is_solved and not was_solved:
		solved.emit()
