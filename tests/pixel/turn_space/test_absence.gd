extends "seam_case.gd"


func draw_calls():
	# New twins are drawn for a moment, so that they are compiled.
	await frames(2)
	await picture()
	return stage.get_render_info(
		Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_OBJECTS_IN_FRAME
	)


func look_down_from(turns):
	camera.look_at_from_position(at_angle(turns, 0.5, 12), at_angle(turns, 0.5), Vector3.FORWARD)
	axis.viewer_turns = turns


func test_an_absent_object_is_not_drawn_and_visible_stays_the_users():
	look_down_from(0.25)
	var block = add_block(Vector3.ONE, unlit(Color.RED), at_angle(0.25, 3), rooms[1])
	check_eq(await draw_calls(), 0)
	await frames(15)
	block.hide()
	block.show()
	check_color(
		color_at(await next_picture(), block.position), Color.BLACK, "shown again while absent:"
	)
	look_down_from(1.25)
	check_eq(await draw_calls(), 1)
	look_down_from(2.25)
	block.hide()
	await frames()
	look_down_from(1.25)
	check_eq(await draw_calls(), 0)


func test_a_tracker_hides_its_target_only_with_a_cull_material():
	look_down_from(0.25)
	var block = add_block(Vector3.ONE, unlit(Color.RED), at_angle(0.25, 3))
	var tracker = add(AngleTracker.new(), {initial_turn = 1}, block)
	check_eq(await draw_calls(), 1)
	var cull = add(AngleCullMaterial.new(), {}, block)
	check_eq(await draw_calls(), 0)
	tracker.net_turns = 3.25
	check_eq(await draw_calls(), 1)
	tracker.net_turns = 4.25
	cull.free()
	check_eq(await draw_calls(), 1)


func test_a_shadow_is_cut_with_its_caster_and_follows_the_seam():
	add_block(Vector3(12, 0.1, 12), StandardMaterial3D.new(), Vector3.DOWN * 0.05)
	var caster = add_block(Vector3(3, 0.1, 1), StandardMaterial3D.new(), Vector3(0, 1, 3), rooms[0])
	caster.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	var lamp = {position = Vector3(0, 5, 3), shadow_enabled = true, light_energy = 6}
	for light in [
		add_sun(Vector3.DOWN, true),
		add(OmniLight3D.new(), lamp.merged({omni_range = 12}), stage),
		add(
			SpotLight3D.new(),
			lamp.merged({spot_range = 12, rotation = Vector3.LEFT * PI / 2}),
			stage
		),
	]:
		for other in stage.find_children("*", "Light3D", false, false):
			other.visible = other == light
		for case in [
			[0.6, [true, true]],
			[1.25, [false, true]],
			[1.19, [true, true]],
			[1.31, [false, false]],
			[1.7, [false, false]]
		]:
			look_down_from(case[0])
			var image = await picture()
			var shaded = [-0.7, 0.7].map(func(x): return color_at(image, Vector3(x, 0, 3)).g < 0.15)
			check_eq(shaded, case[1], "%s from %s:" % [light.get_class(), case[0]])


func test_a_light_fades_towards_the_seam_and_is_out_beyond():
	add_block(Vector3(12, 0.1, 12), StandardMaterial3D.new(), Vector3.DOWN * 0.05)
	var light = add(
		OmniLight3D.new(), {position = at_angle(0.75, 2, 1.5), light_color = Color.RED}, rooms[0]
	)
	var brightness = []
	for turns in [0.75, 1.149, 1.151, 1.2, 1.26, 2.0, 3.75]:
		look_down_from(turns)
		brightness.append(color_at(await picture(), at_angle(0.75, 2)).r)
	check(
		brightness[0] > 0.5 and brightness[3] > 0.1 and brightness[3] < brightness[0] * 0.8,
		str(brightness)
	)
	for index in [1, 2, 6]:
		check_near(brightness[index], brightness[0], 0.03)
	check_eq(
		[brightness[4], brightness[5], light.light_energy, light.visible], [0.0, 0.0, 1.0, true]
	)


func test_what_cannot_be_cut_goes_whole():
	expect_message("appears and disappears whole")
	add_block(Vector3.ONE, ShaderMaterial.new(), at_angle(0.75, 2), rooms[0])
	for case in [[1.24, 1], [1.26, 0], [0.26, 1]]:
		look_down_from(case[0])
		check_eq(await draw_calls(), case[1])


