extends PlayerCase

const SHOULDER = Vector3(0.3, 1.3, 0)
const SPIN = 10.0
const RELEASE = 0.3

var ball
var thrown = []
var offset = Vector3.ZERO


func before_each():
	await super()
	move_hand(RIGHT, arm_at(0))
	ball = add_ball(arm_at(0))
	hand(RIGHT).released.connect(
		func(body): thrown.append(body.linear_velocity if body is RigidBody3D else null)
	)
	await frames(3)
	await squeeze(RIGHT)


## An overhand arc that speeds up evenly, and at `RELEASE` rises at half a radian.
func arm_at(time):
	var angle = 0.5 + SPIN / 2 / RELEASE * (RELEASE * RELEASE - time * time)
	return SHOULDER + offset + Vector3(0, cos(angle), sin(angle)) * 0.6


func meant():
	return Vector3(0, sin(0.5), -cos(0.5)) * SPIN * 0.6


## The grip opens over 50 ms. `mishap` is called in the frame before it begins to.
func swing(mishap = func(): pass):
	var time = 0.0
	var has_happened = false
	while thrown.is_empty() and time < 1:
		await get_tree().process_frame
		time += get_process_delta_time()
		move_hand(RIGHT, arm_at(time))
		trackers[RIGHT].set_input("grip", clampf(1 - (time - RELEASE) / 0.05, 0, 1))
		if time > RELEASE - 0.025 and not has_happened:
			has_happened = true
			mishap.call()


func check_thrown(velocity):
	if check_eq(thrown.size(), 1):
		check_near(thrown[0], velocity, 0.45)


func test_a_ball_lands_where_ballistics_says():
	check_eq(hand(RIGHT).get_held(), ball)
	await swing()
	check_thrown(meant())
	var start = ball.position
	var velocity = ball.linear_velocity
	while ball.position.y > 0.12:
		await get_tree().physics_frame
	var flight = (velocity.y + sqrt(velocity.y ** 2 + 19.6 * (start.y - 0.1))) / 9.8
	check_near(ball.position.z, start.z + velocity.z * flight, 0.15)
	check_near(ball.position.z, start.z + meant().z * flight, 0.4)


func test_more_frames_than_ticks_while_walking():
	Engine.physics_ticks_per_second = 50
	push_stick(LEFT, Vector2.RIGHT)
	for frame in 30:
		await get_tree().process_frame
		# A tick's walk, since the hand moves the ball later in the frame.
		check_near(ball.position, hand(RIGHT).global_position, player.walking_speed / 50 + 0.001)
	await swing()
	check_thrown(meant() + Vector3.RIGHT * player.walking_speed)


func test_a_snap_turn_in_mid_swing_turns_the_throw():
	await swing(push_stick.bind(RIGHT, Vector2.LEFT))
	check_thrown(meant().rotated(Vector3.UP, player.snap_turn))


func test_a_teleport_in_mid_swing_adds_nothing_and_takes_the_ball_along():
	await swing(player.teleport.bind(Vector3(30, 0, 20)))
	check_thrown(meant())
	check_near(ball.position, Vector3(30, 1.8, 20), 1.0)


func test_a_dropped_frame():
	var stall = func():
		Engine.time_scale = 2
		await get_tree().process_frame
		Engine.time_scale = 1
	await swing(stall)
	check_near(thrown[0], meant(), 0.9)


func test_a_tracking_jump():
	var jump = func(): offset = Vector3.RIGHT * 0.4
	await swing(jump)
	check_thrown(meant())


func test_a_glitch_of_one_frame():
	await swing(func(): move_hand(RIGHT, arm_at(RELEASE) + Vector3.RIGHT * 0.4))
	check_thrown(meant())


func test_a_drop_stays_gentle_with_power():
	hand(RIGHT).get_estimator().power = 3
	for frame in 30:
		move_hand(RIGHT, arm_at(0) + Vector3.RIGHT * frame * 0.01)
		trackers[RIGHT].set_input("grip", float(frame < 29))
		await get_tree().process_frame
	check_near(thrown[0], Vector3.RIGHT * 0.6, 0.03)


