extends PixelCase

var generator
var weather = MoriWeather.new()
var sun


func before_each():
	super()
	stage.transparent_bg = true
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color.GRAY
	sun = add_sun(Vector3(0.2, -1, -1))
	generator = add(MoriGenerator.new(), {weather = weather, auto_update = false}, stage)


func add_tree(species):
	generator.species = species
	var foot = add(MoriJoint.new(), {scale = Vector3.ONE * 0.5}, generator)
	var top = add(MoriJoint.new(), {position = Vector3.UP * 10}, foot)
	add(MoriCrown.new(), {position = Vector3.UP * 5, size = Vector3(10, 6, 10)}, top)
	generator.generate()
	look_from(20)


## The tree is as large in the picture from any distance.
func look_from(distance):
	camera.fov = rad_to_deg(2 * atan(7.5 / distance))
	camera.look_at_from_position(Vector3(0, 6, distance), Vector3.UP * 6)


## The mean colour of what is drawn. Its alpha is the share of the picture that that covers.
func mean_of(image):
	var sum = Color(0, 0, 0, 0)
	for y in image.get_height():
		for x in image.get_width():
			sum += image.get_pixel(x, y) if image.get_pixel(x, y).a > 0.5 else Color(0, 0, 0, 0)
	return Color(sum / maxf(sum.a, 1), sum.a / image.get_width() / image.get_height())


func motion_in(area = Rect2i(0, 0, 160, 160)):
	var before = await picture()
	await frames(15)
	return difference(before.get_region(area), (await picture()).get_region(area))


func test_a_tree_keeps_its_size_and_colour_through_every_level():
	add_tree(MoriSpecies.new())
	var last = mean_of(await picture())
	var first = last
	var distance = 20.0
	while distance < 200:
		distance *= 1.06
		look_from(distance)
		var now = mean_of(await next_picture())
		check_near(now.a / last.a, 1.0, 0.1, "at %d m" % distance)
		check_near(now.a / first.a, 1.0, 0.25, "at %d m" % distance)
		check_color(now, first, "at %d m" % distance)
		last = now


func test_leaves_do_not_thin_out_as_they_grow_small():
	add_tree(MoriSpecies.named("birch"))
	for samples in [Viewport.MSAA_DISABLED, Viewport.MSAA_4X]:
		stage.msaa_3d = samples
		var shares = []
		for side in [320, 64]:
			stage.size = Vector2i.ONE * side
			shares.append(mean_of(await picture()).a)
		check_near(shares[1] / shares[0], 1.0, 0.12)


func test_wind_moves_the_crown_and_its_shadow_but_not_the_trunk():
	add_tree(MoriSpecies.named("camphor"))
	check_eq(await motion_in(), 0.0)
	weather.wind_strength = 1
	check(await motion_in() > 0.02)
	check_eq(await motion_in(Rect2i(0, 124, 160, 36)), 0.0)
	add_block(Vector3(40, 0.1, 40), StandardMaterial3D.new(), Vector3.ZERO)
	sun.shadow_enabled = true
	camera.look_at_from_position(Vector3(1.5, 3, -8), Vector3(1.5, 0, -8), Vector3.FORWARD)
	camera.fov = 130
	check(await motion_in() > 0.003, "the shadow is still")


## The share of the light that the ground has lost, in a view from under the crown.
func shaded_share():
	var image = await picture()
	image.convert(Image.FORMAT_L8)
	var shades = Array(image.get_data())
	var brightest = shades.max()
	return 1.0 - shades.reduce(func(sum, it): return sum + it) / float(brightest * shades.size())


func test_a_trees_shadow_is_as_large_as_that_of_its_leaves_and_goes_with_them():
	add_tree(MoriSpecies.named("oak"))
	add_block(Vector3(60, 0.1, 60), StandardMaterial3D.new(), Vector3.ZERO)
	sun.shadow_enabled = true
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.size = 18
	camera.far = 30
	camera.look_at_from_position(Vector3(1.5, 1, -10), Vector3(1.5, 0, -10), Vector3.FORWARD)
	var shadow
	var near
	for kind in ["oak", "pine", "birch", "willow"]:
		generator.species = MoriSpecies.named(kind)
		generator.generate()
		shadow = generator.find_child("Shadow", true, false)
		near = generator.find_child("Near", true, false)
		var cast = await shaded_share()
		shadow.hide()
		near.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_ON
		var true_share = await shaded_share()
		check(true_share > 0.01, kind)
		check_near(cast / true_share, 1.0, 0.25, kind)
	shadow.show()
	near.hide()
	var summer = await shaded_share()
	weather.season = 3
	check(await shaded_share() < summer * 0.5)


