extends SceneTree
## Checks that the demo's systems work together. With `--join` it is the second player.

const PORT: String = "--port=27721"


func _initialize() -> void:
	change_scene_to_file("res://demo/world.tscn")
	await scene_changed
	if OS.get_cmdline_user_args():
		await create_timer(600.0).timeout
		quit()
		return
	var facts: Dictionary[String, bool] = {}
	var axis: AngleAxis = current_scene.get_node("Hut")
	var parcel: RigidBody3D = axis.get_node("Library/Parcel")
	var player: ShikakePlayer = current_scene.get_node("Visitor")
	var sea: CloudSea = current_scene.get_node("Clouds/CloudSea")
	var belt: ConveyorBody = current_scene.get_node("SkyBelt/Belt")
	var landed: RigidBody3D = current_scene.get_node("BaggageBelt/Suitcase")
	var sunk: RigidBody3D = current_scene.get_node("BaggageBelt/Suitcase2")
	await create_timer(1.0).timeout
	var turns: float = axis.get_turns(parcel)
	var start: Vector3 = player.position
	var arrivals: Array[Node3D] = []
	belt.cargo_entered.connect(arrivals.append)
	landed.global_position = Vector3(-5.2, 2.0, -6.2)
	sunk.global_position = Vector3(-12.0, 0.0, 30.0)
	player.position = Vector3(-10.0, 0.0, 20.0)
	while sunk.global_position.y > sea.get_height(sunk.global_position):
		await process_frame
	var around: float = sea.get_height(sunk.global_position + Vector3.RIGHT * 0.01)
	sea.dent_depth = 0.0
	facts["a suitcase dents the cloud"] = sea.get_height(sunk.global_position) - around > 1.0
	await create_timer(22.0).timeout
	facts["a suitcase lands on the belt"] = landed in arrivals
	facts["a fall returns the player"] = player.position.distance_to(start) < 0.2
	facts["cargo goes from turn to turn"] = absf(axis.get_turns(parcel) - turns) > 1.0
	var village: MoriGenerator = current_scene.find_children("*", "MoriGenerator")[0]
	for bridge: MoriBridge in village.find_children("*", "MoriBridge"):
		if bridge.kind == MoriBridge.KIND_BRIDGE:
			var way: PackedVector3Array = (
				village.global_transform * village.get_bridge_points(bridge)
			)
			facts["%s can be walked" % bridge.name] = await _crosses(player, way[0], way[-1])
			facts["%s can be walked back" % bridge.name] = await _crosses(player, way[-1], way[0])
	facts["a second player joins"] = await _has_guest()
	var ring: MoriCounterRing = current_scene.find_children("*", "MoriCounterRing")[0]
	facts["the ring counts both"] = ring.get_shown() == 2
	print("done" if false not in facts.values() else str(facts))
	quit()


func _crosses(player: ShikakePlayer, from: Vector3, to: Vector3) -> bool:
	var ahead: Vector3 = (to - from).slide(Vector3.UP).normalized()
	player.teleport(from - ahead * 0.8 + Vector3.UP * 0.05)
	player.get_head().global_basis = Basis.looking_at(ahead)
	var key: InputEventKey = InputEventKey.new()
	key.physical_keycode = KEY_W
	key.pressed = true
	Input.parse_input_event(key)
	for tick: int in 600:
		await physics_frame
		if (player.global_position - to).dot(ahead) > 0.8:
			break
	key = key.duplicate()
	key.pressed = false
	Input.parse_input_event(key)
	return player.global_position.distance_to(to + ahead * 0.8) < 0.3


func _has_guest() -> bool:
	var visitors: Visitors = current_scene.get_node("Visitors")
	visitors.port = PORT.get_slice("=", 1).to_int()
	visitors.bind_address = "127.0.0.1"
	visitors.host()
	var script: Script = get_script()
	var project: String = ProjectSettings.globalize_path("res://")
	var options: PackedStringArray = ["--headless", "--xr-mode", "off", "--path", project]
	options.append_array(["--script", script.resource_path, "--", PORT, "--join=127.0.0.1"])
	var guest: int = OS.create_process(OS.get_executable_path(), options)
	var deadline: int = Time.get_ticks_msec() + 60_000
	while get_nodes_in_group("players").is_empty() and Time.get_ticks_msec() < deadline:
		OS.delay_msec(10)
		await process_frame
	OS.kill(guest)
	return get_node_count_in_group("players") == 1
