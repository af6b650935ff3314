extends TestCase
## Every bridge can be walked, or says why not.

const SPEED = 4.0

var generator


func before_each():
	generator = add(MoriGenerator.new(), {auto_update = false})


func add_floor(at, properties = {}):
	properties.position = at
	return add(MoriFloor.new(), properties, generator)


func add_bridge(from, to, properties = {}):
	properties.merge({from_floor = from, to_floor = to})
	return add(MoriBridge.new(), properties, generator)


func add_trunk(at, radius):
	var root = add(
		MoriJoint.new(), {position = at + Vector3.DOWN * 9, scale = Vector3.ONE * radius}, generator
	)
	add(MoriJoint.new(), {position = Vector3.UP * 18 / radius}, root)


## A point of the deck that is straight on from a bridge's end, and half a metre from the edge.
func beyond(end, inward):
	for step_back in 40:
		var at = end + inward * step_back * 0.05
		# Only a deck has anything this far below its top.
		if cast_ray(at + Vector3.DOWN, at + Vector3.DOWN * 0.2):
			return at + inward * 0.45
	return end


## Sends a capsule over each bridge and back, all at once. Returns the bridges that stopped one.
func walk(bridges):
	await seconds(0.05)
	var walks = []
	for bridge in bridges:
		var points = generator.get_bridge_points(bridge)
		var onward = (points[-1] - points[0]).slide(Vector3.UP).normalized()
		var start = beyond(points[0], -onward)
		var walker = add_character(start + Vector3.UP * 0.02)
		walker.collision_layer = 0
		walker.get_child(0).position.y = 0.9
		walker.get_child(0).shape.radius = 0.3
		walker.get_child(0).shape.height = 1.8
		walks.append(
			{bridge = bridge, walker = walker, goals = [beyond(points[-1], onward), start]}
		)
	for tick in 900:
		await get_tree().physics_frame
		for each in walks:
			var way = each.goals[0] - each.walker.position
			var fall = each.walker.velocity.y - 9.8 / 60
			each.walker.velocity = (
				(way * Vector3(30, 0, 30)).limit_length(SPEED) + Vector3.UP * fall
			)
			each.walker.move_and_slide()
			if way.length() < 0.15:
				each.goals.pop_front()
		walks = walks.filter(func(each): return not each.goals.is_empty())
		if walks.is_empty():
			break
	return walks.map(func(each): return "%s at %s" % [each.bridge.name, each.walker.position])


func test_bridges_meet_a_rectangle_at_any_heading():
	var bridges = []
	for index in 24:
		var center = Vector3(index % 6 * 40, 0, index / 6 * 40)
		var deck = add_floor(center, {shape = MoriFloor.SHAPE_RECTANGLE, size = Vector2(8, 5)})
		var other = add_floor(center + at_angle(index / 24.0 + 0.01, 14, index % 3 - 1))
		bridges.append(add_bridge(deck, other))
	generator.generate()
	check_eq(await walk(bridges), [])


func test_ends_keep_clear_of_a_trunk_a_ladder_and_each_other():
	var deck = add_floor(Vector3.ZERO, {radius = 6})
	add_trunk(Vector3(4.8, 0, 0), 0.7)
	var far = add_floor(Vector3.RIGHT * 18, {radius = 5})
	var twins = add_floor(Vector3.FORWARD * 18, {radius = 5})
	var below = add_floor(Vector3(-7, -4, 0), {radius = 4})
	add_bridge(
		deck, below, {kind = MoriBridge.KIND_LADDER, use_from_end = true, from_end = Vector2(-6, 0)}
	)
	var others = [far, twins, twins, add_floor(Vector3.LEFT * 20)]
	var bridges = others.map(func(other): return add_bridge(deck, other))
	generator.generate()
	check_eq(await walk(bridges), [])


func test_a_way_that_cannot_be_walked_says_why():
	var causes = {
		"narrower than": func(_at, bridge): bridge.width = 0.4,
		"steeper than": func(_at, bridge): bridge.to_floor.position.y = 9,
		"no room": func(_at, bridge): bridge.to_floor.radius = 0.5,
		"a trunk": func(at, _bridge): add_trunk(at, 0.6),
		"a floor is": func(at, _bridge): add_floor(at + Vector3.UP, {radius = 1.5}),
	}
	for cause in causes:
		var at = Vector3.BACK * generator.get_child_count() * 10
		causes[cause].call(
			at, add_bridge(add_floor(at + Vector3.LEFT * 8), add_floor(at + Vector3.RIGHT * 8))
		)
		expect_message(cause)
	for way in [Vector3.RIGHT, Vector3.BACK]:
		add_bridge(add_floor(Vector3.DOWN * 20 + way * 12), add_floor(Vector3.DOWN * 20 - way * 12))
		expect_message("another bridge")
	generator.generate()


func random_floor(random, at):
	var properties = {rotation = Vector3.UP * random.randf() * TAU, shape = random.randi() % 4}
	properties.radius = random.randf_range(3, 4.5)
	properties.size = Vector2(random.randf_range(3, 8), random.randf_range(3, 8))
	properties.angle = random.randf_range(1.5, 5.5)
	properties.polygon = PackedVector2Array(
		range(6).map(
			func(corner): return Vector2.from_angle(corner * TAU / 6) * random.randf_range(2.5, 4.5)
		)
	)
	var deck = add_floor(at, properties)
	if deck.shape == MoriFloor.SHAPE_CIRCLE:
		add_trunk(at + at_angle(random.randf(), random.randf() * 2), 0.6)
	return deck


## Returns its bridges.
func random_village(seed_value):
	var random = RandomNumberGenerator.new()
	random.seed = seed_value
	var decks = []
	var bridges = []
	for index in 64:
		var scatter = Vector3(
			random.randf_range(-2, 2), random.randf() * 1.6, random.randf_range(-2, 2)
		)
		decks.append(random_floor(random, Vector3(index % 8, 0, index / 8) * 16 + scatter))
		for other in [index - 1 if index % 8 else -1, index - 8]:
			if other >= 0:
				var width = random.randf_range(0.9, 2.0)
				bridges.append(add_bridge(decks[other], decks[index], {width = width}))
	generator.generate()
	return bridges


func test_every_bridge_of_a_random_village_is_walked_both_ways():
	check_eq(await walk(random_village(18)), [])


func test_the_one_bridge_that_a_crowded_corner_blocks_is_the_one_that_is_named():
	expect_message('MoriBridge43": it cannot be walked')
	var stuck = await walk(random_village(17))
	check_eq(stuck.map(func(text): return text.get_slice(" ", 0)), ["MoriBridge43"])
