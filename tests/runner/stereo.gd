class_name Stereo
extends XROrigin3D
## Draws the main viewport in stereo while it is in the tree, with a head at its own place.

const SIDE = 160
const SETTINGS = {
	k1 = 0.0, k2 = 0.0, oversample = 1.0, eye_height = 0.0, iod = 6.4, display_width = 12.8
}

var environment
var _headset = XRServer.find_interface("Native mobile")
var _head = XRCamera3D.new()


func _ready():
	for setting in SETTINGS:
		_headset.set(setting, SETTINGS[setting])
	if not _headset.initialize():
		push_error("the stereo interface did not start")
	_head.environment = environment
	add_child(_head)
	get_viewport().use_xr = true


func _exit_tree():
	get_viewport().use_xr = false
	_headset.uninitialize()


## For each eye: its `name`, `image` and `position`, and `ray_at`, the direction through a pixel.
func look():
	for frame in 5:
		await get_tree().process_frame
	# Nothing else gives both layers in every renderer.
	OS.delay_msec(30)
	var screen = DisplayServer.screen_get_image(0)
	return [_eye(0, screen), _eye(1, screen)]


func _eye(index, screen):
	var corner = get_window().position + Vector2i(SIDE * index, 0)
	var pose = _headset.get_transform_for_view(index, global_transform)
	var unproject = _headset.get_projection_for_view(index, 1.0, _head.near, _head.far).inverse()
	var ray_at = func(pixel):
		var point = unproject * Vector4(2 * pixel.x / SIDE - 1, 1 - 2 * pixel.y / SIDE, 0, 1)
		return pose.basis * Vector3(point.x, point.y, point.z).normalized()
	return {
		name = "eye %d" % index,
		image = screen.get_region(Rect2i(corner, Vector2i.ONE * SIDE)),
		position = pose.origin,
		ray_at = ray_at
	}
