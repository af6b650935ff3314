extends PixelCase
## Each room has its own sky, fog and ambient light, the same from either side of the doorway.

var axis
var rooms


func before_each():
	super()
	camera.environment = null
	camera.fov = 90
	stage.size = Vector2i(160, 120)
	add(WorldEnvironment.new(), {environment = environment}, stage)
	axis = add(AngleAxis.new(), {period = 3}, stage)
	rooms = range(3).map(func(turn): return add(AngleGroup.new(), {turn = turn}, axis))
	for room in rooms:
		add_block(Vector3(40, 0.1, 40), StandardMaterial3D.new(), Vector3.DOWN, room)
		for z in [-3, 3]:
			add(
				MeshInstance3D.new(),
				{mesh = SphereMesh.new(), position = Vector3(7, 0.5, z), scale = Vector3.ONE * 3},
				room
			)


func environment_of(settings):
	var made = Environment.new()
	for name in settings:
		check(name in made, name)
		made.set(name, settings[name])
	return made


func sky_of(top, horizon):
	var sky = Sky.new()
	sky.sky_material = ProceduralSkyMaterial.new()
	sky.sky_material.sky_top_color = top
	sky.sky_material.sky_horizon_color = horizon
	return sky


## Looks out along the doorway, with the later room on the left.
func look_from(turns):
	camera.look_at_from_position(at_angle(turns, 2), at_angle(turns, 2) + Vector3.RIGHT)
	axis.viewer_turns = turns
	await frames(3)
	return await picture()


func side(image, is_left):
	return image.get_region(Rect2i(0 if is_left else 82, 0, 78, 120))


func check_doorway(what, tolerance = 0.03, share = 0.01):
	var before = await look_from(0.9999)
	var after = await look_from(1.0001)
	var mirrored = side(before, true)
	mirrored.flip_x()
	check(difference(mirrored, side(before, false)) > 0.5, what + ": the rooms look alike")
	for is_left in [true, false]:
		var changed = difference(side(before, is_left), side(after, is_left), tolerance)
		check_near(changed, 0.0, share, "%s, on the %s:" % [what, "left" if is_left else "right"])


func test_colours_fog_and_ambient_light():
	var plain = {background_mode = Environment.BG_COLOR, fog_enabled = true}
	rooms[0].environment = environment_of(
		plain.merged(
			{
				background_color = Color.CORAL,
				fog_light_color = Color.RED,
				fog_density = 0.08,
				fog_sky_affect = 0.3
			}
		)
	)
	var misty = {
		background_color = Color.NAVY_BLUE,
		ambient_light_source = Environment.AMBIENT_SOURCE_COLOR,
		ambient_light_color = Color.DARK_GREEN,
		ambient_light_energy = 1.5,
		fog_mode = Environment.FOG_MODE_DEPTH,
		fog_density = 0.9,
		fog_depth_begin = 2.0,
		fog_depth_end = 20.0,
		fog_height = -0.5,
		fog_height_density = 0.4,
		fog_sky_affect = 0.0
	}
	add(WorldEnvironment.new(), {environment = environment_of(plain.merged(misty))}, rooms[1])
	await check_doorway("fog")
	add_sun(Vector3(-1, -0.2, 0))
	rooms[0].environment.fog_sun_scatter = 0.2
	rooms[0].environment.fog_sky_affect = 0.0
	await check_doorway("scatter")


func test_skies_and_their_light():
	var lit = {background_mode = Environment.BG_SKY, tonemap_mode = Environment.TONE_MAPPER_FILMIC}
	rooms[0].environment = environment_of(lit.merged({sky = sky_of(Color.BLUE, Color.WHITE)}))
	var dusk = {sky = sky_of(Color.DARK_RED, Color.ORANGE), background_energy_multiplier = 0.8}
	rooms[1].environment = environment_of(lit.merged(dusk))
	add_sun(Vector3(-1, -0.4, 0.6)).light_energy = 0.3
	# The engine blurs a sky for its light in another way than the twins do.
	await check_doorway("skies", 0.09, 0.03)
	rooms[1].environment.sky.sky_material.sky_top_color = Color.DARK_GREEN
	rooms[1].environment.sky_rotation = Vector3(0.5, 0, 0.2)
	await frames(45)
	await check_doorway("edited", 0.09, 0.03)


func test_a_room_without_one_has_the_levels_and_all_is_given_back():
	environment.background_color = Color.BLUE
	rooms[1].environment = environment_of(
		{background_mode = Environment.BG_COLOR, background_color = Color.RED}
	)
	await check_doorway("level")
	check_color((await look_from(1.5)).get_pixel(10, 5), Color.RED)
	check_eq(stage.find_world_3d().environment, environment)
	axis.free()
	check_color((await picture()).get_pixel(10, 5), Color.BLUE)
