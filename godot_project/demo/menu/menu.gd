class_name Menu
extends Node3D
## Shows the settings: over the window on Esc, or in a headset on a panel, on the left hand's X.
## The right hand points at the panel, and its trigger clicks.

const DISTANCE: float = 1.1

@export var player: ShikakePlayer
@export var climate: Climate
@export var session: ShikakeSession

var is_open: bool = false
var _was_trigger_down: bool = false
var _aim: XRController3D = XRController3D.new()

@onready var settings: Settings = $Overlay/Center/Settings
@onready var _overlay: CanvasLayer = $Overlay
@onready var _screen: SubViewport = $Screen
@onready var _panel: Sprite3D = $Panel
@onready var _beam: Node3D = $Beam


func _ready() -> void:
	settings.serve(player, climate, session)
	settings.set_process(false)
	_panel.texture = _screen.get_texture()
	# The player's own controllers have the grip's pose, which does not point where a finger would.
	_aim.tracker = &"right_hand"
	_aim.pose = &"aim"
	player.get_node("Origin").add_child(_aim)
	(player.get_node("Origin/Left") as XRController3D).button_pressed.connect(_on_left_button)


func _input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_cancel"):
		set_open(not is_open, player.is_in_headset())


func _process(_delta: float) -> void:
	if _panel.visible:
		_point(_aim.global_transform, _aim.get_float("trigger") > 0.6)


func set_open(opens: bool, on_panel: bool) -> void:
	is_open = opens
	settings.set_process(is_open)
	settings.reparent($Screen/Center if on_panel else $Overlay/Center, false)
	_overlay.visible = is_open and not on_panel
	_panel.visible = is_open and on_panel
	_beam.visible = _panel.visible
	_screen.render_target_update_mode = (
		SubViewport.UPDATE_ALWAYS if _panel.visible else SubViewport.UPDATE_DISABLED
	)
	# This node is below the player, so that the panel goes with them, on the boat too.
	var head: Node3D = player.get_head()
	var heading: Basis = Basis(Vector3.UP, head.global_rotation.y)
	var place: Vector3 = head.global_position + heading * Vector3(0.0, -0.15, -DISTANCE)
	_panel.global_transform = Transform3D(heading, place)


## Turns a ray along `aim`'s -Z into the mouse events that the settings understand.
func _point(aim: Transform3D, is_trigger_down: bool) -> void:
	var ray: Transform3D = _panel.global_transform.affine_inverse() * aim
	var reach: float = ray.origin.z / ray.basis.z.z if ray.basis.z.z > 0.05 else 0.0
	var hit: Vector3 = ray.origin - ray.basis.z * reach
	var pixel: Vector2 = Vector2(hit.x, -hit.y) / _panel.pixel_size + _screen.size / 2.0
	if reach <= 0.0:
		pixel = -Vector2.ONE
	_beam.global_transform = aim.scaled_local(Vector3(1.0, 1.0, clampf(reach, 0.3, 3.0)))
	var motion: InputEventMouseMotion = InputEventMouseMotion.new()
	motion.position = pixel
	_screen.push_input(motion)
	if is_trigger_down != _was_trigger_down:
		_was_trigger_down = is_trigger_down
		var click: InputEventMouseButton = InputEventMouseButton.new()
		click.button_index = MOUSE_BUTTON_LEFT
		click.pressed = is_trigger_down
		click.position = pixel
		_screen.push_input(click)


func _on_left_button(button: String) -> void:
	if button == "ax_button":
		set_open(not is_open, true)
