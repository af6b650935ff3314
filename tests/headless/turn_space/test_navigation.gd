extends "rooms_case.gd"
## Characters with a plain NavigationAgent3D, on meshes that the engine has baked.

var walker
var agent


func before_each():
	await super()
	add_box(StaticBody3D.new(), Vector3(0.4, 6, 0.4), {}, axis)
	walker = add_character(at_angle(0.3, 3), rooms[0])
	agent = add(NavigationAgent3D.new(), {path_height_offset = 0.5}, walker)


## A floor that is a little larger in each room, with walls on it.
func add_region(parent, walls = []):
	var region = add(NavigationRegion3D.new(), {navigation_mesh = NavigationMesh.new()}, parent)
	var side = 14 + parent.get_index()
	add_box(StaticBody3D.new(), Vector3(side, 1, side), {position = Vector3.DOWN / 2}, region)
	for wall in walls:
		add_box(StaticBody3D.new(), wall.size, {position = wall.get_center()}, region)
	var mesh = region.navigation_mesh
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	region.bake_navigation_mesh(false)
	return region


## Returns how far it has walked.
func follow_path(each_tick = func(): pass):
	var walked = 0.0
	for tick in 1500:
		each_tick.call()
		var way = (agent.get_next_path_position() - walker.position) * Vector3(1, 0, 1)
		if agent.is_navigation_finished():
			break
		await step(walker, way.normalized() * 4)
		walked += 4.0 / 60
	return walked


func test_a_chaser_goes_round_the_pillar_as_often_as_it_takes():
	axis.period = 7
	add_region(self)
	for turns in [1.25, 3.25, 2.25]:
		axis.viewer_turns = turns
		await follow_path(func(): agent.target_position = viewer.position)
		check_near(axis.get_turns(walker), turns, 0.15)
		check(agent.is_target_reached())
		await seconds(0.1)
		check_eq([agent.target_desired_distance, agent.path_desired_distance], [1.0, 1.0])


func test_it_walks_round_its_own_rooms_walls_and_through_no_others():
	# With the default, any agent cuts the corner of a wall and sticks there.
	agent.path_desired_distance = 0.3
	add_region(rooms[0], [AABB(Vector3(-5.5, 0, -0.2), Vector3(5.5, 2, 0.4))])
	add_region(rooms[1])
	add_region(rooms[2], [AABB(Vector3(-8, 0, -1.5), Vector3(8, 2, 0.4))])
	agent.target_position = at_angle(0.6, 3)
	check(await follow_path() > 9, "it went through the wall")
	check_near(axis.get_turns(walker), 0.6, 0.07)

	var marker = add(Marker3D.new(), {position = at_angle(0.7, 3)}, rooms[1])
	agent.target_position = marker.position
	check(await follow_path() < 12, "it went round another room's wall")
	check_near(axis.get_turns(walker), 1.7, 0.07)

	# A place that is nothing's is in its own room, even if the next room's is nearer.
	agent.target_position = at_angle(0.05, 4)
	await follow_path()
	check_near(axis.get_turns(walker), 1.05, 0.05)

	axis.set_agent_target(agent, at_angle(0.1, 3), 2.1)
	await follow_path()
	check_near(axis.get_turns(walker), 2.1, 0.07)


func test_a_barred_way_ends_at_the_bar_until_the_room_is_baked_again():
	axis.period = 5
	add_region(rooms[0])
	var region = add_region(rooms[1], [AABB(Vector3(-9, 0, -0.2), Vector3(9, 2, 0.4))])
	var seen = []
	agent.path_changed.connect(func(): seen.assign(agent.get_current_navigation_path()))
	axis.set_agent_target(agent, at_angle(0.7, 4), 1.7)
	await follow_path()
	check(not agent.is_target_reached() and axis.get_turns(walker) < 1.5)
	check_eq(seen, Array(agent.get_current_navigation_path()))
	region.get_child(1).free()
	region.bake_navigation_mesh(false)
	# The server takes in a new mesh on a thread of its own.
	for tick in 10:
		OS.delay_msec(10)
		await get_tree().physics_frame
	axis.set_agent_target(agent, at_angle(0.7, 4), 1.7)
	await follow_path()
	check_near(axis.get_turns(walker), 1.7, 0.05)
	expect_message("is no NavigationAgent3D")
	axis.set_agent_target(walker, Vector3.ZERO, 0)
