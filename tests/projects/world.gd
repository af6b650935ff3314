extends "demo_case.gd"
## Walks the demo's village, listens to it and uses its menu.

## In each house's own space: a place outside its door, and one well inside.
const WAYS_IN: Dictionary[String, Array] = {
	"CottageFloor/Cottage": [Vector3(3.4, 0.1, 1.0), Vector3(-1.4, 0.1, 0.9)],
	"FarFloor/Roundhouse": [Vector3(-2.9, 0.1, 2.9), Vector3(-1.2, 0.1, 1.2)],
	"TeaFloor/TeaHouse": [Vector3(0.0, 0.1, 2.4), Vector3(0.0, 0.1, 0.7)],
	"BoatmanFloor/Boathouse": [Vector3(0.0, 0.1, -2.3), Vector3(0.1, 0.1, 0.3)],
}


func play() -> void:
	await _walk_every_way()
	await _visit_houses()
	await _fall()
	await _listen()
	await _use_menu()
	await start()
	check(
		"comfort is remembered", player.body.smooth_turn_speed * player.body.seated_eye_height > 0
	)


func _walk_every_way() -> void:
	var village: MoriGenerator = node("Village")
	for bridge: MoriBridge in village.find_children("*", "MoriBridge"):
		if bridge.kind == MoriBridge.KIND_LADDER:
			continue
		var way: PackedVector3Array = village.get_bridge_points(bridge)
		for direction: String in ["there", "back"]:
			player.body.teleport(way[0] + Vector3.UP * 0.15)
			for point: Vector3 in way:
				await player.walk_to(point)
			var is_across: bool = player.body.global_position.distance_to(way[-1]) < 0.5
			check("%s can be walked %s" % [bridge.name, direction], is_across)
			way.reverse()
	var map: RID = village.get_world_3d().navigation_map
	for deck: MoriFloor in village.find_children("*", "MoriFloor"):
		var goal: Vector3 = NavigationServer3D.map_get_closest_point(map, deck.global_position)
		var path: PackedVector3Array = NavigationServer3D.map_get_path(
			map, Vector3(1.5, 0, 9), goal, true
		)
		check("%s can be reached" % deck.name, path[-1].distance_to(goal) < 0.1)


func _visit_houses() -> void:
	for path: String in WAYS_IN:
		var house: MoriHouse = node("Village/" + path)
		var outside: Vector3 = WAYS_IN[path][0]
		var inside: Vector3 = WAYS_IN[path][1]
		player.body.teleport(house.to_global(outside))
		check("%s can be entered" % house.name, await player.walk_to(house.to_global(inside)))
	var desk: Node3D = node("Village/BoatmanFloor/Boathouse/Indoors/Desk")
	var crate: RigidBody3D = RigidBody3D.new()
	crate.shape_owner_add_shape(crate.create_shape_owner(crate), BoxShape3D.new())
	desk.add_child(crate)
	crate.position.y = 1.3
	await player.wait(0.5)
	check("a desk bears what is put on it", crate.position.y > 1.1)
	crate.free()


func _fall() -> void:
	player.body.teleport(Vector3(14.0, 0.0, 22.0))
	await player.wait(3.0)
	check("a fall ends at the start", player.body.position.distance_to(Vector3(1.5, 0, 10)) < 0.2)


func _listen() -> void:
	var steps: AudioStreamPlayer = node("Footsteps")
	var ropes: AudioStreamPlayer = node("Footsteps/Ropes")
	var wind: AudioStreamPlayer = node("OutdoorSounds/Wind")
	steps.stop()
	ropes.stop()
	player.walk_to(Vector3(1.5, 0.0, 7.0))
	check("steps are heard", await player.wait_for(steps.is_playing, 1.0))
	check("no rope creaks on a deck", not await player.wait_for(ropes.is_playing, 1.5))
	player.body.teleport(Vector3(8.0, 0.1, 0.0))
	player.walk_to(Vector3(11.0, 0.0, 0.0))
	check("ropes creak on a bridge", await player.wait_for(ropes.is_playing, 1.0))
	await player.wait(2.0)
	var outdoors: float = wind.volume_linear
	check("the wind blows", wind.playing and outdoors > 0.1)
	await games.enter_hut()
	await player.wait(1.0)
	check("the hut shuts the wind out", wind.volume_linear < outdoors / 10.0)
	var ball: Ball = node("HoopGame/Balls/Red1")
	var impact: AudioStreamPlayer3D = ball.get_node("Impact")
	ball.global_position += Vector3.BACK
	check("a ball thuds on the deck", await player.wait_for(impact.is_playing, 1.0))


func _use_menu() -> void:
	var menu: Menu = node("Visitor/Menu")
	var climate: Climate = node("Climate")
	player.hold_key(KEY_ESCAPE, true)
	await player.wait(0.1)
	check("Esc shows the settings", menu.settings.is_visible_in_tree())
	player.hold_key(KEY_ESCAPE, false)
	player.hold_key(KEY_ESCAPE, true)
	await player.wait(0.1)
	check("Esc hides them again", not menu.is_open)
	var left: XRControllerTracker = _add_controller("left_hand")
	var right: XRControllerTracker = _add_controller("right_hand")
	left.set_input("ax_button", true)
	check("X shows the panel", (menu.get_node("Panel") as Node3D).visible)
	for text: String in ["Night", "Gale", "Smooth", "Seated", "1", "0", ".", "7", "Del"]:
		await _point_at(menu, right, text)
	check("the beam sets the hour", climate.is_night())
	check("the beam sets the weather", climate.weather.wind_strength == 1.0)
	check(
		"the beam sets comfort", player.body.smooth_turn_speed * player.body.seated_eye_height > 0
	)
	check("the beam types", (menu.settings.get_node("%Address") as LineEdit).text == "10.")
	XRServer.remove_tracker(left)
	XRServer.remove_tracker(right)


func _add_controller(title: String) -> XRControllerTracker:
	var tracker: XRControllerTracker = XRControllerTracker.new()
	tracker.name = title
	XRServer.add_tracker(tracker)
	return tracker


## As a hand in a headset does, from the hip.
func _point_at(menu: Menu, hand: XRControllerTracker, text: String) -> void:
	await player.wait(0.1)
	var panel: Sprite3D = menu.get_node("Panel")
	for button: Button in menu.settings.find_children("*", "Button", true, false):
		if button.text == text:
			var pixel: Vector2 = (
				button.get_global_rect().get_center() - panel.texture.get_size() / 2.0
			)
			var goal: Vector3 = panel.to_global(Vector3(pixel.x, -pixel.y, 0.0) * panel.pixel_size)
			var hip: Transform3D = Transform3D(Basis(), panel.to_global(Vector3(0.3, -0.4, 0.8)))
			var origin: Node3D = player.body.get_node("Origin")
			var aim: Transform3D = origin.global_transform.inverse() * hip.looking_at(goal)
			hand.set_pose(
				"aim", aim, Vector3.ZERO, Vector3.ZERO, XRPose.XR_TRACKING_CONFIDENCE_HIGH
			)
			for trigger: float in [0.0, 1.0, 0.0]:
				hand.set_input("trigger", trigger)
				await player.wait(0.05)
