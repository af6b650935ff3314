extends "village_case.gd"
## Characters find their way.


func before_each():
	super()
	generator.use_navigation = true


## The map is brought up to date on another thread.
func settled_map():
	var map = generator.get_world_3d().navigation_map
	for pause in 20:
		OS.delay_msec(10)
		await get_tree().physics_frame
	return map


func path(map, from, to):
	return Array(NavigationServer3D.map_get_path(map, from, to, true))


func test_a_capsule_follows_the_paths_to_every_deck_and_house_of_a_grown_village():
	generator.grow_village(Vector2(70, 47), 4)
	generator.generate()
	var map = await settled_map()
	var start = generator.get_node("Plaza").transform * (Vector3.LEFT * 6)
	var routes = {}
	for place in generator.get_children():
		if place is MoriFloor or place is MoriHouse:
			var aside = Vector3.LEFT * (3.6 if place is MoriFloor else 0.0)
			var goal = NavigationServer3D.map_get_closest_point(map, place.transform * aside)
			check_near(goal, place.position, 5.0 if place is MoriFloor else 2.2, place.name)
			routes[place.name] = path(map, start, goal)
			check_near(routes[place.name][-1], goal, 0.05, place.name)
	check_eq(await follow(routes), [])


func test_an_agent_is_told_of_a_ladder_a_railway_and_a_lift_in_a_bake():
	var low = add_floor(Vector3.ZERO, {radius = 7})
	var high = add_floor(Vector3.UP * 4, {radius = 3})
	add_bridge(low, high, {kind = MoriBridge.KIND_LADDER})
	add_floor(Vector3(40, 4, 0))
	add_floor(Vector3(49, 10, 0))
	var railway = add(MoriRailway.new())
	for x in [1, 38]:
		add(MoriStation.new(), {position = Vector3(x, 6.6, 0)}, railway)
	add(MoriLift.new(), {position = Vector3(44.5, 4, 0)})
	generator.enabled = false
	var baked = add(saved_and_loaded_scene(generator.bake()))
	for node in baked.find_children("*"):
		check_eq(ClassDB.class_get_api_type(node.get_class()), ClassDB.API_CORE, node.name)
	var walker = add(Node3D.new(), {position = Vector3.BACK * 6})
	var agent = add(NavigationAgent3D.new(), {}, walker)
	var kinds = []
	agent.link_reached.connect(func(link): kinds.append(link.owner.get_meta("kind")))
	await settled_map()
	agent.target_position = Vector3(50, 10, 0)
	for tick in 400:
		await get_tree().physics_frame
		walker.position = walker.position.move_toward(agent.get_next_path_position(), 0.4)
	check(agent.is_target_reached(), "it stopped at %s" % walker.position)
	check_eq(kinds, ["ladder", "railway", "lift"])


func saved_and_loaded_scene(root):
	var packed = PackedScene.new()
	packed.pack(root)
	root.free()
	return packed.instantiate()
