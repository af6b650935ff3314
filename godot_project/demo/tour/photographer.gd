class_name Photographer
extends Camera3D
## Saves pictures, and checks that each is within what a standalone headset can draw.

## Shadows count too.
const MOST_DRAW_CALLS: int = 200
const MOST_TRIANGLES: int = 500_000
## For the scene to notice where the camera is.
const SETTLING_FRAMES: int = 4

## How many more frames are drawn at each stop, to be timed.
var timed_frames: int = 0
var _folder: String
var _only: PackedStringArray


func _init(folder: String, only: PackedStringArray) -> void:
	_folder = folder
	_only = only
	fov = 62.0


func _ready() -> void:
	make_current()
	# A software renderer is slow, so only the frames that are saved are drawn.
	_draw_frames(false)


func shoot(title: String, from: Vector3, at: Vector3) -> void:
	look_at_from_position(from, at)
	for frame: int in SETTLING_FRAMES:
		await get_tree().process_frame
	if _only and title not in _only:
		return
	_draw_frames(true)
	for frame: int in 2:
		await RenderingServer.frame_post_draw
	if timed_frames > 0:
		await _time(title)
	_draw_frames(false)
	var path: String = _folder.path_join(title + ".png")
	if get_viewport().get_texture().get_image().save_png(path) == OK:
		print("Saved ", path)
	_check_budget(title)


func _time(title: String) -> void:
	var view: RID = get_viewport().get_viewport_rid()
	RenderingServer.viewport_set_measure_render_time(view, true)
	var on_cpu: Array[float] = []
	var on_gpu: Array[float] = []
	for frame: int in timed_frames:
		await RenderingServer.frame_post_draw
		on_cpu.append(RenderingServer.viewport_get_measured_render_time_cpu(view))
		on_gpu.append(RenderingServer.viewport_get_measured_render_time_gpu(view))
	print("  %s: %.2f ms on the CPU, %.2f on the GPU" % [title, _median(on_cpu), _median(on_gpu)])


static func _median(values: Array[float]) -> float:
	values.sort()
	return values[values.size() >> 1]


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
