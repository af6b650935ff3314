extends PixelCase

var sea


func before_each():
	super()
	sea = add(CloudSea.new(), {time_scale = 0, endless = true}, stage)


func darken():
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	environment.background_color = Color.RED


func brightnesses(image):
	var values = []
	for y in range(80, 160, 2):
		values.append_array(range(0, 160, 2).map(func(x): return image.get_pixel(x, y).g))
	return values


func mean(values):
	return values.reduce(func(sum, value): return sum + value) / values.size()


## A sun without shadows is drawn alike by all three renderers.
func test_a_shadowing_sun_burns_nothing_out_under_any_tone_mapper():
	environment.background_mode = Environment.BG_SKY
	environment.sky = Sky.new()
	environment.sky.sky_material = ProceduralSkyMaterial.new()
	environment.sky.radiance_size = Sky.RADIANCE_SIZE_32
	camera.look_at_from_position(Vector3(0, 8, 20), Vector3.ZERO)
	var sun = add_sun(Vector3(-0.35, -0.8, -0.5))
	for mapper in 6:
		environment.tonemap_mode = mapper % 5
		environment.adjustment_enabled = mapper == 5
		sun.shadow_enabled = false
		var plain = brightnesses(await picture())
		sun.shadow_enabled = true
		var shadowed = brightnesses(await picture())
		var burnt = shadowed.filter(func(value): return value > 0.98)
		check(burnt.size() < 0.05 * shadowed.size(), "mapper %d burns %d" % [mapper, burnt.size()])
		check_near(mean(shadowed), mean(plain), 0.035, "mapper %d" % mapper)


func test_a_lamp_lights_the_cloud_near_it():
	darken()
	sea.wave_height = 0
	camera.look_at_from_position(Vector3.UP * 10, Vector3.ZERO, Vector3.FORWARD)
	add(OmniLight3D.new(), {position = Vector3.UP, light_color = Color.GREEN}, stage)
	var image = await picture()
	check(color_at(image, Vector3.ZERO).g > 0.4)
	check_color(color_at(image, Vector3.RIGHT * 6), Color.BLACK)


func test_the_shade_has_its_own_colour():
	darken()
	sea.shade_color = Color.BLUE
	camera.look_at_from_position(Vector3.UP * 10, Vector3.ZERO, Vector3.FORWARD)
	add_sun(Vector3.UP)
	var color = (await picture()).get_pixel(80, 80)
	check(color.b > color.g + 0.2, str(color))


## How many rows it takes to get from the red sky to the black cloud, in the median column.
func outline_width(image):
	var widths = []
	for x in range(60, 100):
		var reds = range(160).map(func(y): return blended(image.get_pixel(x, y)).r)
		widths.append(reds.filter(func(red): return red > 0.1 and red < 0.9).size())
	widths.sort()
	return widths[20]


func test_a_crest_has_no_hard_outline():
	darken()
	sea.wave_height = 0
	sea.wisps = 0
	add(CloudBank.new(), {size = Vector3(24, 4, 12)}, stage)
	camera.fov = 30
	camera.look_at_from_position(Vector3(0, 3, 7), Vector3.UP * 4)
	var soft = outline_width(await picture())
	sea.softness = 0
	var hard = outline_width(await picture())
	check(soft >= 6 and hard < soft / 2, "%d rows, and %d without softness" % [soft, hard])


func test_wisps_curl_behind_a_hand_and_do_not_turn_with_the_head():
	darken()
	sea.wave_height = 0
	sea.size = Vector2(3, 3)
	camera.look_at_from_position(Vector3(0, 0.05, 1.2), Vector3(0, 0.05, 0))
	sea.softness = 0
	var calm = await picture()
	var settings = {radius = 0.12, strength = 0.0, position = Vector3.LEFT * 0.6}
	var hand = add(CloudDent.new(), settings, stage)
	for frame in 20:
		hand.position.x += 0.06
		await frames()
	sea.process_mode = Node.PROCESS_MODE_DISABLED
	var stirred = await picture()
	check(difference(calm, stirred) > 0.01, "there are no wisps")
	camera.rotate_object_local(Vector3.BACK, PI / 2)
	var rolled = await picture()
	rolled.rotate_90(COUNTERCLOCKWISE)
	check_near(difference(stirred, rolled, 0.08), 0.0, 0.01)


func test_going_under_is_gradual():
	darken()
	sea.wave_height = 0
	sea.wisps = 0
	var skies = []
	for step in 13:
		camera.position.y = 0.5 - 0.1 * step
		skies.append(blended((await picture()).get_pixel(80, 60)).r)
	check(skies[0] > 0.98 and skies[-1] < 0.1, str(skies))
	check(range(12).all(func(step): return skies[step] - skies[step + 1] < 0.25), str(skies))


func test_a_mound_is_drawn_where_it_has_points():
	darken()
	sea.free()
	var settings = {size = Vector2(12, 12), thickness = 6, wave_height = 1, wisps = 0, softness = 0}
	sea = add(CloudSea.new(), settings, stage)
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.size = 16
	for eye in [Vector3(0, -3, 12), Vector3(0.1, -12, 0)]:
		camera.look_at_from_position(eye, Vector3.DOWN * 3)
		var image = await picture()
		var wrong = 0
		for pixel in 400:
			var at = Vector2(pixel % 20, pixel / 20) * 8
			var way = range(60).map(func(step): return camera.project_position(at, 2 + step * 0.3))
			wrong += int(way.any(sea.has_point) != (image.get_pixelv(at).r < 0.5))
		check(wrong < 14, "%d of 400 pixels are wrong from %s" % [wrong, eye])


func test_a_hole_shows_no_sky():
	darken()
	sea.wave_height = 0
	var hole = add(CloudHole.new(), {rotation = Vector3(0.2, 0.5, 0)}, stage)
	for shape in 3:
		hole.shape = shape
		for eye in [Vector3(0.5, 3, 1), Vector3(0.2, -0.7, 0.3)]:
			camera.look_at_from_position(eye, Vector3.DOWN * 2)
			var black = Image.create_empty(160, 160, false, Image.FORMAT_RGB8)
			check_near(difference(await picture(), black, 0.25), 0.0, 0.002, str(shape, eye))


func test_the_wind_carries_the_puffs():
	add_sun(Vector3(1, -1, 0))
	sea.wave_height = 0
	sea.wind = Vector2(2, 0)
	camera.look_at_from_position(Vector3.UP * 40, Vector3.ZERO, Vector3.FORWARD)
	camera.fov = 30
	var before = await picture()
	sea.time = 1
	var moved = difference(before, await picture())
	camera.position.x += 2
	check(difference(before, await picture()) < moved / 3)
