extends "village_case.gd"
## The addon's player goes up and down ladders with the stick alone.

var player
var tracker = XRControllerTracker.new()


func before_each():
	super()
	tracker.name = "left_hand"
	XRServer.add_tracker(tracker)
	player = add(load("res://addons/shikake/player.tscn").instantiate())


func after_each():
	XRServer.remove_tracker(tracker)


## Floors above and beside one another.
func random_ladders(seed_value):
	var random = RandomNumberGenerator.new()
	random.seed = seed_value
	var ladders = []
	for index in 24:
		var at = Vector3(index % 6, 0, index / 6) * 40
		var lower = random_floor(random, at)
		lower.scale = Vector3.ONE * 1.5
		var aside = at_angle(random.randf(), random.randf_range(2, 7), random.randf_range(2.4, 7))
		var floors = [lower, random_floor(random, at + aside)]
		if index % 2:
			floors.reverse()
		ladders.append(add_bridge(floors[0], floors[1], {kind = MoriBridge.KIND_LADDER}))
	generator.generate()
	return ladders


func go_to(goal):
	for frame in 500:
		var way = goal - player.position
		if way.length() < 0.25 and player.is_on_floor():
			tracker.set_input("primary", Vector2.ZERO)
			return true
		tracker.set_input("primary", Vector2(0, 0.8))
		var gaze = way.slide(Vector3.UP).normalized() + Vector3.DOWN * float(way.y < -0.3)
		player.get_head().global_basis = Basis.looking_at(gaze)
		await get_tree().physics_frame
	tracker.set_input("primary", Vector2.ZERO)
	return false


func test_every_ladder_of_a_random_village_is_climbed_both_ways():
	for ladder in random_ladders(1):
		var ends = Array(generator.get_bridge_points(ladder))
		ends.sort_custom(func(a, b): return a.y < b.y)
		var inward = (ends[-1] - ends[0]).slide(Vector3.UP).normalized()
		var stops = [ends[-1] + inward * 0.6, ends[0] - inward * 0.5]
		player.position = stops[1] + Vector3.UP * 0.1
		player.velocity = Vector3.ZERO
		await seconds(0.2)
		for stop in stops:
			check(
				await go_to(stop), "%s: at %s, short of %s" % [ladder.name, player.position, stop]
			)
