extends PixelCase

var sea


func before_each():
	super()
	sea = add(CloudSea.new(), {time_scale = 0, color = Color.WHITE}, stage)
	camera.look_at_from_position(Vector3(0, 10, 0), Vector3.ZERO, Vector3.FORWARD)


## A red post shows just its tip if that is above the surface, and nothing if it is below.
func pokes_out(at, clearance):
	var top = Vector3(at.x, sea.get_height(at) + clearance, at.z)
	camera.look_at_from_position(top + Vector3.UP * 0.5, top, Vector3.FORWARD)
	var post = add_block(Vector3(0.02, 1, 0.02), unlit(Color.RED), top + Vector3.DOWN * 0.5)
	var color = color_at(await picture(), top)
	post.free()
	return color.r > 0.9


func test_the_drawn_surface_is_the_queried_one_dents_included():
	sea.time = 77
	sea.max_distance = 0.01
	sea.dent_half_life = 1000
	sea.transform = Transform3D(Basis(Vector3.UP, 1), Vector3(40, -3, 7))
	add(CloudDent.new(), {position = Vector3(3, -9, 0)}, stage)
	await frames()
	for at in [Vector3(3, 0, 0), Vector3(5, 0, 0.3), Vector3(-20, 0, 31)]:
		check(await pokes_out(at, 0.02), "the surface is too high at %s" % at)
		check(not await pokes_out(at, -0.02), "the surface is too low at %s" % at)


func test_opacity_grows_with_depth():
	sea.wave_height = 0
	sea.max_distance = 2
	var slab = add_block(Vector3(4, 0.1, 4), unlit(Color.RED), Vector3.ZERO)
	for depth in [0.5, 1.0, 1.5, 3.0]:
		slab.position.y = -depth - 0.05
		# In the dark the cloud is black, so what is left of the red is what shows through.
		var color = color_at(await picture(), Vector3.ZERO)
		var is_linear = RenderingServer.get_current_rendering_method() != "gl_compatibility"
		check_near((color.srgb_to_linear() if is_linear else color).r, maxf(1 - depth / 2, 0), 0.03)


func test_a_shadow_falls_on_the_sea():
	sea.wave_height = 1
	add_sun(Vector3(1, -1, 0), true)
	add_block(Vector3(3, 0.1, 3), unlit(Color.RED), Vector3(-4, 4, 0))
	var image = await picture()
	check(color_at(image, Vector3.ZERO).g < 0.2, "no shadow")
	check(color_at(image, Vector3(0, 0, 4)).g > 0.5, "no light")


func test_the_sea_casts_a_shadow():
	sea.density = 0
	sea.size = Vector2(5, 5)
	add_sun(Vector3.DOWN, true)
	add_block(Vector3(30, 0.1, 30), StandardMaterial3D.new(), Vector3.DOWN * 6)
	var image = await picture()
	check(color_at(image, Vector3(0, -6, 0)).g < 0.2, "no shadow")
	check(color_at(image, Vector3(7, -6, 0)).g > 0.5, "no light")


func test_no_sky_shows_through_the_levels_of_detail():
	sea.endless = true
	environment.background_color = Color.RED
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	camera.look_at_from_position(Vector3(3.3, 6, 1.7), Vector3(9, 0, 7))
	camera.fov = 60
	check_near(
		difference(await picture(), Image.create_empty(160, 160, false, Image.FORMAT_RGB8)),
		0.0,
		0.0
	)
