extends "seam_case.gd"
## Users' own shaders are cut at the seam, unedited.

const SHADERS = {
	empty = "shader_type spatial;",
	tangled =
	"""// void fragment() { ALBEDO = vec3(0.0); }
shader_type spatial; /* render_mode skip_vertex_transform; } */
#define BEGIN(name) void name() {
#define END }
uniform int pick : hint_enum("a } b", "void vertex() {") = 1;
#if 0
void vertex() { not code at all
#endif
BEGIN(fragment) ALBEDO = vec3(UV, float(pick)); END // the end""",
	raw =
	"""#pragma disable_preprocessor
shader_type spatial; // void vertex() {
void fragment() { ALBEDO = vec3(UV, 0.0); }""",
	world =
	"""shader_type spatial; render_mode unshaded, world_vertex_coords;
void vertex() { VERTEX.x += 0.3; }""",
	skipping =
	"""shader_type spatial; render_mode unshaded, skip_vertex_transform;
void vertex() { VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz + vec3(0.3, 0.0, 0.0); }""",
	facing =
	"""shader_type spatial; render_mode unshaded;
void vertex() {
MODELVIEW_MATRIX = mat4(vec4(2, 0, 0, 0), vec4(0, 1, 0, 0), vec4(0, 0, 1, 0), MODELVIEW_MATRIX[3]);
}""",
	projecting =
	"""shader_type spatial; render_mode unshaded;
void vertex() {
POSITION = PROJECTION_MATRIX * MODELVIEW_MATRIX * vec4(VERTEX.zyx * vec3(1, 1, -1), 1.0);
}""",
	lit =
	"""shader_type spatial; varying float height;
instance uniform vec3 tint = vec3(0.0);
void vertex() { height = VERTEX.y; }
void fragment() { EMISSION = tint * (height + 0.5); ALPHA = 0.8; }
void light() { DIFFUSE_LIGHT += vec3(0.1); }""",
}

var ball


func before_each():
	super()
	add_sun(Vector3(-1, -1, 2))
	var settings = {mesh = SphereMesh.new(), position = AT_SEAM, scale = Vector3.ONE * 2}
	ball = add(MeshInstance3D.new(), settings, rooms[0])


func wear(shader):
	ball.material_override = ShaderMaterial.new()
	ball.material_override.shader = shader


func shader_of(code):
	var shader = Shader.new()
	shader.code = code
	return shader


func test_whatever_its_comments_macros_and_render_modes():
	ball.set_instance_shader_parameter("tint", Vector3(1, 0, 1))
	# With an environment, a twin has more added to it.
	for own_environment in [null, environment.duplicate()]:
		rooms[2].environment = own_environment
		for name in SHADERS:
			wear(shader_of(SHADERS[name]))
			await check_cut(ball, name)


func test_whatever_its_uniforms_are_called():
	var declaration = RegEx.create_from_string(r"\b(?:float|int|bool|vec\d|mat\d) (?!angle_)(\w+)")
	var uniforms = {}
	for file in ["angle_cull", "angle_air"]:
		var ours = load("res://addons/shikake/shaders/%s.gdshaderinc" % file).code
		for found in declaration.search_all(ours):
			uniforms["uniform bool %s;" % found.get_string(1).trim_suffix("_")] = true
	check("uniform bool color;" in uniforms)
	rooms[2].environment = environment.duplicate()
	wear(shader_of("shader_type spatial;" + "".join(uniforms.keys())))
	await check_cut(ball, "a shader that has our local names")


func test_with_its_functions_in_an_include_that_is_edited_later():
	var include = ShaderInclude.new()
	include.code = "void fragment() { ALBEDO = vec3(1.0, 0.0, 0.0); }"
	include.take_over_path("res://pixel/turn_space/painted.gdshaderinc")
	wear(
		shader_of(
			'shader_type spatial; render_mode unshaded;\n#include "%s"' % include.resource_path
		)
	)
	await check_cut(ball, "an include")
	include.code = "void fragment() { ALBEDO = vec3(0.0, 1.0, 0.0); }"
	await frames(6)
	check_color(color_at(await picture(), AT_SEAM + Vector3.RIGHT * 0.5), Color.GREEN)
	await check_cut(ball, "an edited include")


func test_a_visual_shader_keeps_its_textures():
	var graph = VisualShader.new()
	var picture_node = VisualShaderNodeTexture.new()
	picture_node.texture = GradientTexture2D.new()
	picture_node.texture.gradient = Gradient.new()
	picture_node.texture.gradient.colors = [Color.RED, Color.BLUE]
	graph.add_node(VisualShader.TYPE_FRAGMENT, picture_node, Vector2.ZERO, 2)
	graph.connect_nodes(VisualShader.TYPE_FRAGMENT, 2, 0, 0, 0)
	wear(graph)
	await frames(2)
	await check_cut(ball, "a visual shader")


func test_with_physics_interpolation_no_frame_shows_the_wrong_room():
	await frames()
	get_tree().physics_interpolation = true
	var floors = [Color.RED, Color.GREEN, Color.BLUE]
	for turn in 3:
		add_block(Vector3(14, 0.1, 14), unlit(floors[turn]), Vector3.DOWN * 0.05, rooms[turn])
	ball.free()
	var cart = add_block(Vector3.ONE * 0.6, unlit(Color.WHITE), at_angle(0.4, 3, -0.25), rooms[1])
	camera.look_at_from_position(at_angle(0.25, 0.5, 12), at_angle(0.25, 0.5), Vector3.FORWARD)
	Engine.physics_ticks_per_second = 15
	await seconds(0.2)
	var circle = func():
		camera.transform = camera.transform.rotated(Vector3.UP, 0.4)
		cart.transform = cart.transform.rotated(Vector3.UP, -0.6)
	get_tree().physics_frame.connect(circle)
	var wrong = 0
	var eye = 1.25
	var cart_turns = 1.4
	for frame in 90:
		var image = await next_picture()
		var drawn = camera.get_global_transform_interpolated()
		var at = cart.get_global_transform_interpolated().origin
		eye += wrapf(atan2(-drawn.origin.z, drawn.origin.x) / TAU - eye, -0.5, 0.5)
		cart_turns += wrapf(atan2(-at.z, at.x) / TAU - cart_turns, -0.5, 0.5)
		var gap = absf(wrapf(cart_turns - eye, -1.5, 1.5))
		var is_drawn = color_distance(color_at(image, at + Vector3.UP * 0.3), Color.WHITE) < 0.1
		wrong += int(absf(gap - 0.5) > 0.01 and is_drawn != (gap < 0.5))
	get_tree().physics_frame.disconnect(circle)
	get_tree().physics_interpolation = false
	Engine.physics_ticks_per_second = 60
	check_eq(wrong, 0)
