extends PixelCase

var sea


func before_each():
	super()
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	sea = add(CloudSea.new(), {time_scale = 0, color = Color.WHITE, wisps = 0}, stage)
	camera.look_at_from_position(Vector3(0, 10, 0), Vector3.ZERO, Vector3.FORWARD)


## A red post shows just its tip if that is above the surface, and nothing if it is below.
func pokes_out(at, clearance):
	var top = Vector3(at.x, sea.get_height(at) + clearance, at.z)
	camera.look_at_from_position(top + Vector3.UP * 0.5, top, Vector3.FORWARD)
	var post = add_block(Vector3(0.02, 1, 0.02), unlit(Color.RED), top + Vector3.DOWN * 0.5)
	var color = color_at(await picture(), top)
	post.free()
	return color.r > 0.9


func check_surface_near(center):
	sea.max_distance = 0.01
	sea.dent_half_life = 1000
	sea.endless = true
	add(CloudDent.new(), {position = center + Vector3(3, -9, 0), radius = 0.6}, stage)
	await frames()
	for offset in [
		Vector3(3, 0, 0), Vector3(4.1, 0, 0.3), Vector3(2.3, 0, 0.9), Vector3(-20, 0, 31)
	]:
		var at = center + offset
		check(await pokes_out(at, 0.02), "the surface is too high at %s" % at)
		check(not await pokes_out(at, -0.02), "the surface is too low at %s" % at)


func test_the_drawn_surface_is_the_queried_one_dents_included():
	sea.time = 77
	sea.transform = Transform3D(Basis(Vector3.UP, 1), Vector3(40, -3, 7))
	await check_surface_near(Vector3.ZERO)


func test_they_agree_on_a_bank():
	var settings = {position = Vector3(1, 0, 2), rotation = Vector3.UP, size = Vector3(30, 3, 20)}
	add(CloudBank.new(), settings, stage)
	await check_surface_near(Vector3.ZERO)


func test_they_agree_ten_kilometres_out_after_ten_hours():
	sea.time = 36000.5
	await check_surface_near(Vector3(7100, 0, -7100))


func test_a_dent_made_far_from_the_camera_is_there_when_visited():
	sea.endless = true
	sea.max_distance = 0.01
	sea.dent_half_life = 1000
	var far = Vector3(500, 0, 0)
	var undented = sea.get_height(far)
	var mover = add(CloudDent.new(), {position = far + Vector3.DOWN * 6}, stage)
	await frames(2)
	mover.free()
	check_near(sea.get_height(far), undented - sea.dent_depth, 0.01)
	check(await pokes_out(far, 0.02) and not await pokes_out(far, -0.02))


func test_opacity_grows_with_depth():
	sea.wave_height = 0
	sea.max_distance = 2
	var slab = add_block(Vector3(4, 0.1, 4), unlit(Color.RED), Vector3.ZERO)
	for case in [[0.5, 1.0], [1.0, 1.0], [1.5, 1.0], [3.0, 1.0], [3.0, 0.5], [0.5, 2.0]]:
		slab.position.y = -case[0] - 0.05
		sea.density = case[1]
		# In the dark the cloud is black, so what is left of the red is what shows through.
		var red = blended(color_at(await picture(), Vector3.ZERO)).r
		check_near(red, 1 - minf(case[0], 2) / 2 * case[1], 0.03)
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	check_near(blended(color_at(await picture(), Vector3.ZERO)).r, 0.5, 0.03)


func test_opacity_follows_each_eyes_own_line_of_sight():
	stage.render_target_update_mode = SubViewport.UPDATE_DISABLED
	sea.reparent(self)
	sea.wave_height = 0
	sea.max_distance = 0.25
	# It slopes from one eye to the other, so that they see different depths.
	var slab = add_block(Vector3(3, 0.001, 3), unlit(Color.RED), Vector3.DOWN * 0.12, self)
	slab.rotation.z = 0.6
	var stereo = add(Stereo.new(), {environment = environment, position = Vector3.UP * 0.7})
	stereo.rotation.x = -PI / 2
	var seen = []
	await stereo.look()
	var eyes = await stereo.look()
	for eye in eyes:
		for pixel in [Vector2i(80, 80), Vector2i(73, 40), Vector2i(86, 130)]:
			var ray = eye.ray_at.call(Vector2(pixel) + Vector2.ONE / 2)
			var entry = Plane.PLANE_XZ.intersects_ray(eye.position, ray)
			var hit = Plane(slab.basis.y, slab.position).intersects_ray(eye.position, ray)
			seen.append(blended(eye.image.get_pixelv(pixel)).r)
			check_near(seen[-1], maxf(1 - entry.distance_to(hit) / 0.25, 0), 0.03, eye.name)
	check(absf(seen[0] - seen[3]) > 0.08, "both eyes see the same")


func test_the_rim_glows_where_the_surface_is_seen_edge_on():
	sea.wave_height = 0
	sea.puffiness = 0
	sea.endless = true
	add_sun(Vector3(0, -0.2, 1)).light_energy = 0.3
	camera.look_at_from_position(Vector3.UP * 2, Vector3(0, 0, -3))
	var gains = []
	var lit = await picture()
	sea.rim = 0
	var plain = await picture()
	for point in [Vector3(0, 0, -30), Vector3(0, 0, -0.8)]:
		gains.append(color_at(lit, point).g - color_at(plain, point).g)
	check(gains[0] > 0.05 and gains[1] < 0.01, str(gains))


