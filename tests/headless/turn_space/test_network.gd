extends TestCase

var room
var guest


func after_each():
	multiplayer.multiplayer_peer.close()
	room.queue_free()
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	OS.kill(guest)


func _process(_delta):
	# Frames run as fast as they can here, and would flood the guest.
	OS.delay_msec(4)


func test_two_processes_see_each_other_only_within_half_a_turn():
	var peer = ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	check_eq(peer.create_server(0), OK)
	room = add(preload("network_room.gd").new(), {}, get_tree().root)
	room.join(peer)
	# The guest joins late, so it can learn this turn only by being told.
	room.axis.viewer_turns = 1.25
	var script = get_script().resource_path.get_base_dir().path_join("network_guest.gd")
	var project = ProjectSettings.globalize_path("res://")
	guest = OS.create_instance(
		["--headless", "--path", project, "--script", script, "--", peer.host.get_local_port()]
	)
	await multiplayer.peer_connected

	for case in [
		[1.25, 0.25, false],
		[1.25, 0.8, true],
		[1.25, 1.7, true],
		[1.25, 1.8, false],
		[1.25, 4.1, true],
		[2.25, 4.1, false]
	]:
		room.axis.viewer_turns = case[0]
		room.walk.rpc(case[1], case[0])
		var seen_by_guest = await room.answered
		while absf(room.axis.get_turns(room.other()) - case[1]) > 1e-3:
			await frames()
		check_near(seen_by_guest[0], case[0], 1e-3)
		check_eq(
			[seen_by_guest[1], room.axis.is_present(room.other())], [case[2], case[2]], str(case)
		)
