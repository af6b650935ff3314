extends PixelCase


func weathered(properties, material_properties = {}):
	var material = MoriMaterial.new()
	material.albedo_color = Color.BLACK
	material.weather = MoriWeather.new()
	for name in properties:
		material.weather.set(name, properties[name])
	for name in material_properties:
		material.set(name, material_properties[name])
	return material


func light_evenly():
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color.WHITE


func brightness(image):
	var sum = 0.0
	for y in image.get_height():
		for x in image.get_width():
			sum += blended(image.get_pixel(x, y)).get_luminance()
	return sum


func test_snow_lies_on_upward_faces_and_not_indoors():
	light_evenly()
	add_block(Vector3.ONE, weathered({snow = 1}), Vector3.LEFT)
	add_block(Vector3.ONE, weathered({snow = 1}, {interior = true}), Vector3.RIGHT)
	camera.look_at_from_position(Vector3(0, 2, 3), Vector3.ZERO)
	var image = await picture()
	check_near(color_at(image, Vector3(-1, 0.5, 0)).srgb_to_linear().g, 0.4, 0.03)
	check_color(color_at(image, Vector3(-1, 0, 0.5)), Color.BLACK, "a wall")
	check_color(color_at(image, Vector3(1, 0.5, 0)), Color.BLACK, "indoors")


func test_fog_matches_numerical_integration_from_above_below_and_level():
	var material = weathered(
		{fog_density = 0.05, fog_level = 3, fog_color = Color.WHITE}, {cull_mode = 2}
	)
	var quad = QuadMesh.new()
	quad.size = Vector2.ONE * 8
	var target = add(MeshInstance3D.new(), {mesh = quad, material_override = material}, stage)
	for heights in [[12, -20], [-25, 9], [-9, -9], [-4, -30], [5, 8]]:
		var from = Vector3(0, heights[0], 25)
		var to = Vector3(0, heights[1], 0)
		camera.look_at_from_position(from, to)
		target.look_at_from_position(to, from)
		var depth = 0.0
		for step in 2000:
			var y = lerpf(from.y, to.y, (step + 0.5) / 2000) - 3
			depth += 0.05 * maxf(0, 1 - exp(0.1 * y)) * from.distance_to(to) / 2000
		check_near(
			color_at(await picture(), to).srgb_to_linear().g, 1 - exp(-depth), 0.02, str(heights)
		)


func test_a_bulb_200_m_away_keeps_its_brightness_as_the_camera_drifts():
	add(MoriLights.new(), {spacing = 100, time_scale = 0, position = Vector3.FORWARD * 200}, stage)
	var sums = []
	for step in 10:
		camera.position = Vector3(0.23, 0.17, 0) * step
		sums.append(brightness(await picture()))
	check(sums.min() > 1 and sums.max() / sums.min() < 1.1, str(sums))


func test_ten_thousand_bulbs_are_one_draw_call():
	var curve = Curve3D.new()
	[Vector3(-250, 0, -300), Vector3(250, 0, -300)].map(curve.add_point)
	var lights = add(MoriLights.new(), {spacing = 0.05}, add(Path3D.new(), {curve = curve}, stage))
	check(brightness(await picture()) > 50)
	check_eq(lights.get_bulb_count(), 10000)
	check_eq(
		stage.get_render_info(
			Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME
		),
		1
	)


func test_the_ring_shows_23_and_48():
	var ring = add(MoriCounterRing.new(), {count_players = false}, stage)
	camera.look_at_from_position(Vector3.UP * 1.5, Vector3.ZERO, Vector3.FORWARD)
	for value in [23, 48]:
		ring.value = value
		var image = await picture()
		var read = 0
		for bit in 6:
			read |= int(color_at(image, at_angle(0.25 - bit / 6.0, 0.83)).b > 0.5) << bit
		check_eq(read, value)


func test_the_sign_board_follows_the_building_and_draws_its_lines_over_time():
	add(MoriSignBoard.new(), {position = Vector3(0.35, 0, -0.45), drawing_time = 0.3}, camera)
	for case in [[0, BoxMesh.new()], [20, TorusMesh.new()]]:
		var building = add(MoriBuilding.new(), {position = Vector3.RIGHT * case[0]}, stage)
		add(MeshInstance3D.new(), {mesh = case[1], position = Vector3.BACK * 2}, building)
		building.make_drawing()
	var finished = []
	for x in [0, 20]:
		camera.position.x = x
		var inks = []
		for wait in [0, 5, 14]:
			await frames(wait)
			inks.append(brightness(await next_picture()))
		check(inks[0] + 20 < inks[1] and inks[1] + 20 < inks[2], str(inks))
		finished.append(await picture())
	check(difference(finished[0], finished[1], 0.2) > 0.02)


func test_a_building_with_no_drawing_gets_the_same_one_in_the_background():
	var building = add(MoriBuilding.new(), {}, stage)
	add(MeshInstance3D.new(), {mesh = TorusMesh.new(), position = Vector3.BACK * 2}, building)
	building.make_drawing()
	var at_once = building.drawing.get_image()
	building.drawing = null
	await add(MoriSignBoard.new(), {position = Vector3.UP * 50}, stage).building_changed
	check(difference(building.drawing.get_image(), at_once) > 0.005)
	while building.is_processing_internal():
		await frames(0)
	check_eq(difference(building.drawing.get_image(), at_once), 0.0)


