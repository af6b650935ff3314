extends SceneTree
## The second process of test_network.gd.


func _initialize():
	await process_frame
	var peer = ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	peer.create_client("127.0.0.1", int(OS.get_cmdline_user_args()[0]))
	var room = preload("network_room.gd").new()
	root.add_child(room)
	room.join(peer)
	get_multiplayer().server_disconnected.connect(quit)
	create_timer(60).timeout.connect(quit)
