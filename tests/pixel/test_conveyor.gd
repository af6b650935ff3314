extends PixelCase


func test_the_surface_moves_at_the_belts_speed():
	add_sun(Vector3.DOWN).light_energy = 4
	camera.look_at_from_position(Vector3.UP * 3, Vector3.ZERO, Vector3.FORWARD)
	camera.set_orthogonal(2, 0.1, 10)
	# At 80 pixels a metre, that is 5 pixels a frame.
	add(ConveyorBody.new(), {speed = 3.75}, stage)
	var before = (await picture()).get_region(Rect2i(40, 40, 80, 80))
	var after = await next_picture()
	check(difference(before, after.get_region(Rect2i(40, 40, 80, 80))) > 0.1, "it stands still")
	check_near(difference(before, after.get_region(Rect2i(40, 35, 80, 80))), 0.0, 0.01)


func test_a_junction_has_no_gap_and_no_overlap():
	camera.look_at_from_position(Vector3.UP * 3, Vector3.ZERO, Vector3.FORWARD)
	camera.set_orthogonal(2, 0.1, 10)
	# Where two surfaces lay in one place, these would add up, and flicker if they were opaque.
	var glass = StandardMaterial3D.new()
	glass.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	glass.blend_mode = BaseMaterial3D.BLEND_MODE_ADD
	glass.albedo_color = Color(0.3, 0.3, 0.3)
	var look = {belt_material = glass, frame_material = glass, rail_height = 0, running = false}
	add(ConveyorBody.new(), look, stage)
	var branch = add(ConveyorBody.new(), look, stage)
	branch.transform = Transform3D(Basis(Vector3.UP, 0.9), Vector3.ZERO).translated_local(
		Vector3.BACK * 2
	)
	await frames(2)
	var image = await picture()
	for step in 90:
		var at = Vector2i(Vector2(80, 80) + Vector2(sin(0.9), cos(0.9)) * step)
		check_near(image.get_pixelv(at).r, image.get_pixel(50, 50).r, 0.02, str(at))