func test_a_captured_photo_has_exact_uvs_and_shows_its_pattern():
	light_evenly()
	var subject = add(
		MeshInstance3D.new(), {mesh = QuadMesh.new(), position = Vector3.FORWARD}, stage
	)
	subject.material_override = unlit(Color.RED)
	subject.rotation.y = 0.7
	add_block(Vector3.ONE * 0.1, unlit(Color.GREEN), Vector3(0, 0.2, -0.6))
	var photo = add(
		MoriMovingPhoto.new(), {camera = camera, subject = subject, resolution = stage.size}, stage
	)
	photo.position = Vector3(50, 0, -0.5 / tan(deg_to_rad(37.5)))
	check(photo.capture())
	var copy = saved_and_loaded(photo)
	var coarse = copy.coarse_uv.get_image()
	var fine = copy.fine_uv.get_image()
	copy.free()
	check(not coarse.has_mipmaps() and not fine.is_compressed())
	for index in 200:
		var pixel = Vector2i(55 + index % 20 * 2, 70 + index / 5)
		var ray = camera.project_ray_normal(Vector2(pixel) + Vector2.ONE / 2)
		var hit = subject.to_local(
			Plane(subject.basis.z, subject.position).intersects_ray(Vector3.ZERO, ray)
		)
		var code = (coarse.get_pixelv(pixel) * 256 + fine.get_pixelv(pixel)) / 257
		check_near(Vector2(code.r, code.g), Vector2(0.5 + hit.x, 0.5 - hit.y), 1.0 / 4096)
		check_eq(coarse.get_pixelv(pixel).b, 0.0)

	photo.pattern = ImageTexture.create_from_image(PhotoFolder.picture(Vector2i(64, 64)))
	photo.scroll = Vector2.ZERO
	var places = [
		subject.to_global(Vector3.LEFT * 0.25),
		subject.to_global(Vector3.RIGHT * 0.25),
		Vector3(0, 0.2, -0.6)
	]
	var pixels = places.map(camera.unproject_position)
	camera.position.x = 50
	var image = await picture()
	for index in 3:
		check_color(image.get_pixelv(pixels[index]), [Color.RED, Color.BLUE, Color.GREEN][index])
	photo.scroll = Vector2(2, 0)
	var first = await picture()
	await frames(5)
	check(difference(first, await picture()) > 0.03, "the pattern stands still")


func test_a_portrait_photo_hangs_upright_from_afar_and_from_near():
	var folder = "user://photos_%d" % OS.get_process_id()
	PhotoFolder.fill(folder)
	for name in ["4 broken.jpg", "5 cut short.png"]:
		DirAccess.remove_absolute(folder.path_join(name))
	var gallery = add(MoriGallery.new(), {folder = folder, load_distance = 0}, stage)
	for distance in [0, 2]:
		gallery.load_distance = distance
		await frames(2)
		while gallery.is_loading():
			await frames()
		var portrait = gallery.get_photos()[1]
		camera.position = portrait.transform.origin + Vector3.BACK
		await frames(30 if distance else 0)
		var image = await picture()
		check_eq(gallery.get_photos()[1].is_sharp, distance > 0)
		check_color(color_at(image, portrait.transform * (Vector3.UP * 0.3)), Color.RED)
		check_color(color_at(image, portrait.transform * (Vector3.DOWN * 0.3)), Color.BLUE)
	PhotoFolder.remove(folder)


func test_the_vignette_darkens_the_edge_of_each_eye_during_a_ride():
	stage.render_target_update_mode = SubViewport.UPDATE_DISABLED
	environment.background_color = Color.WHITE
	var stereo = add(Stereo.new(), {environment = environment, position = Vector3(0, 0, 3)})
	var railway = add(MoriRailway.new(), {speed = 0.3, comfort_vignette = 1})
	[0, 30].map(
		func(z): add(MoriStation.new(), {position = Vector3(0, 0, 9 + z), post_height = 0}, railway)
	)
	railway.call_ball(0)
	await frames(2)
	add(ThrowHand.new(), {}, stereo).grab(railway.get_node("Ball"))
	await frames(10)
	for eye in await stereo.look():
		check_color(eye.image.get_pixel(80, 80), Color.WHITE)
		check_color(eye.image.get_pixel(4, 4), Color.BLACK)


func test_a_shader_of_ones_own_joins_the_weather_and_leaves_it():
	light_evenly()
	var material = ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = """shader_type spatial;
#include "res://addons/shikake/shaders/mori_weather.gdshaderinc"
void fragment() {
	ALBEDO = vec3(0.0);
	weather(ALBEDO, EMISSION, SPECULAR, NORMAL, VERTEX, EYE_OFFSET, INV_VIEW_MATRIX);
}"""
	add_block(Vector3.ONE, material, Vector3.ZERO)
	camera.look_at_from_position(Vector3(0, 2, 3), Vector3.ZERO)
	var weather = MoriWeather.new()
	weather.add_material(material)
	weather.snow = 1
	check_near(color_at(await picture(), Vector3.UP * 0.5).srgb_to_linear().g, 0.4, 0.03)
	weather.remove_material(material)
	check_color(color_at(await picture(), Vector3.UP * 0.5), Color.BLACK)
