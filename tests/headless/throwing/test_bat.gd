extends PlayerCase
## A held bat meets a floating ball.

const HOME = Vector3(0, 3, 0)


## Swings a bat that is 0.8 m long from its end. `pose_at` takes the metres that its tip has gone.
## Returns the ball's greatest velocity.
func hit(pose_at, speed, phase):
	move_hand(RIGHT, HOME, pose_at.call(0.0).basis)
	await squeeze(RIGHT, 0.0)
	var tip = Vector3.UP * 0.7
	var place = {transform = pose_at.call(0.0).translated_local(Vector3.UP * 0.4), freeze = true}
	var bat = add_box(RigidBody3D.new(), Vector3(0.07, 0.8, 0.07), place)
	bat.add_to_group("grabbable")
	var ball = add_ball(pose_at.call(speed * (3 + phase) / 60) * tip, [])
	ball.mass = 0.06
	ball.gravity_scale = 0
	ball.freeze = false
	await frames(3)
	await squeeze(RIGHT)
	await frames(3)
	var fastest = Vector3.ZERO
	for frame in 7:
		var pose = pose_at.call(speed * frame / 60)
		move_hand(RIGHT, pose.origin, pose.basis)
		await get_tree().process_frame
		if ball.linear_velocity.length() > fastest.length():
			fastest = ball.linear_velocity
	check_eq(hand(RIGHT).get_held(), bat)
	ball.free()
	bat.free()
	return fastest


func test_a_bat_drives_a_ball_at_its_own_speed():
	for speed in [5.0, 25.0]:
		for heading in 3:
			var turn = Basis(Vector3.UP, heading * 2.0)
			var straight = func(way): return Transform3D(turn, HOME + turn.z * way)
			for phase in [0.1, 0.5, 0.8]:
				check_near(await hit(straight, speed, phase), turn.z * speed, speed * 0.1)


func test_the_tip_of_a_bat_that_is_swung_from_the_wrist_hits_too():
	var round_wrist = func(way): return Transform3D(Basis(Vector3.RIGHT, way / 0.7), HOME)
	for speed in [8.0, 20.0]:
		for phase in [0.1, 0.5, 0.8]:
			check_near((await hit(round_wrist, speed, phase)).length(), speed, speed * 0.2)
