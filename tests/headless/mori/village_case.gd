extends TestCase
## A generator, and the means to put markers below it and to walk what it builds.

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


## A point of the deck that is straight on from a bridge's end, and half a metre from the edge.
func beyond(end, inward):
	for step_back in 40:
		var at = end + inward * step_back * 0.05
		# Only a deck has anything this far below its top.
		if cast_ray(at + Vector3.DOWN, at + Vector3.DOWN * 0.2):
			return at + inward * 0.45
	return end


func add_walker(at):
	var walker = add_character(at + Vector3.UP * 0.02)
	walker.collision_layer = 0
	walker.get_child(0).position.y = 0.9
	walker.get_child(0).shape.radius = 0.3
	walker.get_child(0).shape.height = 1.8
	return walker


## From the deck at one end of a way to the deck at the other.
func route_of(way):
	var points = Array(generator.get_bridge_points(way))
	var ends = [[0, 1], [-1, -2]].map(
		func(pair): return (points[pair[0]] - points[pair[1]]).slide(Vector3.UP).normalized()
	)
	if way.kind == MoriBridge.KIND_BRIDGE:
		return [beyond(points[0], ends[0]), beyond(points[-1], ends[1])]
	var sparse = range(0, points.size(), 2).map(func(index): return points[index])
	return [points[0] + ends[0] * 0.9] + sparse + [points[-1], points[-1] + ends[1] * 0.9]


## Sends a capsule over each way and back, all at once. Returns the ways that stopped one.
func walk(ways):
	await seconds(0.05)
	var routes = {}
	for way in ways:
		var back = route_of(way)
		back.reverse()
		routes[way.name] = route_of(way) + back
	return await follow(routes)


## The same for routes by their names, each as points.
func follow(routes):
	var walks = routes.keys().map(
		func(key): return {name = key, walker = add_walker(routes[key][0]), goals = routes[key]}
	)
	var stuck = []
	while not walks.is_empty():
		await get_tree().physics_frame
		for each in walks:
			var way = each.goals[0] - each.walker.position
			var fall = each.walker.velocity.y - 9.8 / 60
			each.walker.velocity = (
				(way * Vector3(30, 0, 30)).limit_length(SPEED) + Vector3.UP * fall
			)
			each.walker.move_and_slide()
			each.patience = each.get("patience", 30 + way.length() * 30) - 1
			if way.slide(Vector3.UP).length() < 0.15 and absf(way.y) < 0.35:
				each.goals.pop_front()
				each.erase("patience")
			elif each.patience < 0:
				stuck.append(
					"%s at %s, short of %s" % [each.name, each.walker.position, each.goals[0]]
				)
				each.goals = []
		walks = walks.filter(func(each): return not each.goals.is_empty())
	return stuck