func test_passing_between_hands():
	await reach_for(LEFT, ball.position)
	await squeeze(LEFT)
	check_eq([hand(LEFT).get_held(), hand(RIGHT).get_held()], [ball, null])
	await squeeze(RIGHT, 0.0)
	await reach_for(LEFT, Vector3(0.1, 1, 0))
	await seconds(1)
	check_near(ball.position, Vector3(0.1, 1, 0), 0.01, "inside its holder")
	check_near(player.position, Vector3.ZERO, 0.01, "the holder")


func test_the_held_body_may_be_freed():
	ball.free()
	await seconds(1)
	check_eq([hand(RIGHT).get_held(), thrown], [null, [null]])
	await squeeze(RIGHT, 0.0)
	var next = add_ball(arm_at(0))
	await frames(3)
	await squeeze(RIGHT)
	check_eq(hand(RIGHT).get_held(), next)


func test_a_held_body_stops_at_a_wall_and_is_dropped_if_left_behind():
	add_box(StaticBody3D.new(), Vector3(0.02, 4, 4), {position = Vector3(0.6, 2, 0)})
	await frames(2)
	await reach_for(RIGHT, ball.position + Vector3.RIGHT * 0.6)
	await seconds(0.5)
	check_near(ball.position.x, 0.54, 0.02)
	check_eq(hand(RIGHT).get_held(), ball)
	await reach_for(RIGHT, ball.position + Vector3.RIGHT * 2)
	check(ball.position.x < 0.56 and hand(RIGHT).get_held() == null)


func test_a_held_body_pushes_another():
	var other = add_ball(ball.position + Vector3.RIGHT * 0.3, [])
	other.freeze = false
	other.gravity_scale = 0
	for frame in 20:
		move_hand(RIGHT, arm_at(0) + Vector3.RIGHT * frame * 0.03)
		await get_tree().process_frame
	check(other.linear_velocity.x > 1)


func test_the_nearest_surface_is_taken_and_only_what_is_marked():
	var at = hand(LEFT).global_position
	add_ball(at + Vector3.UP * 0.05, [])
	add_ball(at + Vector3.RIGHT * 0.15)
	var crate = add_box(
		RigidBody3D.new(), Vector3.ONE, {position = at + Vector3.FORWARD * 0.53, freeze = true}
	)
	var grabbable = add(ThrowGrabbable.new(), {}, crate)
	await frames(3)
	check_eq(hand(LEFT).get_target(), crate)
	await squeeze(LEFT)
	check_eq(grabbable.get_hand(), hand(LEFT))
	grabbable.enabled = false
	await frames()
	check_eq([hand(LEFT).get_held(), grabbable.get_hand()], [null, null])


func test_snap_brings_the_grip_point_to_the_hand():
	var tool = add_ball(hand(LEFT).global_position + Vector3.UP * 0.1, [])
	var point = add(
		ThrowGrabbable.new(),
		{snap = true, position = Vector3.BACK * 0.2, rotation = Vector3.UP},
		tool
	)
	await frames(3)
	await squeeze(LEFT)
	await frames(2)
	check(point.global_transform.is_equal_approx(hand(LEFT).global_transform))


func test_a_handle_is_held_but_not_moved_and_handlers_may_call_back():
	var at = hand(LEFT).global_position
	var handle = add(ThrowGrabbable.new(), {position = at})
	await frames(3)
	await squeeze(LEFT)
	trackers[LEFT].set_input("trigger", 0.5)
	await reach_for(LEFT, at + Vector3.UP)
	check_eq([handle.position, handle.get_trigger(), handle.get_rider()], [at, 0.5, player])
	handle.released.connect(func(by): by.grab(ball))
	await squeeze(LEFT, 0.0)
	check_eq(hand(LEFT).get_held(), ball)


func test_a_lever_arm_speeds_up_a_body_that_is_held_away_from_the_hand():
	var speeds = []
	for share in [0.0, 1.0]:
		hand(RIGHT).lever_arm = share
		move_hand(RIGHT, SHOULDER)
		await squeeze(RIGHT, 0.0)
		await squeeze(RIGHT)
		ball.position = SHOULDER + Vector3.FORWARD * 0.3
		check(hand(RIGHT).grab(ball))
		for frame in 30:
			move_hand(RIGHT, SHOULDER, Basis(Vector3.UP, frame * 4.0 / 60))
			await frames(0)
		hand(RIGHT).release()
		speeds.append(ball.linear_velocity.length())
	check_near(speeds[0], 0.0, 0.05)
	check_near(speeds[1], 4.0 * 0.3, 0.1)
