extends PlayerCase
## Two hands on one body, grab points, and grabbing from a distance.

const MIDDLE = Vector3(0, 1, -0.4)


## It lies along X, between the hands.
func add_pole(points = [{two_handed = true}]):
	var pole = add_box(
		RigidBody3D.new(), Vector3(1, 0.04, 0.04), {position = MIDDLE, freeze = true}
	)
	pole.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	for properties in points:
		add(ThrowGrabbable.new(), properties, pole)
	await frames(3)
	return pole


func take_with_both():
	await squeeze(RIGHT)
	await squeeze(LEFT)


func point_at(place):
	var at = Vector3(0.3, 1, -0.4)
	move_hand(RIGHT, at, Basis.looking_at(place - at))
	await frames(3)


func test_two_hands_steer_a_pole_and_either_may_let_go():
	for leaver in [LEFT, RIGHT]:
		var pole = await add_pole()
		await take_with_both()
		check(hand(LEFT).get_held() == pole and hand(RIGHT).get_held() == pole)
		move_hand(LEFT, Vector3(-0.3, 1.3, -0.4))
		move_hand(RIGHT, Vector3(0.3, 0.9, -0.4))
		await frames(3)
		check_near(pole.position, Vector3(0, 1.1, -0.4), 0.01)
		check_near(pole.basis.x, Vector3(0.6, -0.4, 0).normalized(), 0.01)
		await squeeze(leaver, 0.0)
		await seconds(1)
		check_eq(hand(1 - leaver).get_held(), pole)
		check_near(pole.position, Vector3(0, 1.1, -0.4), 0.02, "it does not jump")
		check(player in pole.get_collision_exceptions(), "it still passes through its holder")
		await squeeze(1 - leaver, 0.0)
		pole.free()
		move_hand(LEFT, Vector3(-0.3, 1, -0.4))
		move_hand(RIGHT, Vector3(0.3, 1, -0.4))


func test_two_hands_throw_with_the_mean_of_their_swings():
	var pole = await add_pole()
	await take_with_both()
	for frame in 14:
		for side in [LEFT, RIGHT]:
			# A chest pass: the hands also move apart.
			var out = (side * 2 - 1) * (0.3 + frame * 0.012)
			move_hand(side, Vector3(out, 1, -0.4 - frame * 4.0 / 60))
			trackers[side].set_input("grip", float(frame < 11 + side * 2))
		await get_tree().process_frame
	await frames(0)
	check_eq([hand(LEFT).get_held(), hand(RIGHT).get_held()], [null, null])
	check_near(pole.linear_velocity, Vector3(0, 0, -4), 0.4)


func test_the_second_hand_slips_off_when_the_hands_are_pulled_apart():
	var pole = await add_pole()
	await take_with_both()
	move_hand(LEFT, Vector3(-0.9, 1, -0.4))
	await frames(3)
	check_eq([hand(LEFT).get_held(), hand(RIGHT).get_held()], [null, pole])


func test_a_body_in_two_hands_or_either_hand_may_be_freed():
	var pole = await add_pole()
	await take_with_both()
	pole.free()
	await frames(2)
	check_eq([hand(LEFT).get_held(), hand(RIGHT).get_held()], [null, null])
	pole = await add_pole()
	var loose = add(ThrowHand.new(), {position = MIDDLE})
	check(loose.grab(pole) and hand(LEFT).grab(pole))
	loose.free()
	move_hand(LEFT, Vector3(-0.3, 1.2, -0.4))
	await frames(3)
	check_near(pole.position, MIDDLE + Vector3.UP * 0.2, 0.01)


func test_a_hand_takes_the_nearest_grab_point_that_is_for_its_side():
	var pole = await add_pole(
		[
			{position = Vector3(-0.4, 0, 0), snap = true},
			{position = Vector3(0.3, 0, 0), snap = true, side = ThrowGrabbable.SIDE_LEFT},
			{position = Vector3(0.31, 0, 0), snap = true, enabled = false},
			{position = Vector3(0.45, 0, 0), snap = true},
		]
	)
	var point = pole.get_child(-1)
	var hands = []
	point.grabbed.connect(hands.append)
	await squeeze(RIGHT)
	check_eq([hand(RIGHT).get_grab_point(), hands], [point, [hand(RIGHT)]])
	check_near(point.global_position, hand(RIGHT).global_position, 0.001)
	check(not hand(RIGHT).grab(pole.get_child(2)), "that one is the left hand's")
	check(hand(LEFT).grab(pole.get_child(2)))
	check_eq([hand(RIGHT).get_held(), point.get_hand()], [null, null])


func test_a_rifles_grip_stays_in_the_first_hand_while_the_second_aims():
	var rifle = await add_pole(
		[
			{position = Vector3(0.3, 0, 0), snap = true, two_handed = true},
			{position = Vector3(-0.2, 0, 0), snap = true},
		]
	)
	await take_with_both()
	move_hand(LEFT, Vector3(0, 1.4, -0.4))
	await frames(3)
	check_near(rifle.get_child(1).global_position, hand(RIGHT).global_position, 0.001)
	check_near(-rifle.basis.x, Vector3(-0.6, 0.8, 0), 0.01)
	await squeeze(LEFT, 0.0)
	await seconds(0.3)
	check_near(rifle.basis.x, Vector3.RIGHT, 0.01)


func test_a_body_that_is_pointed_at_flies_to_the_hand():
	var near = add_ball(Vector3(0.6, 0.05, -3))
	var aimed = add_ball(Vector3(0.3, 0.05, -4))
	for ball in [near, aimed]:
		ball.freeze = false
	await point_at(aimed.position)
	check_eq(hand(RIGHT).get_target(), null, "it is off by default")
	hand(RIGHT).distance_reach = 5
	await point_at(aimed.position + Vector3.LEFT * 0.2)
	check_eq(hand(RIGHT).get_target(), aimed)
	await squeeze(RIGHT)
	await seconds(0.15)
	check(aimed.position.z > -3.9 and aimed.position.z < -1, "on its way")
	await seconds(0.5)
	check_eq(hand(RIGHT).get_held(), aimed)
	check_near(aimed.position.distance_to(hand(RIGHT).global_position), 0.05, 0.015)


func test_nothing_is_fetched_through_a_wall_from_too_far_or_against_its_wish():
	hand(RIGHT).distance_reach = 5
	var ball = add_ball(Vector3(0.3, 1, -4))
	var wall = add_box(StaticBody3D.new(), Vector3(3, 3, 0.1), {position = Vector3(0, 1, -2)})
	await point_at(ball.position)
	check_eq(hand(RIGHT).get_target(), null)
	wall.free()
	await frames(3)
	check_eq(hand(RIGHT).get_target(), ball)
	hand(RIGHT).distance_reach = 3
	await frames(3)
	check_eq(hand(RIGHT).get_target(), null)
	hand(RIGHT).distance_reach = 5
	add(ThrowGrabbable.new(), {distance_grab = false}, ball)
	await frames(3)
	check_eq(hand(RIGHT).get_target(), null)


func test_a_ball_that_the_other_hand_catches_still_passes_through_the_player():
	var ball = add_ball(hand(RIGHT).global_position)
	hand(RIGHT).grab(ball)
	hand(RIGHT).release()
	hand(LEFT).grab(ball)
	await seconds(1)
	check(player in ball.get_collision_exceptions())
	hand(LEFT).release()
	await seconds(1)
	check_eq(ball.get_collision_exceptions(), [])
