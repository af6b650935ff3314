class_name PixelCase
extends TestCase
## A test that draws: `stage` is a small viewport with a world, a camera and a black background.

var stage
var camera
var environment


func before_each():
	stage = add(SubViewport.new(), {size = Vector2i(160, 160), own_world_3d = true})
	stage.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	environment = Environment.new()
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = Color.BLACK
	camera = add(Camera3D.new(), {environment = environment}, stage)


func add_sun(direction, shadows = false):
	var sun = add(DirectionalLight3D.new(), {shadow_enabled = shadows}, stage)
	sun.directional_shadow_max_distance = 40
	sun.basis = Basis.looking_at(direction, Vector3.BACK)
	return sun


func unlit(color):
	var material = StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = color
	return material


func add_block(size, material, at, parent = stage):
	var mesh = BoxMesh.new()
	mesh.size = size
	mesh.material = material
	return add(MeshInstance3D.new(), {mesh = mesh, position = at}, parent)


## The very next frame that is drawn.
func next_picture():
	await RenderingServer.frame_post_draw
	return stage.get_texture().get_image()


func picture():
	await frames(1)
	return await next_picture()


func color_at(image, point):
	return image.get_pixelv(Vector2i(camera.unproject_position(point)))


func color_distance(a, b):
	return maxf(absf(a.r - b.r), maxf(absf(a.g - b.g), absf(a.b - b.b)))


func check_color(actual, expected, what = "", tolerance = 0.06):
	return check(
		color_distance(actual, expected) <= tolerance, "%s %s is not %s" % [what, actual, expected]
	)


## The share of pixels in which two pictures differ.
func difference(a, b, tolerance = 0.03):
	var differing = 0
	for y in a.get_height():
		for x in a.get_width():
			differing += int(color_distance(a.get_pixel(x, y), b.get_pixel(x, y)) > tolerance)
	return float(differing) / (a.get_width() * a.get_height())


## A pixel in the space in which this renderer blends.
func blended(color):
	var is_linear = RenderingServer.get_current_rendering_method() != "gl_compatibility"
	return color.srgb_to_linear() if is_linear else color
