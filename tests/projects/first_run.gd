extends SceneTree
## Runs in a new project that has just been given the addon.


func _initialize():
	var world = Node3D.new()
	root.add_child(world)
	var nodes = {}
	for name in ["AngleAxis", "ConveyorBody", "CloudSea", "ThrowEstimator", "MoriGenerator"]:
		nodes[name] = ClassDB.instantiate(name)
		world.add_child(nodes[name])
	var thing = MeshInstance3D.new()
	thing.mesh = BoxMesh.new()
	thing.position = Vector3.LEFT * 3
	var tracker = AngleTracker.new()
	tracker.initial_turn = 1
	thing.add_child(tracker)
	thing.add_child(AngleCullMaterial.new())
	world.add_child(thing)
	nodes.MoriGenerator.add_child(MoriFloor.new())
	for frame in 10:
		nodes.ThrowEstimator.position.x += 2.0 / 60.0
		await process_frame

	var results = {
		tracker = is_equal_approx(tracker.net_turns, 1.5) and not tracker.is_present(),
		belt = nodes.ConveyorBody.get_current_speed() == 3.0,
		sea = nodes.CloudSea.get_height(Vector3.ZERO) != nodes.CloudSea.get_height(Vector3.ONE),
		estimator = absf(nodes.ThrowEstimator.get_linear_velocity().x - 2.0) < 0.01,
		village = nodes.MoriGenerator.generate() and world.find_child("Deck", true, false) != null,
		include = ResourceLoader.exists("res://addons/shikake/shaders/angle_cull.gdshaderinc"),
	}
	print("done" if false not in results.values() else results)
	quit()