func test_lanterns_banners_and_lights_swing_above_a_deck_that_does_not():
	add(MoriFloor.new(), {radius = 5}, generator)
	generator.prop_density = 1
	generator.lamp_spacing = 5
	generator.generate()
	add(MoriLights.new(), {time_scale = 0, weather = weather, name = "Lights"}, stage)
	camera.look_at_from_position(Vector3(0, 3, 7), Vector3.UP)
	weather.wind_strength = 1.5
	var parts = (
		generator.find_children("*", "MeshInstance3D", true, false) + [stage.get_node("Lights")]
	)
	for hanging in ["Lamp", "Paint", "Lights", ""]:
		for part in parts:
			var hangs = str(part.name) in ["Lamp", "Paint", "Leaves", "Lights"]
			part.visible = part.name == hanging if hanging else not hangs
		check_eq(await motion_in() > 0, hanging != "", hanging)


func test_seasons_turn_and_thin_the_leaves_unless_they_are_evergreen():
	add_tree(MoriSpecies.named("maple"))
	var looks = []
	for season in [1, 2, 3]:
		weather.season = season
		looks.append(mean_of(await picture()))
	check(looks[0].g > looks[0].r and looks[1].r > looks[1].g, str(looks))
	check(looks[1].a < looks[0].a and looks[2].a < 0.6 * looks[0].a, str(looks))
	weather.season = 2
	check(await motion_in() > 0, "no leaf falls")
	generator.species.evergreen = true
	generator.generate()
	check_color(mean_of(await picture()), looks[0], "evergreen", 0.01)
	check_eq(await motion_in(), 0.0)


func test_the_users_pictures_are_its_leaves_and_bark_at_every_level():
	var species = MoriSpecies.new()
	for pair in [["leaf_texture", Color.BLUE], ["bark_texture", Color.RED]]:
		var image = Image.create_empty(30, 70, false, Image.FORMAT_RGB8)
		image.fill(pair[1])
		species.set(pair[0], ImageTexture.create_from_image(image))
	species.moss = 0
	add_tree(species)
	for distance in [20, 70, 300]:
		look_from(distance)
		var image = await picture()
		var bark = color_at(image, Vector3.UP * 2)
		check(bark.r > 0.3 and bark.g + bark.b < 0.4 * bark.r, str(bark))
		check(mean_of(image).b > 2 * mean_of(image).r, str(mean_of(image)))


func test_a_forest_is_drawn_at_every_level():
	var forest = add(MoriForest.new(), {count = 1, clearing = 0, radius = 1}, stage)
	look_from(20)
	var near = mean_of(await picture())
	check(near.a > 0.15 and near.g > near.r and near.g > 0.25, str(near))
	for detail in [0.1, 0]:
		forest.detail = detail
		var coarse = mean_of(await picture())
		check_color(coarse, near, "at a detail of %s" % detail, 0.08)
		check_near(coarse.a / near.a, 1.0, 0.3)


func test_both_eyes_see_the_same_tree_while_its_level_changes():
	stage.render_target_update_mode = SubViewport.UPDATE_DISABLED
	environment.background_color = Color.BLUE
	add_tree(MoriSpecies.named("camphor"))
	generator.reparent(self)
	var near = generator.find_child("Near", true, false)
	var away = Vector3.BACK * near.visibility_range_end * 0.92
	var stereo = add(Stereo.new(), {environment = environment, position = near.position + away})
	var eyes = await stereo.look()
	for eye in eyes:
		var leaf = eye.image.get_pixel(80, 76)
		check(leaf.g > leaf.r and leaf.g > leaf.b, "%s sees %s" % [eye.name, leaf])
	check_color(mean_of(eyes[0].image), mean_of(eyes[1].image), "the other eye", 0.004)


func test_a_shader_of_ones_own_sways_in_the_winds_direction():
	var material = ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = """shader_type spatial;
#include "res://addons/shikake/shaders/mori_wind.gdshaderinc"
void vertex() {
	VERTEX += wind_push(NODE_POSITION_WORLD, TIME);
}"""
	add_block(Vector3.ONE * 0.2, material, Vector3.ZERO)
	camera.look_at_from_position(Vector3.BACK * 4, Vector3.ZERO)
	weather.add_material(material)
	weather.wind_strength = 2
	weather.wind_gusts = 0
	for direction in [0, PI]:
		weather.wind_direction = direction
		check_eq((await picture()).get_used_rect().get_center().x > 80, direction == 0)
