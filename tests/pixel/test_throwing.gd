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
