extends PixelCase
## Compatibility has no counts of pipelines, so there these check only the pictures.


func stalls():
	var monitors = [
		Performance.PIPELINE_COMPILATIONS_MESH,
		Performance.PIPELINE_COMPILATIONS_SURFACE,
		Performance.PIPELINE_COMPILATIONS_DRAW
	]
	return monitors.map(Performance.get_monitor)


## No other test has had it compiled.
func new_material(body = ""):
	var material = ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = (
		"shader_type spatial;\nvoid fragment() {\nEMISSION.r = 0.9%d;\n%s\n}"
		% [Engine.get_process_frames(), body]
	)
	return material


func test_what_reaches_the_seam_compiles_nothing_even_if_it_was_added_later():
	var axis = add(AngleAxis.new(), {period = 3}, stage)
	var room = add(AngleGroup.new(), {}, axis)
	for each in 2:
		camera.look_at_from_position(at_angle(0.05, 3), Vector3.ZERO)
		await frames(3)
		add_block(Vector3.ONE, new_material(), at_angle(0.25, 3), room)
		await frames(5)
		var loaded = stalls()
		for turns in [0.3, 0.5, 0.75]:
			camera.look_at_from_position(at_angle(turns, 3), Vector3.ZERO)
			await frames(2)
		var cut = await picture()
		check_eq(stalls(), loaded)
		check((cut.get_pixel(75, 80).r > 0.5) != (cut.get_pixel(85, 80).r > 0.5), "it is not cut")
		for turns in [0.5, 0.3]:
			camera.position = at_angle(turns, 3)
			await frames(1)


func test_the_first_hover_compiles_nothing():
	var body = add_box(RigidBody3D.new(), Vector3.ONE, {freeze = true}, stage)
	body.add_to_group("grabbable")
	add_block(Vector3.ONE, unlit(Color.BLUE), Vector3.ZERO, body)
	camera.position.z = 3
	var hand = add(ThrowHand.new(), {position = Vector3.UP * 9}, stage)
	await frames(5)
	var plain = await picture()
	var loaded = stalls()
	hand.position = Vector3.ZERO
	await frames(5)
	check(difference(plain, await picture()) > 0.0, "nothing glows")
	check_eq(stalls(), loaded)


func test_sinking_into_the_cloud_and_opening_a_hole_compile_nothing():
	add_sun(Vector3.DOWN + Vector3.RIGHT, true)
	var sea = add(CloudSea.new(), {}, stage)
	var glass = add_block(Vector3.ONE, new_material("ALPHA = 0.5;"), Vector3.UP * 200)
	camera.position = Vector3(0, 200, 3)
	await frames(6)
	var loaded = stalls()
	for height in [5, -1, -3, -60]:
		camera.position.y = height
		glass.position.y = height
		await frames(4)
	add(CloudHole.new(), {}, sea)
	await frames(4)
	check_eq(stalls(), loaded)


func test_labels_and_sprites_that_start_empty_compile_nothing_as_they_are_filled():
	camera.position.z = 2
	var labels = []
	var sprites = []
	for cut in [Label3D.ALPHA_CUT_DISABLED, Label3D.ALPHA_CUT_DISCARD]:
		for billboard in [BaseMaterial3D.BILLBOARD_DISABLED, BaseMaterial3D.BILLBOARD_ENABLED]:
			# No other test has had these compiled.
			var settings = {alpha_cut = cut, billboard = billboard, texture_filter = 4}
			labels.append(add(Label3D.new(), settings, stage))
			settings.merge({shaded = true, offset = Vector2(0, 80)})
			sprites.append(add(Sprite3D.new(), settings, stage))
	await add(ShikakeWarmUp.new(), {}, stage).finished
	var empty = await picture()
	var loaded = stalls()
	for label in labels:
		label.text = "Exit"
	for sprite in sprites:
		sprite.texture = GradientTexture2D.new()
	await frames(3)
	check(difference(empty, await picture()) > 0.0, "nothing is shown")
	check_eq(stalls(), loaded)


func test_it_waits_for_a_village_draws_nothing_and_tells_again_of_what_is_new():
	var empty = await picture()
	var village = add(MoriGenerator.new(), {start_in_background = true, visible = false}, stage)
	add(MoriFloor.new(), {}, village)
	var screen = new_material()
	screen.shader.code += "\nvoid vertex() { POSITION = vec4(VERTEX.xy * 9.0, 0.5, 1.0); }"
	add_block(Vector3.ONE, screen, Vector3.ZERO).hide()
	var warm_up = add(ShikakeWarmUp.new(), {}, stage)
	var calls = []
	warm_up.finished.connect(func(): calls.append(village.is_busy()))
	while not warm_up.is_finished():
		check_eq(difference(empty, await next_picture()), 0.0)
	add_block(Vector3.ONE, screen, Vector3.ZERO).hide()
	await frames(12)
	check_eq(calls, [false])
	add_block(Vector3.ONE, new_material(), Vector3.ZERO).hide()
	await frames(12)
	check_eq(calls, [false, false])
