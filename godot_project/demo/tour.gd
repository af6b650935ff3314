extends Node
## With `-- --tour=FOLDER` on the command line, visits every system and saves pictures of it.

const OPTION: String = "--tour="
## What a standalone headset can draw, shadows included.
const MOST_DRAW_CALLS: int = 200
const MOST_TRIANGLES: int = 500_000

@export var visitor: ShikakePlayer
@export var axis: AngleAxis
@export var skiff: Node3D

var _folder: String
var _camera: Camera3D


func _ready() -> void:
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with(OPTION):
			_folder = argument.trim_prefix(OPTION)
			_play.call_deferred()


func _play() -> void:
	# A software renderer is slow, so only the frames that are saved are drawn.
	_draw_frames(false)
	_camera = Camera3D.new()
	_camera.fov = 60.0
	add_child(_camera)
	_camera.make_current()
	for label: Label in get_parent().find_children("*", "Label"):
		label.hide()
	await _wait(6.0)
	await _shoot("mori", Vector3(-14.5, 5.5, 30.0), Vector3(-0.5, 4.8, -3.0))
	await _shoot("mori_deck", Vector3(-12.5, 1.1, 1.1), Vector3(8.0, 3.2, -1.0))
	await _shoot("mori_house", Vector3(-13.6, 4.2, -12.2), Vector3(-20.0, 4.0, -17.5))
	_camera.position = Vector3(2.0, 1.6, 12.0)
	await _wait(3.0)
	await _shoot("furnishings", Vector3(1.9, 1.7, 9.9), Vector3(0.3, 1.2, 3.0))
	await _shoot("railway", Vector3(-24.3, 1.3, 10.2), Vector3(-15.0, 1.6, 14.0))
	await _shoot("conveyor", Vector3(-16.0, 3.6, 8.5), Vector3(-23.0, 0.0, 2.0))
	var boat: Vector3 = skiff.global_position
	await _shoot("cloud_sea", boat + Vector3(-7.0, 8.0, 12.0), boat + Vector3(-2.0, 2.0, -4.0))
	await _throw()
	await _circle_pillar()
	get_tree().quit()


## A hand with no controller takes the ball from its stand, and acts out an overhand throw.
func _throw() -> void:
	var hand: ThrowHand = visitor.get_hands()[0]
	var stand: Node3D = get_parent().get_node("ThrowingRange/Review/BallStand")
	var shoulder: Vector3 = stand.global_position + Vector3(-0.5, 0.2, 0.0)
	hand.global_position = stand.global_position
	hand.grab(stand.get_child(-1) as Node3D)
	var time: float = -0.8
	while hand.get_held():
		var angle: float = 0.6 - 1.2 * tanh(time / 0.1)
		var swung: Vector3 = shoulder + Vector3(0.0, cos(angle), sin(angle)) * 0.6
		hand.global_position = stand.global_position.lerp(swung, smoothstep(-0.8, -0.4, time))
		hand.grip = 1.0 - clampf(time / 0.06, 0.0, 1.0)
		await get_tree().process_frame
		time += get_process_delta_time()
	await _wait(0.45)
	await _shoot("throwing", shoulder + Vector3(2.6, 0.7, 0.2), shoulder + Vector3(-0.7, 0.4, -3.6))


## Three laps, which lead through three rooms and back to the first.
func _circle_pillar() -> void:
	_camera.fov = 75.0
	var stops: Dictionary[int, String] = {
		2: "turn_space",
		20: "turn_space_1",
		60: "turn_space_2",
		100: "turn_space_3",
		140: "turn_space_1_again"
	}
	for step: int in range(2, 141):
		var outward: Vector3 = Vector3.RIGHT.rotated(Vector3.UP, TAU * step / 40.0)
		_camera.global_position = axis.to_global(outward * 3.3 + Vector3.UP * 1.6)
		if step == 2:
			axis.viewer_turns = 0.05
		await get_tree().process_frame
		if step in stops:
			await _shoot(stops[step], _camera.global_position, axis.to_global(Vector3.UP * 1.25))


func _wait(seconds: float) -> void:
	await get_tree().create_timer(seconds).timeout


func _shoot(title: String, from: Vector3, at: Vector3) -> void:
	_camera.look_at_from_position(from, at)
	await get_tree().process_frame
	_draw_frames(true)
	for frame: int in 2:
		await RenderingServer.frame_post_draw
	_draw_frames(false)
	var path: String = _folder.path_join(title + ".png")
	if get_viewport().get_texture().get_image().save_png(path) == OK:
		print("Saved ", path)
	_check_budget(title)


func _check_budget(title: String) -> void:
	var calls: int = 0
	var triangles: int = 0
	for kind: Viewport.RenderInfoType in [
		Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_TYPE_SHADOW
	]:
		calls += get_viewport().get_render_info(kind, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME)
		triangles += get_viewport().get_render_info(kind, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME)
	print("  %s: %d draw calls, %d triangles" % [title, calls, triangles])
	var is_over: bool = calls > MOST_DRAW_CALLS or triangles > MOST_TRIANGLES
	if is_over and RenderingServer.get_current_rendering_method() == "mobile":
		push_error("%s is over the budget of a standalone headset" % title)


func _draw_frames(is_on: bool) -> void:
	RenderingServer.render_loop_enabled = is_on
	RenderingServer.viewport_set_active(get_viewport().get_viewport_rid(), is_on)
