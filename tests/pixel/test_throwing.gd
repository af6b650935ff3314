extends PixelCase


func test_what_a_hand_could_grab_is_highlighted():
	var crate = add_box(
		RigidBody3D.new(), Vector3.ONE, {position = Vector3.FORWARD * 3, freeze = true}, stage
	)
	crate.add_to_group("grabbable")
	add_block(Vector3.ONE, unlit(Color.BLUE), Vector3.ZERO, crate)
	var hand = add(ThrowHand.new(), {position = Vector3.FORWARD * 2.45}, stage)
	await frames(3)
	check(color_at(await picture(), crate.position).r > 0.1, "no highlight")
	hand.position.z = 0
	await frames(2)
	check_color(color_at(await picture(), crate.position), Color.BLUE)
	var compiled = Performance.get_monitor(Performance.PIPELINE_COMPILATIONS_SURFACE)
	hand.position.z = -2.45
	await frames(3)
	check(color_at(await picture(), crate.position).r > 0.1, "no second highlight")
	check_eq(Performance.get_monitor(Performance.PIPELINE_COMPILATIONS_SURFACE), compiled)


func test_the_glove_closes_with_the_grip_and_stops_at_what_it_holds():
	var hand = add(ThrowHand.new(), {position = Vector3.FORWARD * 0.3, highlight = false}, stage)
	var model = add(ThrowHandModel.new(), {material_override = unlit(Color.RED)}, hand)
	var fingertip = hand.position + Vector3(0.014, -0.07, -0.035)
	check_color(color_at(await picture(), fingertip), Color.RED, "open")
	hand.grip = 1
	hand.trigger = 1
	await seconds(0.2)
	check_color(color_at(await picture(), fingertip), Color.BLACK, "a fist")
	var crate = add_box(RigidBody3D.new(), Vector3(0.1, 0.4, 0.4), {freeze = true}, stage)
	crate.position = hand.position + Vector3.LEFT * 0.055
	crate.add_to_group("grabbable")
	hand.grab(crate)
	await seconds(0.4)
	check_color(color_at(await picture(), fingertip), Color.RED, "flat on a crate")
	model.visible = false
	await frames(2)
	check_color(color_at(await picture(), fingertip), Color.BLACK, "hidden")
