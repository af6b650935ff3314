extends PixelCase


func test_decks_bridge_bark_and_leaves_are_drawn():
	add_sun(Vector3(0.2, -1, -1))
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color.GRAY
	environment.background_color = Color.BLUE
	var generator = add(MoriGenerator.new(), {railings = false, lamp_spacing = 0}, stage)
	var floors = [-7, 7].map(
		func(x): return add(MoriFloor.new(), {position = Vector3.RIGHT * x}, generator)
	)
	add(MoriBridge.new(), {from_floor = floors[0], to_floor = floors[1]}, generator)
	var top = add(
		MoriJoint.new(),
		{position = Vector3.UP * 12},
		add(MoriJoint.new(), {position = Vector3(-7, -6, 0)}, generator)
	)
	add(MoriCrown.new(), {position = Vector3.UP * 4, size = Vector3.ONE * 7}, top)
	generator.generate()
	camera.look_at_from_position(Vector3(0, 10, 20), Vector3.UP * 4)
	var image = await picture()
	for wood in [Vector3(7, 0, 0), Vector3(-7, 0, 2.5), Vector3(-7, 3, 0), Vector3(0.36, -0.2, 0)]:
		var color = color_at(image, wood)
		check(color.r > color.g and color.g > color.b, "%s at %s is not wood" % [color, wood])
	var leaf = color_at(image, Vector3(-7, 10.5, 1))
	check(leaf.g > leaf.r and leaf.g > leaf.b, "%s is not a leaf" % leaf)
	check_color(color_at(image, Vector3(7, 8, 0)), Color.BLUE)


func test_a_house_has_glowing_windows_and_the_tint_of_its_roof():
	environment.background_color = Color.BLACK
	var generator = add(MoriGenerator.new(), {railings = false, lamp_spacing = 0}, stage)
	add(MoriFloor.new(), {}, generator)
	var properties = {size = Vector2(4.2, 3), use_door = true, door = Vector2.UP * 3}
	var house = add(MoriHouse.new(), properties, generator)
	generator.generate()
	camera.look_at_from_position(Vector3(0, 3, 6), Vector3.UP * 2)
	var night = await picture()
	check(color_at(night, Vector3(0.2, 1.35, 1.5)).r > 0.7, "the window is dark")
	check(color_at(night, Vector3(1.5, 0.6, 1.5)).r < 0.1, "the wall glows")
	add_sun(Vector3(0, -1, -1))
	for tint in [MoriHouse.TINT_RUSSET, MoriHouse.TINT_SLATE]:
		house.roof_tint = tint
		generator.generate()
		var color = color_at(await picture(), Vector3(0.5, 3.5, 0.75))
		check_eq(color.r > color.b, tint == MoriHouse.TINT_RUSSET, str(color))


func test_boards_have_grain_and_so_does_a_material_made_from_their_shader():
	add_sun(Vector3.DOWN)
	var generator = add(MoriGenerator.new(), {railings = false, lamp_spacing = 0}, stage)
	add(MoriFloor.new(), {}, generator)
	camera.look_at_from_position(Vector3.UP * 0.1, Vector3.ZERO, Vector3.FORWARD)
	var own = ShaderMaterial.new()
	own.shader = load("res://addons/shikake/shaders/mori_wood.gdshader")
	for material in [null, own]:
		generator.deck_material = material
		generator.generate()
		var image = await picture()
		# No joint crosses this part of the view.
		var shades = range(10, 60).map(func(row): return image.get_pixel(40, row).r)
		check(shades.max() - shades.min() > 0.02, "%s is smooth" % material)