func test_under_the_surface_is_fog():
	sea.wave_height = 0
	sea.max_distance = 2
	environment.background_color = Color.RED
	add_block(Vector3(0.3, 0.3, 0.001), unlit(Color.GREEN), Vector3(0, -5, -1.05))
	camera.look_at_from_position(Vector3.DOWN * 5, Vector3(0, -5, -1))
	var image = await picture()
	check_near(blended(image.get_pixel(80, 80)).g, 0.5, 0.04, "a metre away")
	check_color(image.get_pixel(10, 10), Color.BLACK, "the sky, through deep cloud")
	camera.look_at_from_position(Vector3.DOWN * 0.55, Vector3.UP, Vector3.BACK)
	check_near(
		blended((await picture()).get_pixel(80, 80)).r, 0.75, 0.04, "the sky, from near the top"
	)
	add_sun(Vector3.DOWN)
	camera.look_at_from_position(Vector3.DOWN, Vector3.DOWN * 2, Vector3.BACK)
	check((await picture()).get_pixel(10, 10).g > 0.6, "the fog is not lit")


func test_no_gap_opens_as_the_head_goes_under():
	sea.endless = true
	environment.background_color = Color.RED
	for height in [0.2, 0.06, 0.03, 0.0, -0.03, -0.2]:
		var eye = Vector3(3, sea.get_height(Vector3(3, 0, 3)) + height, 3)
		camera.look_at_from_position(eye, eye - sea.get_normal(eye), Vector3.BACK)
		check_eq(difference(await picture(), black(), 0.2), 0.0, "at %s m" % height)


func test_from_beneath_its_underside_the_sea_is_a_ceiling():
	environment.background_color = Color.RED
	add_block(Vector3.ONE, unlit(Color.GREEN), Vector3.DOWN * 30)
	camera.look_at_from_position(Vector3.DOWN * 40, Vector3.ZERO, Vector3.BACK)
	var image = await picture()
	check_color(image.get_pixel(80, 80), Color.GREEN)
	check_color(image.get_pixel(40, 40), Color.BLACK)


func test_two_seas_keep_their_own_colours_and_dents():
	var other = add(CloudSea.new(), {color = Color.RED, position = Vector3.RIGHT * 4}, stage)
	sea.position = Vector3.LEFT * 4
	for each in [sea, other]:
		each.size = Vector2(7, 7)
		each.wave_height = 0
		each.max_distance = 0.01
	add_sun(Vector3.DOWN)
	add(CloudDent.new(), {position = sea.position, radius = 0.8}, stage)
	add_block(Vector3(12, 0.1, 0.5), unlit(Color.BLUE), Vector3.DOWN)
	var image = await picture()
	check_color(color_at(image, sea.position + Vector3.DOWN), Color.BLUE, "in the dent")
	check(color_at(image, sea.position + Vector3.BACK * 2).g > 0.4, "the white sea")
	var red = color_at(image, other.position + Vector3.DOWN)
	check(red.r > 0.4 and red.g < 0.05 and red.b < 0.05, "the red sea")


func black():
	return Image.create_empty(160, 160, false, Image.FORMAT_RGB8)


func test_a_shadow_falls_on_the_sea():
	sea.wave_height = 0
	sea.puffiness = 0
	add_sun(Vector3(1, -1, 0), true)
	add_block(Vector3(3, 0.1, 3), unlit(Color.RED), Vector3(-4, 4, 0))
	var image = await picture()
	var lit = color_at(image, Vector3(0, 0, 4)).g
	check(lit > 0.5, "no light")
	check(color_at(image, Vector3.ZERO).g < lit * 0.8, "no shadow")


func test_a_flat_sea_does_not_stripe_itself():
	sea.wave_height = 0
	add_sun(Vector3(1, -0.25, 0), true)
	var shadowed = await picture()
	sea.cast_shadow = false
	check_eq(difference(shadowed, await picture()), 0.0)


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
	camera.fov = 40
	for index in 12:
		var eye = Vector3(3.3 * index, 4.5 + index * index * 0.3, 1.7 - 2.9 * index)
		camera.look_at_from_position(eye, eye + at_angle(index * 0.29, 1, -0.45))
		# Without frayed crests, whatever shows is a crack.
		sea.softness = 0
		check_eq(difference(await picture(), black()), 0.0, "from %s" % eye)
		sea.softness = 1
		check_near(difference(await picture(), black(), 0.25), 0.0, 0.0005, "between puffs")


func test_no_level_is_drawn_twice():
	sea.wave_height = 0
	sea.density = 0.5
	environment.background_color = Color.RED
	for corner in [Vector2(0.1, 0.1), Vector2(0.6, 0.1), Vector2(0.1, 1.6), Vector2(1.6, 1.6)]:
		camera.position = Vector3(corner.x, 24, corner.y)
		var image = await picture()
		var even = black()
		even.fill(image.get_pixel(80, 80))
		check_eq(difference(image, even), 0.0)
