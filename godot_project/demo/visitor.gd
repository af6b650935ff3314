class_name Visitor
extends CharacterBody3D
## Walks through the demo: with the thumbsticks in a headset, and otherwise with keys and mouse.

const WALKING_SPEED: float = 4.0
const JUMP_SPEED: float = 4.0
const RADIANS_PER_PIXEL: float = 0.003
const SNAP_TURN: float = TAU / 12.0
## Whoever falls this far below the start is put back there.
const LONGEST_FALL: float = 9.0

var _is_stick_turned: bool = false

@onready var desktop_hand: ThrowingHand = $Origin/Head/DesktopHand
@onready var _head: XRCamera3D = $Origin/Head
@onready var _left: XRController3D = $Origin/Left
@onready var _right: XRController3D = $Origin/Right
@onready var _shape: CollisionShape3D = $Shape
@onready var _help: Label = $Help
@onready var _start: Transform3D = global_transform


func _ready() -> void:
	var openxr: XRInterface = XRServer.find_interface("OpenXR")
	if openxr and openxr.is_initialized():
		get_viewport().use_xr = true
		DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
		_help.hide()


func _unhandled_input(event: InputEvent) -> void:
	var is_captured: bool = Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	var motion: InputEventMouseMotion = event as InputEventMouseMotion
	var click: InputEventMouseButton = event as InputEventMouseButton
	if motion and is_captured:
		rotate_y(-motion.screen_relative.x * RADIANS_PER_PIXEL)
		var pitch: float = _head.rotation.x - motion.screen_relative.y * RADIANS_PER_PIXEL
		_head.rotation.x = clampf(pitch, -1.5, 1.5)
	elif click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		if is_captured:
			desktop_hand.swing()
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed("ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _physics_process(delta: float) -> void:
	_snap_turn(_right.get_vector2("primary").x)
	var head: Vector3 = to_local(_head.global_position)
	_shape.position = Vector3(head.x, _shape.position.y, head.z)

	var keys: Vector2 = Vector2(_axis(KEY_A, KEY_D), _axis(KEY_S, KEY_W))
	var wish: Vector2 = (keys + _left.get_vector2("primary")).limit_length() * WALKING_SPEED
	var walk: Vector3 = Vector3(wish.x, 0.0, -wish.y).rotated(Vector3.UP, _head.global_rotation.y)
	velocity = Vector3(walk.x, velocity.y, walk.z) + get_gravity() * delta
	if is_on_floor() and Input.is_physical_key_pressed(KEY_SPACE):
		velocity.y = JUMP_SPEED
	move_and_slide()
	if global_position.y < _start.origin.y - LONGEST_FALL:
		global_transform = _start
		velocity = Vector3.ZERO


func _axis(negative: Key, positive: Key) -> float:
	return (
		float(Input.is_physical_key_pressed(positive))
		- float(Input.is_physical_key_pressed(negative))
	)


func _snap_turn(stick: float) -> void:
	if absf(stick) > 0.7 and not _is_stick_turned:
		var pivot: Vector3 = _head.global_position
		rotate_y(-signf(stick) * SNAP_TURN)
		global_position += pivot - _head.global_position
	_is_stick_turned = absf(stick) > (0.3 if _is_stick_turned else 0.7)
