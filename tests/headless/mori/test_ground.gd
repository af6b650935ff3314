extends "village_case.gd"
## Trees, posts and stairs find the terrain.

const SLOPE = 0.2


## Its top is 8 m below the origin, and rises along X.
func add_hill():
	var place = Transform3D(Basis(Vector3.BACK, SLOPE), Vector3.DOWN * 8)
	var hill = {transform = place.translated_local(Vector3.DOWN * 0.5)}
	add_box(StaticBody3D.new(), Vector3(300, 1, 300), hill)


## How far the lowest point of a part is below the hill.
func depth_of(part):
	var mesh = generator.find_child(part, true, false).mesh
	var points = Array(mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX])
	return points.map(func(at): return at.x * tan(SLOPE) - 8 - at.y).max()


func test_a_trunk_and_posts_reach_the_hill_through_what_moves():
	add_hill()
	add_box(RigidBody3D.new(), Vector3(40, 1, 40), {position = Vector3.DOWN * 3, freeze = true})
	add_floor(Vector3.LEFT * 15)
	var root = add(MoriJoint.new(), {position = Vector3(-5, -4, 0), scale = Vector3.ONE}, generator)
	add(MoriJoint.new(), {position = Vector3.UP * 9}, root)
	generator.generate()
	check(depth_of("Bark") < -4 and depth_of("Trim") < -4, "they stand before they are told to")
	generator.stand_on_terrain = true
	generator.generate()
	check_near(depth_of("Bark"), 0.9, 0.5)
	check_near(depth_of("Trim"), 0.5, 0.1)
	check_eq(root.position.y, -4.0)


func test_terrain_that_gets_its_collision_late_is_found():
	generator.auto_update = true
	generator.stand_on_terrain = true
	add_floor(Vector3.ZERO)
	generator.generate()
	add(
		CSGBox3D.new(),
		{size = Vector3(30, 1, 30), use_collision = true, position = Vector3.DOWN * 5}
	)
	await seconds(0.1)
	while generator.is_busy():
		await frames()
	check_near(generator.find_child("Trim", true, false).get_aabb().position.y, -5.0, 0.05)


func test_every_kind_of_stair_comes_down_to_the_hill():
	add_hill()
	var stairs = []
	for kind in [MoriBridge.KIND_STAIRS, MoriBridge.KIND_RAMP, MoriBridge.KIND_SPIRAL]:
		var deck = add_floor(Vector3(0, 0, kind * 45 - 135), {radius = 5})
		stairs.append(add_bridge(deck, null, {kind = kind, to_ground = true}))
	var tree_deck = add_floor(Vector3.LEFT * 30, {radius = 6})
	generator.add_tree(tree_deck)
	generator.stand_on_terrain = true
	stairs.append(generator.join_to_ground(tree_deck))
	check_eq(stairs[-1].kind, MoriBridge.KIND_SPIRAL)
	generator.generate()
	for stair in stairs:
		var foot = generator.get_bridge_points(stair)[-1]
		check_near(foot.y, foot.x * tan(SLOPE) - 8, 0.25, stair.name)
	check_eq(await walk(stairs), [])
