extends "seam_case.gd"

var ball


func before_each():
	super()
	environment.background_color = Color(0.1, 0.15, 0.2)
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color(0.3, 0.3, 0.3)
	add_sun(Vector3(-1, -1, 2))
	ball = add(
		MeshInstance3D.new(),
		{mesh = SphereMesh.new(), position = AT_SEAM, scale = Vector3.ONE * 2},
		rooms[0]
	)


func speckles(seed_value, as_normals = false):
	var random = RandomNumberGenerator.new()
	random.seed = seed_value
	var image = Image.create_empty(16, 16, false, Image.FORMAT_RGBA8)
	for index in 256:
		var color = Color(random.randf(), random.randf(), random.randf(), random.randf())
		image.set_pixel(
			index % 16, index >> 4, color.lerp(Color(0.5, 0.5, 1), 0.5 if as_normals else 0.0)
		)
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)


func with(material, settings):
	for name in settings:
		check(name in material, name)
		material.set(name, settings[name])
	return material


func test_a_cut_material_looks_like_its_original():
	var maps = {
		albedo_texture = speckles(1),
		normal_enabled = true,
		normal_texture = speckles(2, true),
		normal_scale = 1.5
	}
	var glow = {
		emission_enabled = true,
		emission = Color.DARK_RED,
		emission_texture = speckles(3),
		emission_energy_multiplier = 0.5
	}
	var looks = {
		none = null,
		mapped =
		with(
			StandardMaterial3D.new(),
			maps.merged(glow).merged(
				{
					uv1_scale = Vector3(2, 1, 1),
					uv1_offset = Vector3.ONE * 0.3,
					metallic = 0.7,
					metallic_texture = speckles(4),
					metallic_texture_channel = 2,
					roughness = 0.8,
					roughness_texture = speckles(5),
					roughness_texture_channel = 4,
					ao_enabled = true,
					ao_texture = speckles(6),
					ao_light_affect = 0.5
				}
			)
		),
		blended =
		with(
			StandardMaterial3D.new(),
			maps.merged(glow).merged(
				{transparency = 1, albedo_color = Color(1, 0.8, 0.5, 0.7), emission_operator = 1}
			)
		),
		orm =
		with(
			ORMMaterial3D.new(),
			maps.merged(
				{
					orm_texture = speckles(7),
					ao_enabled = true,
					transparency = 2,
					cull_mode = 2,
					texture_filter = 0
				}
			)
		),
		fancy =
		with(
			StandardMaterial3D.new(),
			maps.merged(
				{
					uv1_triplanar = true,
					uv1_world_triplanar = true,
					rim_enabled = true,
					roughness = 0.5,
					clearcoat_enabled = true,
					backlight_enabled = true,
					backlight = Color.BLUE,
					grow = true,
					grow_amount = 0.03,
					diffuse_mode = 3
				}
			)
		),
		two_passes =
		with(
			unlit(Color.RED),
			{
				next_pass =
				with(unlit(Color(0, 0.5, 0)), {blend_mode = 1, grow = true, grow_amount = 0.05})
			}
		),
	}
	for look in looks:
		ball.material_override = looks[look]
		await check_cut(ball, look)
		check_eq(ball.material_override, looks[look])


func test_every_other_feature_of_a_standard_material_is_kept():
	# Something behind the ball, for the features that look through it.
	add_block(Vector3(9, 9, 0.1), with(unlit(Color.WHITE), {albedo_texture = speckles(8)}), AT_SEAM)
	var detail = {
		detail_enabled = true,
		detail_albedo = speckles(2),
		detail_normal = speckles(3, true),
		detail_mask = speckles(4)
	}
	var relief = {heightmap_enabled = true, heightmap_texture = speckles(2), heightmap_scale = 9.0}
	var fade = {distance_fade_min_distance = 1.0, distance_fade_max_distance = 4.0}
	var features = [
		{
			anisotropy_enabled = true,
			anisotropy = 0.9,
			anisotropy_flowmap = speckles(2),
			roughness = 0.4,
			metallic = 1.0
		},
		{bent_normal_enabled = true, bent_normal_texture = speckles(2, true), ao_enabled = true},
		detail.merged({detail_blend_mode = 3, detail_uv_layer = 1, uv2_triplanar = true}),
		detail.merged(relief),
		relief.merged({heightmap_deep_parallax = true, heightmap_flip_tangent = true}),
		{
			refraction_enabled = true,
			refraction_scale = 0.2,
			roughness = 0.0,
			albedo_color = Color(1, 1, 1, 0.3)
		},
		{proximity_fade_enabled = true, proximity_fade_distance = 2.0},
		fade.merged({distance_fade_mode = 1}),
		fade.merged({distance_fade_mode = 2}),
		fade.merged({distance_fade_mode = 3}),
		{stencil_mode = 1, stencil_color = Color.RED, stencil_outline_thickness = 0.1},
		{fixed_size = true, grow = true, grow_amount = -0.3},
		{use_z_clip_scale = true, z_clip_scale = 0.5, use_fov_override = true, fov_override = 80.0},
		{billboard_mode = 3, billboard_keep_scale = true, particles_anim_h_frames = 2},
	]
	for settings in features:
		var material = with(StandardMaterial3D.new(), {albedo_texture = speckles(1)})
		ball.material_override = with(material, settings)
		await check_cut(ball, str(settings.keys()))


