extends "conveyor/belt_case.gd"
## `Engine.time_scale = 0` stops everything, and harms nothing.


func after_each():
	Engine.time_scale = 1


func hit_stop():
	await frames(30)
	Engine.time_scale = 0
	await frames(20)
	check_all_finite()
	Engine.time_scale = 1
	await frames(5)
	check_all_finite()


func check_all_finite():
	for node in find_children("*", "Node3D", true, false):
		check(node.global_transform.is_finite(), node.name)
		if node is RigidBody3D:
			var state = PhysicsServer3D.body_get_direct_state(node.get_rid())
			check((state.linear_velocity + state.angular_velocity).is_finite(), node.name)


func test_a_climber_and_what_a_hand_holds_stay_where_they_are():
	var ladder = add_box(Area3D.new(), Vector3(1, 5, 0.3), {position = Vector3(0, 2, -0.5)})
	ladder.add_to_group("climbable")
	var player = add(ShikakePlayer.new())
	var hand = add(ThrowHand.new(), {position = Vector3(9, 1, 0)})
	var ball = add_box(RigidBody3D.new(), Vector3.ONE * 0.1, {position = hand.position})
	ball.add_to_group("grabbable")
	check(player.get_hands()[0].grab(ladder) and hand.grab(ball))
	await hit_stop()
	check_near(player.position, Vector3.ZERO, 0.1)
	check_near(ball.position, hand.position, 0.01)
	check(hand.get_estimator().get_linear_velocity().is_finite())


func test_cargo_and_boats_go_on_afterwards():
	var belt = straight_belt({speed = 1})
	var cargo = add_cargo(belt, 1)
	add(CloudSea.new(), {position = Vector3.DOWN * 9, wave_height = 0})
	var boat = add_box(RigidBody3D.new(), Vector3.ONE, {position = Vector3(9, -9, 0)})
	[CloudFloat.new(), CloudDent.new()].map(boat.add_child)
	await hit_stop()
	await seconds(0.5)
	check_near(cargo.linear_velocity, Vector3.FORWARD, 0.05)
	check_near(boat.position, Vector3(9, -9, 0), 1.5)


func test_rides_go_on_afterwards():
	var railway = add(MoriRailway.new())
	for z in [0, -50]:
		add(MoriStation.new(), {position = Vector3(0, 3, z)}, railway)
	var lift = add(MoriLift.new(), {position = Vector3.RIGHT * 9})
	railway.call_ball(0)
	await frames(2)
	var handles = [
		railway.get_node("Ball"), lift.find_children("*", "ThrowGrabbable", true, false)[0]
	]
	var holders = []
	for handle in handles:
		var rider = add(CharacterBody3D.new(), {position = handle.global_position})
		holders.append(add(ShikakeHolder.new(), {}, rider))
		check(holders[-1].grab(handle))
	await hit_stop()
	check(holders.all(func(holder): return holder.is_carried()))
	check(holders[0].global_position.z < -0.05)
