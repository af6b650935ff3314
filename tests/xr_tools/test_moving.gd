extends "rig_case.gd"


func board_railway():
	var railway = MoriRailway.new()
	for place in [Vector3(0, 2.6, -0.4), Vector3(0, 4.6, -40.4)]:
		add(MoriStation.new(), {position = place}, railway)
	add(railway)
	await frames(2)
	await take(RIGHT, railway.find_child("Forward0", true, false).global_position)
	await take(RIGHT, railway.get_node("Ball").global_position)
	return railway


func test_it_rides_the_railway_to_its_end():
	add_box(StaticBody3D.new(), Vector3(6, 1, 6), {position = Vector3(0, 1.5, -41)})
	var railway = await board_railway()
	await seconds(5)
	check(body.position.z < -12, "it is at %s" % body.position)
	check_near(controllers[RIGHT].global_position, railway.get_node("Ball").global_position, 0.01)
	await railway.ride_ended
	await seconds(1)
	check_near(head.global_position, Vector3(0, 3.7, -40), 0.3)
	check(body.on_ground and body.head_behavior_mode == 1)


func test_a_rider_outlasts_the_system_menu_and_keeps_their_momentum_on_letting_go():
	await board_railway()
	await seconds(4)
	var hand = controllers[RIGHT].position
	await open_menu()
	move_hand(RIGHT, hand)
	await seconds(0.5)
	check(body.position.y > 0)
	await squeeze(RIGHT)
	await squeeze(RIGHT, 0.0)
	await frames(2)
	check_near(body.velocity.z, -5.0, 0.2)
	check(body.velocity.y < 0.2, "it falls")


func test_it_takes_the_lift_up_and_down_from_anywhere_in_its_room():
	head.position.x = 2.0
	var lift = add(MoriLift.new(), {position = Vector3(2, 0.01, -0.5)})
	await frames(10)
	await take(RIGHT, lift.get_node("Ball").global_position)
	var hand = controllers[RIGHT].position
	for leg in [[0.2, 2.0], [0.0, 2.0], [0.2, 6.0], [-0.3, 0.0]]:
		var before = lift.get_height()
		move_hand(RIGHT, hand + Vector3.UP * leg[0])
		await seconds(5.0 if leg[1] != 2 else 1.5)
		if leg[0] == 0:
			check_near(lift.get_height(), before, 0.05, "it stands still")
		elif leg[1] != 2:
			check_near(lift.get_height(), leg[1], 0.01)
		check_near(head.global_position, Vector3(2, lift.get_height() + 1.7, 0), 0.15)


func test_it_climbs_a_villages_ladder_onto_the_deck():
	var village = add(MoriGenerator.new(), {auto_update = false})
	var decks = [Vector3(0, 0, 2), Vector3(0, 3, -2.6)].map(
		func(at): return add(MoriFloor.new(), {position = at}, village)
	)
	var ladder = add(MoriBridge.new(), {kind = MoriBridge.KIND_LADDER}, village)
	ladder.from_floor = decks[0]
	ladder.to_floor = decks[1]
	village.generate()
	await frames(3)
	var area = get_tree().get_first_node_in_group("climbable")
	var rungs = area.global_position
	body.teleport(Transform3D(Basis(), Vector3(rungs.x, 0.02, rungs.z + 0.6)))
	await frames(10)
	for pull in 4:
		var side = pull % 2
		var along = (origin.position.y + 1.5 - rungs.y) / area.global_basis.y.y
		await take(side, rungs + area.global_basis.y * along)
		await squeeze(1 - side, 0.0)
		var from = controllers[side].position
		for frame in 31:
			move_hand(side, from - area.global_basis.y * frame * (0.02 if pull < 3 else 0.03))
			await get_tree().process_frame
	check(origin.position.y > 2.2, "it got to %s" % origin.position)
	for frame in 31:
		move_hand(RIGHT, controllers[RIGHT].position + Vector3.BACK * 0.03)
		await frames(1)
	await squeeze(RIGHT, 0.0)
	await seconds(1.5)
	trackers[LEFT].set_input("primary", Vector2(0, 0.5))
	await seconds(0.7)
	check(body.on_ground and body.position.z < 0.5)
	check_near(body.position.y, 3.0, 0.05)


