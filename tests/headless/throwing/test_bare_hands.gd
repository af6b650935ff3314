extends PlayerCase

const BareHand = preload("res://runner/bare_hand.gd")
const AT = Vector3(0.2, 1.3, -0.5)

var bare


func before_each():
	await super()
	bare = BareHand.new()
	XRServer.add_tracker(bare)
	trackers.append(bare)
	trackers[RIGHT].invalidate_pose("grip")
	bare.pose(AT)
	await frames(3)


func grasp_ball():
	var ball = add_ball(AT + Vector3.DOWN * 0.06)
	await frames(3)
	bare.pose(AT, 60)
	await frames(2)
	return ball


func test_a_grasp_takes_a_ball_and_opening_the_hand_throws_it():
	check(hand(RIGHT).is_bare() and not hand(LEFT).is_bare())
	check_near(hand(RIGHT).global_position, AT + Vector3(0, -0.03, 0.015), 0.015)
	var ball = await grasp_ball()
	check_eq(hand(RIGHT).get_held(), ball)
	for frame in 30:
		bare.pose(AT + Vector3(0, 2, -4) * frame / 60, clampf(60 - (frame - 15) * 12, 10, 60))
		await get_tree().process_frame
		if not hand(RIGHT).get_held():
			break
	check_near(ball.linear_velocity, Vector3(0, 2, -4), 0.3)


func test_a_pinch_takes_what_is_at_the_fingertips():
	add_ball(AT + Vector3(0, -0.1, 0.06))
	var far = add_ball(AT + Vector3(-0.02, -0.04, -0.14))
	for gap in [0.06, 0.035, 0.03, 0.012]:
		check_eq(hand(RIGHT).get_held(), null)
		bare.pose(AT, 10, gap)
		await frames(2)
	check_eq(hand(RIGHT).get_held(), far)
	bare.pose(AT, 10, 0.06)
	await frames(2)
	check_eq(hand(RIGHT).get_held(), null)


func test_a_hand_that_goes_out_of_sight_or_takes_up_its_controller_keeps_hold():
	var ball = await grasp_ball()
	bare.lose()
	await seconds(0.5)
	check_near(ball.position, AT + Vector3.DOWN * 0.06, 0.01)
	move_hand(RIGHT, Vector3(0.4, 1, 0.3))
	await seconds(0.2)
	check_eq([hand(RIGHT).get_held(), hand(RIGHT).is_bare()], [ball, false])
	check_eq(hand(RIGHT).transform, Transform3D.IDENTITY)
	check_near(ball.position, Vector3(0.4, 1, 0.3), 0.06)


func test_joints_that_a_runtime_makes_up_from_a_controller_are_ignored():
	move_hand(RIGHT, Vector3(0.4, 1, 0.3))
	for source in [bare.HAND_TRACKING_SOURCE_CONTROLLER, bare.HAND_TRACKING_SOURCE_UNKNOWN]:
		bare.hand_tracking_source = source
		await frames(2)
		check(not hand(RIGHT).is_bare())
	trackers[RIGHT].profile = "/interaction_profiles/ext/hand_interaction_ext"
	await frames(2)
	check(hand(RIGHT).is_bare())


func test_it_works_with_no_controller_at_all_and_below_a_tracked_node():
	XRServer.remove_tracker(trackers.pop_at(RIGHT))
	var origin = player.get_node("Origin")
	var own = add(ThrowHand.new(), {}, add(XRNode3D.new(), {tracker = bare.name}, origin))
	player.teleport(Vector3(5, 0, 0))
	await frames(3)
	for each in [own, hand(RIGHT)]:
		check_near(each.global_position, AT + Vector3(5, -0.03, 0.015), 0.015)


func test_a_bare_hand_points_away_from_the_shoulders():
	hand(RIGHT).distance_reach = 6
	var ball = add_ball(AT + (AT - Vector3(0, 1.45, 0)) * 4)
	await frames(3)
	check_eq(hand(RIGHT).get_target(), ball)
