extends TestCase
## A rig of nothing but an XROrigin3D, a camera and two ShikakeHolders.

var origin
var hands
var events = []


func before_each():
	origin = add(XROrigin3D.new())
	add(XRCamera3D.new(), {position = Vector3(0, 1.6, 0)}, origin)
	hands = [add(ShikakeHolder.new(), {}, origin), add(ShikakeHolder.new(), {}, origin)]
	hands[0].carry_started.connect(events.append.bind("started"))
	hands[0].carry_ended.connect(events.append)
	await frames(2)


func take(place, hand = hands[0]):
	hand.global_position = place
	await frames(3)
	return hand.grab(hand.get_target())


func test_it_rides_the_railway_and_is_told_so():
	var railway = MoriRailway.new()
	for z in [0, -80]:
		add(MoriStation.new(), {position = Vector3(0, 2.6, z)}, railway)
	add(railway)
	await frames(2)
	check(await take(railway.find_child("Forward0", true, false).global_position))
	await frames(2)
	check_eq(events, [], "an arrow carries nobody")
	hands[0].release()
	check(await take(railway.get_node("Ball").global_position))
	check_eq([events, hands[0].is_carried()], [["started"], true])
	await seconds(6)
	check(origin.position.z < -15)
	check_near(hands[0].global_position, railway.get_node("Ball").global_position, 0.01)
	hands[0].release()
	check_near(events[1], Vector3(0, 0, -5), 0.3)


func test_the_lift_takes_a_player_who_stands_far_from_the_middle_of_their_room():
	var lift = add(MoriLift.new(), {position = Vector3(2, 0, 0)})
	origin.get_child(0).position.x = 2.3
	await frames(2)
	check(await take(lift.get_node("Ball").global_position))
	await frames(2)
	hands[0].position.y += 0.2
	await seconds(5)
	check_near(origin.position, Vector3(0, 6, 0), 0.01)


func test_the_last_hand_on_a_ladder_pulls_and_the_other_takes_over_without_a_jump():
	var ladder = add_box(Area3D.new(), Vector3(1, 9, 0.2), {position = Vector3.FORWARD})
	ladder.add_to_group("climbable")
	for hand in hands:
		check(await take(Vector3(0, 1.5, -1), hand) and hand.is_climbing())
	for hand in hands:
		hand.position.y -= 0.3
	await frames(2)
	check_eq(hands[0].get_ladder_pull(), Vector3.ZERO)
	check_near(hands[1].get_ladder_pull(), Vector3.UP * 0.3, 1e-4)
	hands[1].release()
	hands[0].position.y -= 0.1
	check_near(hands[0].get_ladder_pull(), Vector3.UP * 0.1, 1e-4)


func test_a_handle_has_one_hand_of_either_kind_and_hears_of_each():
	var handle = add(ThrowGrabbable.new(), {carries_holder = true})
	var thrower = add(ThrowHand.new())
	var heard = []
	handle.grabbed.connect(heard.append)
	handle.released.connect(heard.append)
	hands[0].trigger = 0.5
	check(hands[0].grab(handle))
	check_eq([handle.get_rider(), handle.get_trigger()], [origin, 0.5])
	check(thrower.grab(handle) and hands[0].get_held() == null)
	check(hands[1].grab(handle) and thrower.get_held() == null)
	handle.enabled = false
	await frames(2)
	check_eq(heard, [hands[0], hands[0], thrower, thrower, hands[1], hands[1]])
	check_eq(events, ["started", Vector3.ZERO])


func test_it_refuses_bodies_and_lets_go_of_what_is_freed():
	var crate = add_box(RigidBody3D.new(), Vector3.ONE, {freeze = true})
	var point = add(ThrowGrabbable.new(), {}, crate)
	await frames(3)
	check(hands[0].get_target() == null and not [crate, point, null].any(hands[0].grab))
	var handle = add(ThrowGrabbable.new(), {carries_holder = true})
	hands[0].rider = add(Node3D.new())
	hands[0].grab(handle)
	check_eq(handle.get_rider(), hands[0].rider)
	handle.free()
	await frames(2)
	check_eq([events.size(), hands[0].is_carried()], [2, false])
