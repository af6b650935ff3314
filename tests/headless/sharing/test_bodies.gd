extends "session_case.gd"


func test_a_held_thing_stays_in_the_hand_and_a_throw_leaves_it_on_the_same_arc():
	furnish = func(world): add_shared(world, "Ball", Vector3(0, 0.1, 0)).linear_damp_mode = 1
	await gather(3)
	var balls = party.all("Ball")
	var seen_hand = party.sessions[2].get_avatar(id_of(1)).get_node("RightHand")
	grab(1, "Ball")
	await seconds(0.05)
	check(party.all("Ball/Shared")[1].is_mine(), "it waited for the host")
	for tick in 120:
		hand_of(1).get_parent().global_position = Vector3(sin(tick * 0.1), 0.1 + tick * 0.01, 0)
		await frames(0)
		if tick > 70:
			check_near(balls[2].global_position, seen_hand.global_position, 0.005)
	var start = balls[1].global_position
	var velocity = Vector3(0, 5, 4)
	hand_of(1).release_with(velocity, Vector3.ZERO)
	var path = []
	for tick in 72:
		path.append(balls[2].global_position)
		await frames(0)
	var flight = path.filter(func(at): return at.z > 0.005)
	check_near(flight[0], start, 0.2, "it leaves from")
	for at in flight.slice(8):
		var time = at.z / velocity.z
		check_near(
			at, start + velocity * time + Vector3.DOWN * 4.9 * time * (time + 1 / 60.0), 0.03
		)
	for tick in range(1, path.size()):
		check_near(path[tick], path[tick - 1], 0.2, "it jumps:")
	await seconds(4)
	check_agreed("Ball")


func test_of_two_who_grab_together_one_lets_go_and_all_agree_who():
	furnish = func(world): add_shared(world, "Box", Vector3(0, 0.1, 0))
	await gather(3)
	for pair in [[1, 2], [0, 1], [2, 1], [2, 0]]:
		pair.map(grab.bind("Box"))
		await seconds(1.5)
		var holders = pair.filter(func(peer): return hand_of(peer).get_held() != null)
		check_eq(holders.size(), 1)
		check_eq(owners_of("Box"), [id_of(holders[0]), id_of(holders[0]), id_of(holders[0])])
		hand_of(holders[0]).release()
		await seconds(1.5)


func test_a_thing_can_be_passed_from_hand_to_hand_unless_it_says_not():
	furnish = func(world):
		add_shared(world, "Gift", Vector3(0, 0.1, 0))
		add_shared(world, "Own", Vector3(2, 0.1, 0)).get_node("Shared").can_be_snatched = false
	await gather(3)
	for case in [["Gift", 2], ["Own", 1]]:
		for peer in [1, 2]:
			grab(peer, case[0])
			await seconds(1.5)
		check_eq(owners_of(case[0])[0], id_of(case[1]))
		check(hand_of(case[1]).get_held() != null and hand_of(3 - case[1]).get_held() == null)


func test_a_stack_that_a_guest_builds_on_stands_and_falls_alike_when_it_is_hit():
	furnish = func(world):
		add_shared(world, "Ball", Vector3(-2, 0.1, 0))
		for level in 4:
			add_shared(world, "Box%d" % level, Vector3(0, 0.15 + level * 0.3, 0), 0.3)
	await gather(3)
	grab(2, "Box3")
	for tick in 61:
		hand_of(2).get_parent().global_position = Vector3(
			tick * 0.001, 1.06 + sin(tick * PI / 60) * 0.3, 0
		)
		await frames(0)
	hand_of(2).release_with(Vector3.ZERO, Vector3.ZERO)
	for second in 6:
		await seconds(1)
		for top in party.all("Box3"):
			check_near(top.position, Vector3(0.06, 1.04, 0), 0.04)
	grab(1, "Ball")
	hand_of(1).get_parent().global_position = Vector3(-2, 0.45, 0.05)
	await frames(5)
	hand_of(1).release_with(Vector3(12, 1.5, 0), Vector3.ZERO)
	await seconds(0.4)
	check_eq(owners_of("Box2")[1], id_of(1))
	await seconds(5)
	check(party.all("Box3")[0].position.y < 0.9, "it still stands")
	for path in ["Ball", "Box0", "Box1", "Box2", "Box3"]:
		check_agreed(path)
		check_eq(owners_of(path), [1, 1, 1])


func test_a_late_guest_gets_the_world_as_it_stands_and_resting_bodies_send_nothing():
	furnish = func(world):
		for index in 150:
			add_shared(world, "Box%d" % index, Vector3(index % 15, 0.1, 3 + index / 15))
	await gather(2)
	party.all("Box0")[0].queue_free()
	party.all("Box1")[0].position = Vector3(-20, 1, 0)
	party.all("Box2")[0].freeze = true
	party.all("Box2")[0].position.y = 5
	party.all("Box3/Shared")[1].take()
	party.all("Box3")[1].apply_central_impulse(Vector3(0, 3, -2))
	await seconds(5)
	await gather(1)
	check(not party.all("Box0").any(is_instance_valid))
	check(party.all("Box3")[2].position.z < 2.5 and party.all("Box2")[2].freeze)
	for index in range(1, 150):
		check_agreed("Box%d" % index)
	var before = party.relays[1].bytes[1]
	await seconds(2)
	check(party.relays[1].bytes[1] - before < 2 * 20 * 150, "more than two figures are sent")


func test_a_body_is_shared_again_after_every_peer_has_loaded_its_level_anew():
	furnish = func(world): add_shared(add(Node.new(), {name = "Level"}, world), "Box", Vector3.UP)
	await gather(2)
	party.all("Level/Box/Shared")[1].take()
	await seconds(1)
	for level in party.all("Level"):
		var world = level.get_parent()
		level.free()
		furnish.call(world)
		await seconds(0.5)
	party.all("Level/Box")[0].position.x = 2
	await seconds(2)
	check_agreed("Level/Box")


func test_a_copy_that_is_moved_by_a_peer_that_does_not_own_it_goes_back():
	furnish = func(world): add_shared(world, "Box", Vector3(0, 0.1, 0))
	await gather(2)
	party.all("Box")[1].position.x = 2
	await seconds(1.5)
	check_agreed("Box")
	check_near(party.all("Box")[0].position.x, 0.0, 0.01)
