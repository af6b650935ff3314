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
