extends "session_case.gd"

var heard = []


func listen(session):
	for title in ["started", "failed", "ended", "player_joined", "player_left"]:
		session.connect(title, func(...arguments): heard.append([title] + arguments))
	return session


func test_nothing_listens_or_is_processed_until_it_is_told_to_host():
	var session = add(ShikakeSession.new(), {port = party.port, bind_address = "127.0.0.1"})
	var shared = add_shared(self, "Box", Vector3.ZERO).get_node("Shared")
	await frames(3)
	check_eq(PacketPeerUDP.new().bind(party.port, "127.0.0.1"), OK)
	for node in [session, shared]:
		check(not node.is_processing_internal() and not node.is_physics_processing_internal())
	check(shared.is_mine())
	session.host()
	check(PacketPeerUDP.new().bind(party.port, "127.0.0.1") != OK)
	session.leave()
	check(multiplayer.multiplayer_peer is OfflineMultiplayerPeer)


func test_players_get_avatars_names_a_clock_pins_and_a_count_that_leaves_out_a_server():
	furnish = func(world): add(MoriCounterRing.new(), {name = "Ring"}, world)
	party.add_peer(build, {dedicated = true})
	await gather(1, {player_name = "[b]Zoë\n森" + "!".repeat(99)})
	var late = listen(party.add_peer(build))
	party.all("Rig")[1].position = Vector3(7, 2, 1)
	await party.settle()
	check_eq(heard, [["player_joined", id_of(1)], ["started"]])
	check_eq(late.get_players().size(), 2)
	check_eq(late.get_name_of(id_of(1)), "[b]Zoë森" + "!".repeat(25))
	check_eq(party.all("Ring").map(func(ring): return ring.get_shown()), [2, 2, 2])
	check_near(late.get_time(), party.sessions[0].get_time(), 0.025)
	var avatar = late.get_avatar(id_of(1))
	check(avatar.is_in_group("players") and not avatar.get_node("LeftHand").visible)
	check_near(avatar.position, Vector3(7, 2, 1), 0.02)
	check_near(avatar.get_node("Head").global_position, Vector3(7, 3.6, 1), 0.002)
	check_near(avatar.get_node("RightHand").global_position, hand_of(1).global_position, 0.003)
	check_eq(avatar.get_node("Name").text, late.get_name_of(id_of(1)))


func test_an_avatar_of_ones_own_is_moved_by_the_names_of_its_parts():
	var model = Node3D.new()
	add(Node3D.new(), {name = "Head", scale = Vector3.ONE * 2}, model).owner = model
	var scene = PackedScene.new()
	scene.pack(model)
	model.free()
	var head = (await gather(2, {avatar_scene = scene})).get_avatar(1).get_node("Head")
	check_near(head.global_position, Vector3(3, 1.6, -0.5), 0.002)
	check_near(head.scale, Vector3.ONE * 2, 0.001)


func test_each_refusal_says_why_and_leaves_the_session_undisturbed():
	await gather(2, {password = "moss", game_version = "1.2", max_players = 2})
	for case in [
		[{password = "moss", game_version = "1.3"}, 'version "1.2" of the game, and this is "1.3"'],
		[{password = "", game_version = "1.2"}, "The password is wrong"],
		[{password = "moss", game_version = "1.2"}, "The session is full"],
		[{port = Party.Relay.free_port(), timeout = 1}, "The host did not answer"],
	]:
		heard.clear()
		var refused = listen(party.add_peer(build, case[0]))
		await party.settle()
		check(heard.size() == 1 and heard[0][0] == "failed" and case[1] in heard[0][1], str(heard))
		check_eq(refused.get_state(), ShikakeSession.STATE_OFFLINE)
	check_eq(party.sessions[0].multiplayer.get_peers().size(), 1)


func test_what_a_player_held_falls_when_they_leave_or_fall_silent():
	furnish = func(world):
		add_shared(world, "Box1", Vector3(0, 0.1, 0))
		add_shared(world, "Box2", Vector3(1, 0.1, 0))
	await gather(4, {timeout = 2})
	var ids = range(4).map(id_of)
	listen(party.sessions[3])
	for peer in [1, 2]:
		grab(peer, "Box%d" % peer)
		hand_of(peer).get_parent().position.y = 0.5
	await seconds(1)
	check_near(party.all("Box1")[3].position.y, 0.5, 0.02)
	party.relays[0].loss = 0
	party.sessions[1].leave()
	party.relays[1].loss = 1
	await seconds(5)
	check_eq(heard, [["player_left", ids[1]], ["player_left", ids[2]]])
	check_eq(party.sessions[2].get_state(), ShikakeSession.STATE_OFFLINE)
	for box in ["Box1", "Box2"]:
		check_near(party.all(box)[3].position.y, 0.1, 0.025)
		check_near(party.all(box)[3].position, party.all(box)[0].position, 0.01)


func test_when_the_host_goes_the_guests_are_told_and_play_on():
	furnish = func(world): add_shared(world, "Box", Vector3(0, 0.1, 0))
	var guest = listen(await gather(2))
	grab(0, "Box")
	hand_of(0).get_parent().position.y = 0.5
	await seconds(1)
	party.relays[0].loss = 0
	party.sessions[0].leave()
	for frame in 120:
		await frames(0)
		await get_tree().physics_frame
		# Godot logs an error if this is asked of a peer that has been disconnected.
		guest.multiplayer.is_server()
	check_eq(heard, [["player_left", 1], ["ended", "The host has left"]])
	check(party.all("Box/Shared")[1].is_mine() and guest.get_child_count(true) == 0)
	check_near(party.all("Box")[1].position.y, 0.1, 0.025)


func test_rubbish_and_floods_are_dropped_with_one_warning_and_guests_hear_only_the_host():
	await gather(3)
	party.relays[0].loss = 0
	var vandal = party.sessions[1].multiplayer
	expect_message("was dropped, because a packet is over the limit of 1200 bytes")
	var rubbish = PackedByteArray([0xd7])
	rubbish.resize(5000)
	vandal.send_bytes(rubbish, 1)
	await seconds(0.5)
	for count in 900:
		# From the host, this would say that its player has left.
		vandal.send_bytes([0xd7, 99, 0, 0, 7, 0], 0)
	await seconds(3)
	for session in party.sessions:
		check_eq(session.get_players().size(), 3)


func test_any_peer_will_do():
	var peers = [WebSocketMultiplayerPeer.new(), WebSocketMultiplayerPeer.new()]
	peers[0].create_server(party.port, "127.0.0.1")
	peers[1].create_client("ws://127.0.0.1:%d" % party.port)
	for peer in peers:
		party.sessions.append(add(ShikakeSession.new(), {}, party.add_world(build)))
		check_eq(party.sessions[-1].start_with(peer), OK)
	await party.settle()
	check_near(party.sessions[1].get_avatar(1).position, Vector3(3, 0, -0.5), 0.02)
