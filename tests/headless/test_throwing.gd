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
