extends "village_case.gd"
## Every way can be walked, or says why not.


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


## Floors beside and above one another, joined by every kind of stair.
func random_stairs(seed_value):
	var random = RandomNumberGenerator.new()
	random.seed = seed_value
	var stairs = []
	for index in 36:
		var at = Vector3(index % 6, 0, index / 6) * 70
		var kind = [MoriBridge.KIND_STAIRS, MoriBridge.KIND_RAMP, MoriBridge.KIND_SPIRAL][index % 3]
		var is_stacked = kind == MoriBridge.KIND_SPIRAL or index % 2 == 0
		var lower = random_floor(random, at)
		var upper = add_floor(at + Vector3.UP * random.randf_range(3, 7), {radius = 5})
		if is_stacked:
			lower.scale = Vector3.ONE * 1.6
			lower.angle = 5.5
		else:
			upper.position += at_angle(random.randf(), random.randf_range(10, 18), -2)
		var floors = [lower, upper] if index % 4 < 2 else [upper, lower]
		var width = random.randf_range(0.9, 1.8)
		stairs.append(add_bridge(floors[0], floors[1], {kind = kind, width = width}))
	generator.generate()
	return stairs


func test_every_stair_of_a_random_village_is_walked_both_ways():
	check_eq(await walk(random_stairs(5)), [])


func test_every_way_of_a_grown_village_is_walked_both_ways():
	add_box(StaticBody3D.new(), Vector3(200, 1, 200), {position = Vector3.DOWN * 6})
	generator.grow_village(Vector2(70, 70), 7)
	generator.generate()
	check_eq(await walk(generator.find_children("*", "MoriBridge")), [])


func test_a_stair_that_cannot_be_built_or_walked_says_why():
	var causes = {
		"nothing to climb": func(stair): stair.to_floor.position.y = 0,
		"narrower than": func(stair): stair.width = 0.5,
		"over 60 m high": func(stair): stair.to_floor.position.y = 70,
		"one floor above the other": func(stair): stair.kind = MoriBridge.KIND_SPIRAL,
		"no flight fits": func(stair): stair.to_floor.radius = 0.5,
	}
	for cause in causes:
		var at = Vector3.BACK * generator.get_child_count() * 10
		var floors = [add_floor(at), add_floor(at + Vector3(14, 3, 0))]
		causes[cause].call(add_bridge(floors[0], floors[1], {kind = MoriBridge.KIND_STAIRS}))
		expect_message(cause)
	generator.generate()
