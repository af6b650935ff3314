extends PlayerCase


func add_ladder():
	add_box(StaticBody3D.new(), Vector3(4, 3, 4), {position = Vector3(0, 1.5, -2.6)})
	var ladder = add_box(Area3D.new(), Vector3(0.6, 3.2, 0.3), {position = Vector3(0, 1.6, -0.5)})
	ladder.add_to_group("climbable")


func test_it_walks_where_it_looks():
	player.get_head().rotation.y = PI / 2
	push_stick(LEFT, Vector2(0, 1))
	await seconds(1)
	check_near(player.position, Vector3.LEFT * player.walking_speed, 0.1)


func test_a_flick_turns_once_about_the_head():
	player.get_head().position.x = 0.5
	await seconds(0.1)
	check_near(player.position, Vector3.RIGHT * 0.5, 0.01, "the body follows the head")
	push_stick(RIGHT, Vector2.RIGHT)
	await seconds(0.5)
	check_near(player.get_head().global_rotation.y, -PI / 6, 1e-3)
	check_near(player.get_head().global_position, Vector3(0.5, 1.6, 0), 0.01)


func aim_and_go():
	push_stick(RIGHT, Vector2(0, 1))
	await seconds(0.1)
	push_stick(RIGHT, Vector2.ZERO)
	await seconds(0.2)


func test_it_teleports_onto_floors_but_not_walls():
	var wall = add_box(StaticBody3D.new(), Vector3(9, 9, 1), {position = Vector3.FORWARD * 2})
	await aim_and_go()
	check_near(player.position, Vector3.ZERO, 0.01)
	wall.free()
	await aim_and_go()
	check_near(player.position, Vector3(0.3, 0, -0.4 - sqrt(2 * player.teleport_range)), 0.05)


func test_it_climbs_a_ladder_hand_over_hand():
	add_ladder()
	for side in [LEFT, RIGHT, LEFT]:
		move_hand(side, Vector3(0, 1.7, -0.45))
		await frames(3)
		await squeeze(side)
		await squeeze(1 - side, 0.0)
		for frame in 21:
			move_hand(side, Vector3(0, 1.7 - frame * 0.025, -0.45))
			await get_tree().process_frame
		await frames(3)
	await seconds(1)
	check_near(player.position.y, 1.5, 0.05)


func test_it_walks_up_a_ladder_and_off_its_top():
	add_ladder()
	push_stick(LEFT, Vector2(0, 1))
	await seconds(2.5)
	check(player.is_on_floor() and player.position.z < -1)
	check_near(player.position.y, 3.0, 0.02)


func test_a_fall_ends_where_it_last_stood():
	ground.get_child(0).shape.size = Vector3(8, 1, 8)
	player.longest_fall = 5
	push_stick(LEFT, Vector2(0, 1))
	await player.teleported
	push_stick(LEFT, Vector2.ZERO)
	await seconds(1)
	check(player.is_on_floor() and player.position.z > -4)


func test_without_a_headset_the_mouse_grabs_and_throws():
	check(not player.is_in_headset())
	var ball = add_ball(Vector3(0, 1.6, -2.5))
	await look_at_with_mouse(ball.position)
	await click(MOUSE_BUTTON_LEFT, true)
	await seconds(0.5)
	check_near(ball.position, Vector3(0, 1.6, -0.95), 0.02)
	await click(MOUSE_BUTTON_RIGHT, true)
	await seconds(1)
	await click(MOUSE_BUTTON_RIGHT, false)
	check_near(ball.linear_velocity.z, -14.8, 0.2)


func test_a_flick_of_the_mouse_throws_too():
	var ball = add_ball(Vector3(0, 1.6, -1))
	await look_at_with_mouse(ball.position)
	await click(MOUSE_BUTTON_LEFT, true)
	await seconds(0.3)
	player.get_hands()[2].released.connect(
		func(body): check_near(body.linear_velocity.length(), 3.24, 0.2)
	)
	for frame in 16:
		var motion = InputEventMouseMotion.new()
		motion.screen_relative = Vector2(20, 0)
		get_viewport().push_input(motion)
		if frame == 12:
			click(MOUSE_BUTTON_LEFT, false)
		await get_tree().process_frame
	check(ball.linear_velocity.x > 1)


func test_a_bare_node_makes_its_own_parts():
	player.free()
	player = add(ShikakePlayer.new(), {position = Vector3.UP})
	await seconds(1)
	check_near(player.get_head().global_position, Vector3.UP * 1.6, 0.01)
	move_hand(RIGHT, Vector3.ONE)
	var ball = add_ball(Vector3.ONE)
	await frames(3)
	await squeeze(RIGHT)
	check_eq(hand(RIGHT).get_held(), ball)
