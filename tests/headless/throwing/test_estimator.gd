extends TestCase

const METHODS = [ThrowEstimator.METHOD_ADAPTIVE, ThrowEstimator.METHOD_PLANE_FIT]


func test_a_thrown_body_lands_where_ballistics_says():
	var velocity = Vector3(1, 5, -4)
	for method in METHODS:
		var hand = add(Node3D.new(), {rotation = Vector3(0.3, 1, 0)})
		var estimator = add(ThrowEstimator.new(), {method = method}, hand)
		for frame in 20:
			await get_tree().process_frame
			hand.position += velocity * get_process_delta_time()
		await get_tree().process_frame
		var start = hand.position
		var ball = add_box(
			RigidBody3D.new(), Vector3.ONE * 0.1, {position = start, linear_damp_mode = 1}
		)
		ball.linear_velocity = estimator.get_linear_velocity()
		await seconds(0.1)
		while ball.position.y > start.y:
			await get_tree().physics_frame
		check_near(ball.position - start, Vector3(1, 0, -4) * 2 * 5 / 9.8, 0.12)
		ball.free()


func test_the_centre_of_mass_is_what_is_sampled():
	var estimator = add(
		ThrowEstimator.new(), {auto_sample = false, center_of_mass = Vector3.RIGHT * 0.1}
	)
	for frame in range(-20, 1):
		estimator.add_sample(
			frame / 200.0, Transform3D(Basis(Vector3.UP, frame / 100.0), Vector3.ZERO)
		)
	check_near(estimator.get_linear_velocity(), Vector3.FORWARD * 0.2, 0.002)
	check_near(estimator.get_angular_velocity(), Vector3.UP * 2, 0.01)
	estimator.reset()
	check_eq(estimator.get_linear_velocity(), Vector3.ZERO)


func test_a_handler_of_released_can_read_the_throw():
	var estimator = add(ThrowEstimator.new(), {auto_sample = false, power = 2})
	var throws = []
	estimator.released.connect(func(): throws.append(estimator.get_linear_velocity()))
	for frame in 12:
		estimator.add_sample(
			frame / 90.0, Transform3D(Basis(), Vector3.UP * frame / 18.0), float(frame < 9)
		)
	check_eq(throws.size(), 1)
	check_near(throws[0], Vector3.UP * 10, 0.01)


func test_bad_samples_get_one_message_and_spoil_nothing():
	var estimator = add(ThrowEstimator.new(), {auto_sample = false})
	expect_message("not finite")
	estimator.add_sample(0.0, Transform3D())
	estimator.add_sample(NAN, Transform3D())
	estimator.add_sample(0.05, Transform3D(Basis(), Vector3.INF))
	estimator.add_sample(0.1, Transform3D(Basis(), Vector3.UP))
	check_near(estimator.get_linear_velocity(), Vector3.UP * 10, 0.001)


func test_no_odd_input_gives_an_absurd_throw():
	var cases = [[], [0.0], [0.0, 0.0, 0.0], [0.3, 0.2, 0.1], [0.0, 1e-9, 2e-9], [0.0, 5.0, -5.0]]
	for times in cases:
		for method in METHODS:
			var estimator = add(ThrowEstimator.new(), {auto_sample = false, method = method})
			for index in times.size():
				estimator.add_sample(times[index], Transform3D(Basis(), Vector3.UP * index))
			check_eq(estimator.get_linear_velocity(), Vector3.ZERO, str(times))
			check_eq(estimator.get_angular_velocity(), Vector3.ZERO)


func test_a_swing_is_recorded_and_replayed():
	var estimators = [0, 1].map(
		func(_index): return add(ThrowEstimator.new(), {auto_sample = false})
	)
	var throws = []
	for estimator in estimators:
		estimator.released.connect(func(): throws.append(estimator.get_linear_velocity()))
	for frame in 40:
		var pose = Transform3D(Basis(Vector3.LEFT, frame * 0.1), Vector3.ZERO)
		estimators[0].add_sample(
			frame / 90.0, pose.translated_local(Vector3.UP), (39 - frame) / 4.0
		)
	var path = "user://swing_%d.csv" % OS.get_process_id()
	check_eq(estimators[0].save_swing(path), OK)
	check_eq(estimators[1].replay_swing(path), OK)
	check_near(throws[1], throws[0], 1e-3)
	check_near(throws[0].length(), 9.0, 0.1)

	FileAccess.open(path, FileAccess.WRITE).store_string("t,px,py,pz\n0,1,two,3")
	expect_message("line 2, column 3")
	check_eq(estimators[1].replay_swing(path), ERR_PARSE_ERROR)
	check_eq(estimators[1].get_swing().times.size(), 40)
	DirAccess.remove_absolute(path)
	expect_message("cannot be opened")
	check_eq(estimators[1].replay_swing(path), ERR_FILE_NOT_FOUND)


func test_a_lead_is_taken_out_and_kept_in_recordings():
	var leading = add(ThrowEstimator.new(), {auto_sample = false, pose_lead = 0.04})
	for frame in 41:
		var ahead = frame / 100.0 + 0.04
		leading.add_sample(frame / 100.0, Transform3D(Basis(), Vector3.UP * 10 * ahead * ahead))
	check_near(leading.get_linear_velocity(), Vector3.UP * 8, 0.05)
	var path = "user://lead_%d.csv" % OS.get_process_id()
	leading.save_swing(path)
	var other = add(ThrowEstimator.new(), {auto_sample = false})
	other.replay_swing(path)
	check_near(other.get_linear_velocity(), Vector3.UP * 8, 0.05)
	check_eq(other.pose_lead, 0.0)
	DirAccess.remove_absolute(path)


func test_the_time_scale_changes_no_throw():
	var origin = add(XROrigin3D.new())
	var estimator = add(ThrowEstimator.new(), {}, origin)
	for time_scale in [0.1, 0.0, 10.0, 1.0]:
		Engine.time_scale = time_scale
		for frame in 150:
			await get_tree().process_frame
			# A hand moves in real time, and a ride in the game's.
			estimator.position.x += 3.0 / 60
			origin.position.z += 2.0 * get_process_delta_time()
		await get_tree().process_frame
		check_near(estimator.get_linear_velocity().x, 3.0, 0.01, str(time_scale))
		if time_scale > 0:
			check_near(estimator.get_linear_velocity().z, 2.0, 0.01, str(time_scale))
		estimator.reset()


func test_the_xr_tools_adapter_replaces_a_dropped_pickables_velocity():
	var pickup_script = GDScript.new()
	pickup_script.source_code = "extends Node3D\nsignal has_picked_up(what)\nvar picked_up_object"
	pickup_script.reload()
	var pickup = add(pickup_script.new())
	add(load("res://addons/shikake/xr_tools_throw.gd").new(), {}, pickup)
	var ball = add(RigidBody3D.new())
	ball.add_user_signal("dropped")
	pickup.picked_up_object = ball
	pickup.has_picked_up.emit(ball)
	for frame in 20:
		pickup.position.x += 3.0 / 60
		await get_tree().process_frame
	ball.emit_signal("dropped", ball)
	check_near(ball.linear_velocity, Vector3.RIGHT * 3, 0.01)
