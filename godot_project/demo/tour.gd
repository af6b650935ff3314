extends Node
## With `-- --tour=FOLDER` on the command line, visits every system and saves pictures of it.

const OPTION: String = "--tour="

@export var visitor: Visitor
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
	(visitor.get_node("Help") as Label).hide()
	await _wait(6.0)
	await _shoot("mori", Vector3(-17.0, 9.0, 36.0), Vector3(1.0, 4.5, -3.0))
	await _shoot("mori_deck", Vector3(-9.5, 1.6, 2.4), Vector3(8.0, 2.6, -2.0))
	await _shoot("conveyor", Vector3(-16.0, 3.6, 8.5), Vector3(-23.0, 0.0, 2.0))
	var boat: Vector3 = skiff.global_position
	await _shoot("cloud_sea", boat + Vector3(9.0, 6.0, 11.0), boat + Vector3(0.0, 1.0, -2.0))
	await _throw()
	await _circle_pillar()
	get_tree().quit()


func _throw() -> void:
	visitor.global_transform = Transform3D(Basis(), Vector3(1.7, 1.1, -17.5))
	await _wait(0.5)
	visitor.desktop_hand.swing()
	var ball: RigidBody3D = await visitor.desktop_hand.thrown
	print("The ball left the hand at %.1f m/s" % ball.linear_velocity.length())
	await _wait(0.72)
	await _shoot("throwing", Vector3(7.2, 3.0, -18.6), Vector3(1.5, 2.2, -21.6))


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


func _draw_frames(is_on: bool) -> void:
	RenderingServer.render_loop_enabled = is_on
	RenderingServer.viewport_set_active(get_viewport().get_viewport_rid(), is_on)
