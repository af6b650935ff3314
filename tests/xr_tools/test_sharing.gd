extends "rig_case.gd"

const Party = preload("res://runner/party.gd")
const START = Vector3(0, 1.2, 0.3)


func add_crate(parent):
	var crate = add_solid(
		"objects/pickable",
		Vector3.ONE * 0.2,
		{name = "Crate", position = START, gravity_scale = 0.0},
		parent
	)
	add(ShikakeShared.new(), {name = "Shared"}, crate)
	return crate


func add_plain_crate(parent):
	var crate = add_box(
		RigidBody3D.new(),
		Vector3.ONE * 0.2,
		{name = "Crate", position = START, gravity_scale = 0.0},
		parent
	)
	crate.add_to_group("grabbable")
	add(ShikakeShared.new(), {}, crate)


func test_a_pickable_is_seen_in_the_avatars_hand_and_is_dropped_when_it_is_snatched():
	var party = add(Party.new())
	var host = party.add_peer(add_plain_crate)
	get_tree().set_multiplayer(SceneMultiplayer.new(), "%s/Own" % get_path())
	var own = add(Node3D.new(), {name = "Own"})
	var crate = add_crate(own)
	crate.add_collision_exception_with(body)
	party.sessions.append(
		add(ShikakeSession.new(), {rig = origin, port = party.add_relay().port}, own)
	)
	party.sessions[1].join()
	await party.settle()
	await take(RIGHT, START)
	move_hand(RIGHT, Vector3(0.4, 1.5, -0.4))
	await seconds(1.5)
	var copy = party.all("Crate")[0]
	var avatar = host.get_avatar(own.multiplayer.get_unique_id())
	check_near(
		avatar.get_node("RightHand").global_position, controllers[RIGHT].global_position, 0.01
	)
	check(crate.is_picked_up() and crate.position.distance_to(START) > 0.5)
	check_near(copy.position, crate.position, 0.01)
	check(add(ThrowHand.new(), {position = copy.position}, host.get_parent()).grab(copy))
	await seconds(1)
	check(not crate.is_picked_up())
	party.sessions[1].leave()
	get_tree().set_multiplayer(null, own.get_path())