func test_points_keep_their_size():
	var arrays = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = PackedVector3Array([Vector3.LEFT * 0.3, Vector3.RIGHT * 0.3])
	ball.mesh = ArrayMesh.new()
	ball.mesh.add_surface_from_arrays(Mesh.PRIMITIVE_POINTS, arrays)
	var settings = {use_point_size = true, point_size = 20.0, albedo_texture = speckles(1)}
	ball.material_override = with(unlit(Color.WHITE), settings)
	await check_cut(ball, "points")


func test_later_edits_are_followed():
	var material = unlit(Color.RED)
	ball.mesh.material = material
	var spot = AT_SEAM + Vector3.RIGHT * 0.5
	await picture()
	material.albedo_color = Color.GREEN
	check_color(color_at(await next_picture(), spot), Color.GREEN, "a colour, at once:")
	material.vertex_color_use_as_albedo = true
	material.blend_mode = BaseMaterial3D.BLEND_MODE_ADD
	environment.background_color = Color.BLUE
	await frames(5)
	check_color(color_at(await picture(), spot), Color.CYAN, "a mode:")
	ball.set_surface_override_material(0, unlit(Color.YELLOW))
	await check_cut(ball, "a new material")
	check_color(color_at(await picture(), spot), Color.YELLOW)
	await frames(15)
	ball.mesh = BoxMesh.new()
	ball.material_overlay = with(unlit(Color.RED), {blend_mode = 3})
	await check_cut(ball, "a new mesh")


func test_a_custom_shader_joins_with_an_include_and_two_calls():
	var material = ShaderMaterial.new()
	var shader = Shader.new()
	shader.code = """shader_type spatial;
render_mode unshaded;
#include "res://addons/shikake/shaders/angle_cull.gdshaderinc"
uniform vec3 tint : source_color = vec3(1.0);
void vertex() { ANGLE_CULL_VERTEX; }
void fragment() { ANGLE_CULL_FRAGMENT; ALBEDO = tint; }
"""
	material.shader = shader
	ball.material_override = material
	await check_cut(ball, "the shader")
	material.set_shader_parameter("tint", Color.GREEN)
	check_color(color_at(await next_picture(), AT_SEAM + Vector3.RIGHT * 0.5), Color.GREEN)
	check_eq(material.get_shader_parameter("angle_cull_view"), null)


func test_csg_labels_and_sprites_are_cut():
	ball.free()
	var msdf = ThemeDB.fallback_font.duplicate()
	msdf.multichannel_signed_distance_field = true
	var facing = {position = AT_SEAM, rotation = Vector3.UP * PI}
	for kind in [
		[CSGSphere3D.new(), {radius = 1.0, material = unlit(Color.RED)}],
		[
			Label3D.new(),
			{
				text = "MWMW",
				pixel_size = 0.015,
				modulate = Color.ORANGE,
				outline_modulate = Color.BLUE
			}
		],
		[Label3D.new(), {text = "MWMW", pixel_size = 0.015, font = msdf, billboard = 1}],
		[
			Sprite3D.new(),
			{texture = speckles(1), pixel_size = 0.1, shaded = true, alpha_cut = 1, billboard = 2}
		],
	]:
		var node = add(kind[0], kind[1].merged(facing), rooms[0])
		await check_cut(node, node.get_class() + str(kind[1].keys()))
		node.free()


## Replaces the ball with one that follows a single bone, and returns the skeleton.
func skin_ball(place, bind_pose = Transform3D()):
	var arrays = ball.mesh.get_mesh_arrays()
	ball.free()
	var count = arrays[Mesh.ARRAY_VERTEX].size()
	arrays[Mesh.ARRAY_BONES] = PackedInt32Array(range(count * 4).map(func(_index): return 0))
	arrays[Mesh.ARRAY_WEIGHTS] = PackedFloat32Array(range(count * 4).map(func(_index): return 0.25))
	var mesh = ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	var skeleton = add(Skeleton3D.new(), {position = place}, rooms[0])
	skeleton.add_bone("root")
	var skin = skeleton.create_skin_from_rest_transforms()
	skin.set_bind_pose(0, bind_pose)
	add(MeshInstance3D.new(), {mesh = mesh, skin = skin, skeleton = ^".."}, skeleton)
	return skeleton


func test_a_skin_that_scales_its_mesh_is_cut_at_its_full_size():
	var skeleton = skin_ball(at_angle(0.69, 2), Transform3D().scaled(Vector3.ONE * 5))
	skeleton.scale = Vector3.ONE * 0.4
	await check_cut(skeleton, "the scaled mesh")


func test_a_skinned_mesh_is_cut_where_its_bones_put_it():
	var skeleton = skin_ball(AT_SEAM + Vector3.RIGHT * 0.6)
	skeleton.set_bone_pose_position(0, Vector3.LEFT * 0.6)
	await check_cut(skeleton, "the skinned mesh")