func test_it_rides_a_belt_round_a_bend_and_walks_on_it():
	var curve = ConveyorCurve.new()
	curve.load_text("0 0 2\n0 0 -2\n0 0 -4\n1 0 -6.5\n4 0 -7.5\n8 0 -7.5\n20 0 -7.5")
	var belt = add(ConveyorBody.new(), {curve = curve, speed = 1.5, width = 1.5})
	belt.position.y = 1
	await frames(3)
	body.teleport(Transform3D(Basis(), Vector3(0, 1.05, 0)))
	await seconds(9)
	check_near(head.global_position.z, -7.5, 0.5)
	for leg in [[0, 1.5], [1, 4.5]]:
		trackers[LEFT].set_input("primary", Vector2(leg[0], 0))
		await seconds(0.5)
		var before = head.global_position
		await seconds(1)
		check_near(head.global_position - before, Vector3.RIGHT * leg[1], 0.15)


func aim_teleport(at):
	var from = controllers[LEFT].position
	move_hand(LEFT, from, Basis.looking_at(origin.to_local(at) - from))
	trackers[LEFT].set_input("trigger_click", true)
	await frames(5)
	return controllers[LEFT].get_node("FunctionTeleport")


func test_it_teleports_onto_the_floor_that_is_seen_in_the_next_room():
	ground.free()
	for height in [0.0, 0.6, -3.0]:
		body.teleport(Transform3D(Basis(), at_angle(0.7, 2)))
		var axis = add(AngleAxis.new())
		for turn in 3:
			var room = add(AngleGroup.new(), {turn = turn}, axis)
			var middle = Vector3.UP * ((height if turn == 1 else 0.0) - 0.1)
			add_box(StaticBody3D.new(), Vector3(30, 0.2, 30), {position = middle}, room)
		await frames(20)
		var teleport = await aim_teleport(at_angle(0.06, 3, 1.2))
		check(teleport.can_teleport)
		check_near(teleport.get_node("Target").global_position.y, height, 0.01)
		trackers[LEFT].set_input("trigger_click", false)
		await seconds(1.5)
		check_near(body.position.y, height, 0.03)
		check_eq(floori(axis.viewer_turns), 1)
		axis.free()


func test_beside_an_axis_a_teleport_lands_where_it_would_without_one():
	add_box(StaticBody3D.new(), Vector3(1, 9, 9), {position = Vector3(3, 0, 0)})
	for aim in [Vector3(0, 1, -3), Vector3(3, 1.2, 0), Vector3(3, 4, 0)]:
		var teleport = await aim_teleport(aim)
		var plain = [teleport.can_teleport, teleport.last_target_transform.origin]
		var axis = add(AngleAxis.new(), {position = Vector3(0, 0, 30)})
		teleport.is_teleporting = false
		await open_menu()
		await aim_teleport(aim)
		check_eq(teleport.can_teleport, plain[0])
		if plain[0]:
			check_near(teleport.last_target_transform.origin, plain[1], 0.15)
		await open_menu()
		check_near(head.global_position, Vector3.UP * 1.7, 0.05, "the menu calls it off")
		axis.free()


func test_it_can_be_taken_away_in_mid_ride_and_added_again():
	var railway = await board_railway()
	await seconds(1)
	fitting.free()
	await seconds(1)
	check_eq([railway.get_node("Ball").get_hand(), body.head_behavior_mode], [null, 1])
	check(pickups[RIGHT].is_processing() and body.on_ground)
	add(ShikakeXRTools.new(), {}, origin)
	var handle = add(ThrowGrabbable.new(), {position = head.global_position})
	await take(LEFT, handle.position)
	check_eq(handle.get_rider(), body)


func test_outside_a_rig_it_says_so():
	expect_message("has to be below an XROrigin3D")
	add(ShikakeXRTools.new())
	await frames(2)
	check_eq(get_child(-1).get_child_count(true), 0)


func test_it_wades_in_cloud_with_one_node():
	ground.free()
	var sea = add(CloudSea.new(), {endless = true, position = Vector3.DOWN * 3})
	var walker = add(CloudWalker.new(), {furrow_radius = 0}, body)
	await seconds(3)
	check_near(Vector2(body.position.x, body.position.z).length(), 0.0, 0.2, "it slides")
	trackers[LEFT].set_input("primary", Vector2(0, 1))
	for look in 10:
		await seconds(0.5)
		check(body.on_ground)
		check_near(body.position.y, sea.get_height(body.position) - walker.sink, 0.05)
		check_near(origin.position.y, body.position.y, 0.15, "the view lags uphill")
	check(body.position.z < -12, "it is at %s" % body.position)