func test_what_the_viewer_holds_is_drawn_on_both_sides_of_the_seam():
	var bar = add_block(Vector3(4, 0.1, 0.5), unlit(Color.RED), at_angle(0.75, 2), rooms[0])
	axis.carry(bar, camera)
	for turns in [0.25, 1.25]:
		look_down_from(turns)
		var image = await picture()
		for x in [-1.5, 1.5]:
			check_color(color_at(image, bar.position + Vector3.RIGHT * x), Color.RED)


## Three cubes round the axis. The last stands across the doorway, mostly before it.
func check_anchored_singly(places):
	var after_doorway = places[2] * Vector3(1, 0, 0) + Vector3.FORWARD * 0.2
	for case in [
		[1.2, [true, true, false, false]],
		[1.9, [false, true, true, true]],
		[2.3, [false, false, true, true]],
		[2.8, [false, false, false, false]]
	]:
		look_down_from(case[0])
		var image = await picture()
		check_eq(
			(places + [after_doorway]).map(func(at): return color_at(image, at).r > 0.5),
			case[1],
			"from %s:" % case[0]
		)


func cube_of_surfaces(count):
	var mesh = ArrayMesh.new()
	for surface in count:
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, BoxMesh.new().get_mesh_arrays())
		mesh.surface_set_material(surface, unlit(Color.RED))
	return mesh


func test_multimesh_instances_are_anchored_singly():
	var places = [at_angle(0.2, 3), at_angle(0.55, 3), Vector3(3, 0, 0.1)]
	for surfaces in [1, 2]:
		var many = MultiMesh.new()
		many.transform_format = MultiMesh.TRANSFORM_3D
		many.mesh = cube_of_surfaces(surfaces)
		many.instance_count = 3
		for index in 3:
			many.set_instance_transform(
				index, Transform3D(Basis(), places[index] + Vector3.DOWN * 0.5)
			)
		var node = add(MultiMeshInstance3D.new(), {multimesh = many}, rooms[1])
		await check_anchored_singly(places)
		check(many.mesh.surface_get_material(0) is StandardMaterial3D)
		node.free()


func test_grid_map_cells_are_anchored_singly():
	var library = MeshLibrary.new()
	library.create_item(0)
	library.set_item_mesh(0, cube_of_surfaces(2))
	var grid = add(
		GridMap.new(),
		{mesh_library = library, cell_size = Vector3.ONE, position = Vector3(0, 0, -0.4)},
		rooms[1]
	)
	var cells = [Vector3i(0, -1, -3), Vector3i(-4, -1, 1), Vector3i(3, -1, 0)]
	for cell in cells:
		grid.set_cell_item(cell, 0)
	await check_anchored_singly(
		cells.map(func(cell): return grid.to_global(grid.map_to_local(cell)) + Vector3.UP * 0.5)
	)
	check(library.get_item_mesh(0).surface_get_material(0) is StandardMaterial3D)


func test_particles_are_cut_singly():
	var places = [at_angle(0.2, 3), at_angle(0.55, 3), Vector3(3, 0, 0.1)]
	var code = "shader_type particles; uniform vec3 places[3];"
	code += "void start() { TRANSFORM = mat4(1.0); TRANSFORM[3].xyz = places[INDEX]; }"
	var placer = ShaderMaterial.new()
	placer.shader = Shader.new()
	placer.shader.code = code
	placer.set_shader_parameter("places", places.map(func(at): return at + Vector3.DOWN * 0.5))
	for surfaces in [1, 2]:
		var mesh = cube_of_surfaces(surfaces)
		var settings = {amount = 3, explosiveness = 1, lifetime = 600, draw_pass_1 = mesh}
		var emitter = add(
			GPUParticles3D.new(), settings.merged({process_material = placer}), rooms[1]
		)
		await frames(5)
		await check_anchored_singly(places)
		check(mesh.surface_get_material(0) is StandardMaterial3D)
		emitter.free()


func test_a_particle_that_has_flown_over_the_seam_is_seen_without_its_emitter():
	for surfaces in [1, 2]:
		var spot = at_angle(0.65, 3)
		var emitter = add(
			CPUParticles3D.new(),
			{
				mesh = cube_of_surfaces(surfaces),
				position = at_angle(0.85, 3),
				emission_shape = CPUParticles3D.EMISSION_SHAPE_POINTS,
				emission_points = [spot - at_angle(0.85, 3, 0.5)],
				gravity = Vector3.ZERO,
				explosiveness = 1,
				lifetime = 600
			},
			rooms[0]
		)
		await frames(5)
		for case in [[0.25, true], [1.25, false], [0.6, true]]:
			look_down_from(case[0])
			check_eq(color_at(await picture(), spot).r > 0.5, case[1], "from %s:" % case[0])
		emitter.free()
