extends PixelCase
## In the dark the cloud is black, so what is left of a red thing is what shows through it.

const OWN_SHADER = """
shader_type spatial;
render_mode unshaded;
// The sea's shaders have these names too.
uniform vec4 color : source_color;
uniform float density = 1.0;
float noise_3d(float point) { return point; }
void fragment() { ALBEDO = color.rgb * noise_3d(density); %s }
"""

var sea


func before_each():
	super()
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	var settings = {time_scale = 0, wave_height = 0, max_distance = 2, wisps = 0, endless = true}
	sea = add(CloudSea.new(), settings, stage)
	camera.look_at_from_position(Vector3(0, 10, 0), Vector3.ZERO, Vector3.FORWARD)


func glass(color = Color.RED):
	var material = unlit(color)
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	return material


func own_material(statement):
	var material = ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = OWN_SHADER % statement
	material.set_shader_parameter("color", Color.RED)
	return material


func slab(material, at = Vector3.ZERO):
	return add_block(Vector3(3, 0.002, 3), material, at)


func emitter(particles, material):
	var mesh = PlaneMesh.new()
	mesh.material = material
	if particles is GPUParticles3D:
		particles.draw_pass_1 = mesh
		particles.process_material = ParticleProcessMaterial.new()
		particles.process_material.gravity = Vector3.ZERO
	else:
		particles.mesh = mesh
		particles.gravity = Vector3.ZERO
	var settings = {amount = 1, lifetime = 1000, explosiveness = 1, local_coords = true}
	return add(particles, settings, stage)


func shown():
	await frames(2)
	return blended((await picture()).get_pixel(80, 80))


func check_fades(thing, what):
	for depth in [-0.5, 0.5, 1.5, 3.0]:
		thing.position.y = -depth
		check_near((await shown()).r, clampf(1 - depth / 2, 0, 1), 0.04, "%s at %s" % [what, depth])
	thing.free()


func test_see_through_things_fade_as_opaque_ones_do():
	var fire = glass()
	fire.blend_mode = BaseMaterial3D.BLEND_MODE_ADD
	var red = Image.create_empty(200, 200, false, Image.FORMAT_RGBA8)
	red.fill(Color.RED)
	var sprite = {texture = ImageTexture.create_from_image(red), axis = Vector3.AXIS_Y}
	for quality in [CloudSea.QUALITY_HIGH, CloudSea.QUALITY_LOW]:
		sea.quality = quality
		await check_fades(slab(glass()), "glass")
		await check_fades(slab(fire), "fire")
		await check_fades(slab(own_material("ALPHA = 1.0;")), "a user's shader")
		await check_fades(emitter(CPUParticles3D.new(), glass()), "CPU particles")
		await check_fades(emitter(GPUParticles3D.new(), glass()), "GPU particles")
		await check_fades(add(Sprite3D.new(), sprite, stage), "a sprite")


func test_opaque_things_fade_without_the_depth_texture():
	sea.depth_fade = false
	var leaf = unlit(Color(1, 0, 0, 0.6))
	leaf.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	await check_fades(slab(unlit(Color.RED)), "a standard material")
	await check_fades(slab(leaf), "a cut-out")
	await check_fades(slab(own_material("")), "a user's shader")
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	await check_fades(slab(unlit(Color.RED)), "without perspective")
	check("#define DEPTH_FADE" not in sea.get_node("Surface").material_override.shader.code)


func test_what_is_in_front_hides_what_has_sunk():
	slab(glass(), Vector3.DOWN * 0.8)
	var lid = slab(unlit(Color.GREEN), Vector3.DOWN * 0.4)
	check_near((await shown()).r, 0.0, 0.02, "under an opaque thing in the cloud")
	sea.depth_fade = false
	lid.position.y = 0.5
	check_color(await shown(), Color.GREEN, "under one above it")


func test_a_faded_thing_follows_its_material_and_gets_it_back():
	var material = glass()
	var thing = slab(material, Vector3.DOWN)
	await shown()
	material.albedo_color = Color.GREEN
	check_near((await shown()).g, 0.5, 0.04)
	check(thing.get_active_material(0) == material and material.next_pass == null)
	thing.material_override = glass(Color.BLUE)
	await frames(20)
	check_near((await shown()).b, 0.5, 0.04)
	sea.fade_layers = 2
	await frames(20)
	check_color(await shown(), Color.BLACK, "on another layer it is cut off")
	sea.fade_layers = 1
	await frames(20)
	sea.free()
	check_color(await shown(), Color.BLUE)


func test_from_inside_things_fade_with_distance():
	camera.position.y = -5
	for quality in [CloudSea.QUALITY_HIGH, CloudSea.QUALITY_LOW]:
		sea.quality = quality
		for material in [glass(), unlit(Color.RED)]:
			var thing = slab(material, Vector3.DOWN * 6)
			check_near((await shown()).r, 0.5, 0.04)
			thing.free()


func test_glass_above_the_sea_shows_from_every_side():
	var at = Vector3(40, 2, -25)
	add_block(Vector3.ONE * 3, glass(), at)
	for side in 6:
		camera.look_at_from_position(at + at_angle(side / 6.0, 8 + 40 * (side % 2), 8), at)
		check_color(await shown(), Color.RED)


func test_nothing_fades_in_a_hole():
	add(CloudHole.new(), {size = Vector3(5, 8, 5)}, stage)
	for quality in [CloudSea.QUALITY_HIGH, CloudSea.QUALITY_LOW]:
		sea.quality = quality
		for material in [glass(), unlit(Color.RED)]:
			var thing = slab(material, Vector3.DOWN * 3)
			for height in [10, -1]:
				camera.position.y = height
				check_color(await shown(), Color.RED, "from %s m" % height)
			thing.free()
