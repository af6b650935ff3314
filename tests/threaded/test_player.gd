extends PlayerCase
## With physics on a thread of its own, which may be asked things only during a tick.


func test_the_mouse_finds_a_ball_and_carries_it():
	check(ProjectSettings.get_setting_with_override("physics/3d/run_on_separate_thread"))
	var ball = add_ball(Vector3(0, 1.6, -1.5))
	await look_at_with_mouse(ball.position)
	await frames(3)
	check_eq(player.get_hands()[2].get_target(), ball)
	await click(MOUSE_BUTTON_LEFT, true)
	await seconds(0.5)
	check_near(ball.position, Vector3(0, 1.6, -0.95), 0.02)


func test_a_held_ball_stops_at_a_wall_and_comes_along_on_a_teleport():
	var ball = add_ball(hand(RIGHT).global_position)
	add_box(StaticBody3D.new(), Vector3(2, 3, 0.2), {position = Vector3(0, 1.5, -0.9)})
	await frames(3)
	await squeeze(RIGHT)
	for frame in 30:
		move_hand(RIGHT, Vector3(0.3, 1, -0.4 - frame * 0.02))
		await get_tree().process_frame
	await frames(5)
	check_near(ball.position.z, -0.75, 0.03)
	player.teleport(Vector3(20, 0, 0))
	await frames(5)
	check_eq(hand(RIGHT).get_held(), ball)
	check_near(ball.position, hand(RIGHT).global_position, 0.03)
