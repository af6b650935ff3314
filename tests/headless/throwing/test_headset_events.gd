extends PlayerCase
## What a headset does in any ordinary session, and the options that its players expect.

var head_tracker


func before_each():
	await super()
	head_tracker = XRPositionalTracker.new()
	head_tracker.type = XRServer.TRACKER_HEAD
	head_tracker.name = "head"
	XRServer.add_tracker(head_tracker)
	trackers.append(head_tracker)


func move_head(at):
	var high = XRPose.XR_TRACKING_CONFIDENCE_HIGH
	head_tracker.set_pose("default", Transform3D(Basis(), at), Vector3.ZERO, Vector3.ZERO, high)
	await frames(3)


func open_menu():
	trackers[RIGHT].invalidate_pose("grip")
	trackers[RIGHT].set_input("grip", 0.0)
	push_stick(RIGHT, Vector2.ZERO)
	await seconds(0.5)


func take_ball():
	var ball = add_ball(hand(RIGHT).global_position)
	await frames(3)
	await squeeze(RIGHT)
	return ball


func test_what_is_held_outlasts_the_system_menu_until_the_next_squeeze():
	var ball = await take_ball()
	for frame in 10:
		move_hand(RIGHT, Vector3(0.3, 1, -0.4 - frame * 0.05))
		await get_tree().process_frame
	await open_menu()
	player.teleport(Vector3(10, 0, 0))
	await frames(3)
	# The hand comes back somewhere else, and open.
	move_hand(RIGHT, Vector3(0.4, 1.5, 0.4))
	await seconds(0.3)
	check_eq(hand(RIGHT).get_held(), ball)
	check_near(ball.position, hand(RIGHT).global_position, 0.02)
	await squeeze(RIGHT)
	await squeeze(RIGHT, 0.0)
	check_eq(hand(RIGHT).get_held(), null)
	check_near(ball.linear_velocity, Vector3.ZERO, 0.5)


func test_an_estimator_does_not_take_the_menu_for_a_release():
	var estimator = add(ThrowEstimator.new(), {}, hand(RIGHT).get_parent())
	var releases = []
	estimator.released.connect(releases.append.bind(true))
	await squeeze(RIGHT)
	await open_menu()
	move_hand(RIGHT, Vector3.UP)
	await frames(3)
	check_eq(releases, [])


func test_the_menu_calls_off_a_teleport():
	push_stick(RIGHT, Vector2.DOWN)
	await frames(5)
	await open_menu()
	check_near(player.position, Vector3.ZERO, 0.01)


func test_a_trackpad_walks_and_turns_only_while_it_is_pressed():
	for side in [LEFT, RIGHT]:
		trackers[side].profile = "/interaction_profiles/htc/vive_controller"
		push_stick(side, Vector2.RIGHT)
	await frames(10)
	check_near(player.position, Vector3.ZERO, 0.01)
	check_eq(player.get_head().global_rotation.y, 0.0)
	for side in [LEFT, RIGHT]:
		trackers[side].set_input("primary_click", true)
	await frames(10)
	check(player.position.length() > 0.3)
	check_near(player.get_head().global_rotation.y, -player.snap_turn, 1e-3)


func test_recentring_leaves_the_player_where_they_stand():
	await move_head(Vector3(1, 1.6, 0.5))
	player.recenter()
	await move_head(Vector3(0, 1.6, 0))
	check_near(player.position, Vector3(1, 0, 0.5), 0.01)
	check_near(player.get_head().global_position, Vector3(1, 1.6, 0.5), 0.01)


func test_a_seated_player_is_raised_and_can_still_duck():
	player.seated_eye_height = 1.7
	await move_head(Vector3.UP * 1.1)
	check_near(player.get_head().global_position.y, 1.7, 0.01)
	await move_head(Vector3.UP * 0.9)
	check_near(player.get_head().global_position.y, 1.5, 0.01)
	player.seated_eye_height = 0
	await frames(2)
	check_near(player.get_head().global_position.y, 0.9, 0.01)


func test_smooth_turning():
	player.smooth_turn_speed = 2
	push_stick(RIGHT, Vector2.LEFT)
	await seconds(0.5)
	check_near(player.get_head().global_rotation.y, 1.0, 0.07)


func test_a_grip_that_toggles_lets_go_at_its_second_opening():
	hand(RIGHT).grip_toggles = true
	var ball = await take_ball()
	for grip in [0.0, 1.0]:
		await squeeze(RIGHT, grip)
		check_eq(hand(RIGHT).get_held(), ball)
	await squeeze(RIGHT, 0.0)
	check_eq(hand(RIGHT).get_held(), null)


func test_a_runtimes_velocity_and_its_click_are_used_and_recorded():
	trackers[RIGHT].profile = "/interaction_profiles/htc/vive_controller"
	var estimator = hand(RIGHT).get_estimator()
	estimator.reset()
	estimator.pose_lead = 0.04
	var high = XRPose.XR_TRACKING_CONFIDENCE_HIGH
	var velocities = []
	for frame in 31:
		var arm = Vector3.UP.rotated(Vector3.LEFT, frame / 6.0) * 0.5
		velocities.append(Vector3.LEFT.cross(arm) * 10)
		var flung = Transform3D(Basis(), Vector3.UP + arm + velocities[-1] * 0.04)
		trackers[RIGHT].set_pose("grip", flung, velocities[-1], Vector3.ZERO, high)
		trackers[RIGHT].set_input("grip", float(frame < 30))
		await get_tree().process_frame
	var throw = estimator.get_linear_velocity()
	check_near(throw.length(), 5.0, 0.1, "the extrapolated poses move at 5.4 m/s")
	check_near(throw, velocities[28], 0.6)
	var path = "user://swing_of_a_wand_%d.csv" % OS.get_process_id()
	check_eq(estimator.save_swing(path), OK)
	check(FileAccess.get_file_as_string(path).get_slice("\n", 0).ends_with("lead,click,vx,vy,vz"))
	var other = add(ThrowEstimator.new(), {auto_sample = false})
	check_eq(other.replay_swing(path), OK)
	check_near(other.get_linear_velocity(), throw, 1e-3)
	DirAccess.remove_absolute(path)
