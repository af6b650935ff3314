extends "belt_case.gd"
## Merges and splits, from the curves alone.

const ANGLES = [20, 25, 50, 90]

## Each layout gets a place of its own, so that many run at once.
var layouts = 0


## The main belt's point at a distance from the junction.
func main_point(along, bend, rise):
	var flat = Vector3.FORWARD * along
	if bend != 0:
		flat = Vector3.LEFT / bend + (Vector3.RIGHT / bend).rotated(Vector3.UP, along * bend)
	return flat + Vector3.UP * along * rise


## Returns the main belt and the branch, which meet 12 m along the former.
func add_junction(degrees, is_merge, options = {}):
	layouts += 1
	var place = Vector3(layouts % 6 * 60, 0, layouts / 6 * 80)
	var rise = options.get("rise", 0.0)
	var speeds = options.get("speeds", [1.5, 1.5])
	var points = range(-24, 72).map(
		func(step): return main_point(step * 0.5, options.get("bend", 0.0), rise)
	)
	var main = belt_through(points, {position = place, speed = speeds[0]})
	var away = (Vector3.BACK if is_merge else Vector3.FORWARD).rotated(
		Vector3.UP, deg_to_rad(degrees)
	)
	away.y = -away.z * rise
	var ends = [away * 14, Vector3.ZERO] if is_merge else [Vector3.ZERO, away * 24]
	var branch = belt_through(ends, {position = place, speed = speeds[1]})
	main.set_meta("what", "%s° %s:" % [degrees, options])
	return [main, branch]


func variations(is_merge):
	var all = []
	for degrees in ANGLES:
		for side in [-1, 1]:
			all.append(add_junction(degrees * side, is_merge))
		all.append(add_junction(degrees, is_merge, {speeds = [3.0, 1.0]}))
		all.append(add_junction(-degrees, is_merge, {speeds = [1.0, 3.0]}))
		all.append(add_junction(degrees, is_merge, {rise = 0.2}))
		all.append(add_junction(-degrees, is_merge, {rise = -0.2}))
		all.append(add_junction(degrees, is_merge, {bend = 0.08 if is_merge else -0.08}))
	for degrees in [50, 90]:
		all.append(add_junction(-degrees, is_merge, {bend = 0.08 if is_merge else -0.08}))
	return all


## Notes the pieces that pass a place, and whether any is tipped or off its line there.
func add_finish(belt, offset):
	var passed = []
	var sensor = add_device(ConveyorSensor.new(), belt, offset)
	sensor.cargo_entered.connect(
		func(cargo):
			passed.append(cargo)
			check(cargo.global_basis.y.dot(sensor.global_basis.y) > 0.99, "a piece is tipped")
			check_near(
				cargo.global_basis.z.dot(sensor.global_basis.x), 0.0, 0.2, "a piece is askew:"
			)
			cargo.queue_free()
	)
	return passed


func test_two_streams_merge_at_any_angle_side_bend_slope_and_speed():
	var results = []
	for pair in variations(true):
		add_row(pair[0], 0.5, 6)
		add_row(pair[1], 0.5, 6)
		results.append([pair[0].get_meta("what"), add_finish(pair[0], 20)])
	await seconds(40)
	for result in results:
		check_eq(result[1].size(), 12, result[0])


func test_a_stream_splits_at_any_angle_side_bend_slope_and_speed():
	var results = []
	for pair in variations(false):
		add_row(pair[0], 0.5, 8, 0.9)
		add(ConveyorDiverter.new(), {}, pair[1])
		results.append([pair[0].get_meta("what"), add_finish(pair[0], 22), add_finish(pair[1], 9)])
	await seconds(30)
	for result in results:
		check_eq([result[1].size(), result[2].size()], [4, 4], result[0])


func test_full_streams_take_turns_and_never_touch():
	var pair = add_junction(90, true, {speeds = [1.0, 1.0]})
	var own = add_row(pair[0], 3, 8, 0.8)
	var all = own + add_row(pair[1], 5, 8, 0.8)
	var passed = heard(add_device(ConveyorSensor.new(), pair[0], 16).cargo_entered)
	for cargo in all:
		cargo.contact_monitor = true
		cargo.max_contacts_reported = 8
		cargo.body_entered.connect(func(other): check(other not in all, "two pieces touched"))
	await seconds(32)
	check_eq(passed.size(), 16)
	for index in 15:
		check((passed[index] in own) != (passed[index + 1] in own), "two in a row at %d" % index)


func test_cargo_passes_a_branch_with_no_diverter_at_an_even_speed():
	for is_merge in [true, false]:
		var pair = add_junction(25, is_merge)
		var box = add_cargo(pair[0], 6)
		await seconds(1)
		var worst = 0.0
		for tick in 360:
			var before = box.position
			await get_tree().physics_frame
			worst = maxf(worst, (box.position - before).distance_to(Vector3.FORWARD * 1.5 / 60))
		check_near(worst, 0.0, 0.004, "the worst bump in metres:")


func has_rail_at(z):
	await seconds(0.1)
	return not cast_ray(Vector3(0, 0.06, z), Vector3(0.7, 0.06, z)).is_empty()


func test_a_junction_follows_edits():
	var main = straight_belt()
	var branch = belt_through([Vector3(6, 0, -10), Vector3(0, 0, -10)])
	check_eq([await has_rail_at(-10), await has_rail_at(-20)], [false, true])
	check_eq([main.get_joined_belts(), branch.get_joined_belts()], [[branch], [main]])
	check(cast_ray(Vector3(0.3, 0.06, -8), Vector3(0.3, 0.06, -12)).is_empty(), "a rail is across")
	branch.position.z = -10
	check_eq([await has_rail_at(-10), await has_rail_at(-20)], [true, false])
	branch.join_belts = false
	check(await has_rail_at(-20))
	branch.join_belts = true
	remove_child(branch)
	check_eq([await has_rail_at(-20), main.get_joined_belts()], [true, []])
	add_child(branch)
	check(not await has_rail_at(-20))


func test_legs_keep_clear_of_a_belt_below():
	var upper = straight_belt({legs = true, ground_level = -2.0, position = Vector3.UP * 2})
	var through = [Vector3(-0.5, 0.8, -1), Vector3(-0.5, 0.8, -29)]
	await seconds(0.1)
	var probe = PhysicsShapeQueryParameters3D.new()
	probe.shape = BoxShape3D.new()
	probe.shape.size = Vector3(1.2, 0.5, 26)
	probe.transform.origin = Vector3(-0.5, 1.2, -15)
	var hits = func(): return get_world_3d().direct_space_state.intersect_shape(probe)
	check(hits.call().any(func(hit): return hit.collider == upper), "no leg was in the way")
	belt_through(through)
	await seconds(0.1)
	check_eq(hits.call(), [])


func test_a_corner_and_a_crossroads_and_a_reversed_branch_carry_cargo():
	var first = belt_through([Vector3.ZERO, Vector3(0, 0, -6)], {speed = 1.5})
	var main = belt_through([Vector3(0, 0, -6), Vector3(30, 0, -6)], {speed = 1.5})
	var left = belt_through([Vector3(8, 0, 0), Vector3(8, 0, -6)], {speed = 1.5})
	var right = belt_through([Vector3(8, 0, -6), Vector3(8, 0, -12)], {speed = -1.5})
	add_row(first, 0.5, 3)
	add_row(left, 0.5, 3)
	add_row(right, 3.5, 3)
	var passed = add_finish(main, 15)
	await seconds(25)
	check_eq(passed.size(), 9)


func test_a_piece_is_on_one_belt_at_a_time_and_a_character_crosses_too():
	var pair = add_junction(50, true)
	var events = []
	var box = add_cargo(pair[1], 9)
	for belt in pair:
		belt.cargo_entered.connect(func(body): events.append([body, "on", belt]))
		belt.cargo_exited.connect(func(body): events.append([body, "off", belt]))
	var rider = add_character(pair[1].to_global(pair[1].curve.sample(6).origin) + Vector3.UP * 0.05)
	for tick in 540:
		await step(rider)
	for body in [box, rider]:
		check_eq(
			events.filter(func(event): return event[0] == body),
			[[body, "on", pair[1]], [body, "off", pair[1]], [body, "on", pair[0]]]
		)
	check_eq(pair[0].get_cargo(), [box, rider])


func test_a_merge_waits_for_a_stopped_main_belt_and_goes_on():
	var pair = add_junction(50, true)
	var boxes = add_row(pair[1], 6, 5)
	var passed = add_finish(pair[0], 20)
	await seconds(2.6)
	pair[0].running = false
	await seconds(8)
	check(
		boxes.all(func(box): return box.linear_velocity.length() < 0.05 and box.position.y < 0.14)
	)
	pair[0].running = true
	await seconds(14)
	check_eq(passed.size(), 5)


## Of any size, weight, heading and lane. One in five is a ball, and one in five bears another.
func add_jumble(belt, random):
	var pieces = []
	for index in 8:
		var size = Vector3(random.randf_range(0.15, 0.6), 0.25, random.randf_range(0.15, 0.7))
		var piece = add_cargo(belt, 1 + index, {mass = exp(random.randf_range(-2, 4))})
		piece.get_child(0).shape.size = size
		piece.translate_object_local(Vector3.RIGHT * random.randf_range(-0.14, 0.14))
		piece.rotate_y(random.randf() * TAU)
		pieces.append(piece)
		match random.randi() % 5:
			0:
				piece.get_child(0).shape = ball_of(0.14)
			1:
				var above = {position = piece.position + Vector3.UP * 0.2}
				pieces.append(add_box(RigidBody3D.new(), Vector3.ONE * 0.12, above))
	return pieces


func test_jumbled_cargo_gets_through_a_merge_a_gate_and_a_split():
	var random = RandomNumberGenerator.new()
	random.seed = 16
	var lines = []
	for degrees in ANGLES:
		for properties in [{}, {rail_height = 0}, {drive = ConveyorBody.DRIVE_PUSH}]:
			var pair = add_junction(degrees, true)
			var away = Vector3.FORWARD.rotated(Vector3.UP, deg_to_rad(-degrees))
			var start = Vector3.FORWARD * 10
			var branch = belt_through([start, start + away * 24], {position = pair[0].position})
			for belt in pair + [branch]:
				properties.keys().map(func(key): belt.set(key, properties[key]))
			add_device(ConveyorGate.new(), pair[0], 17, {interval = 1})
			add(ConveyorDiverter.new(), {}, branch)
			var pieces = add_jumble(pair[0], random) + add_jumble(pair[1], random)
			for exit in [[pair[0], 30], [branch, 9]]:
				add_device(ConveyorSink.new(), exit[0], exit[1])
			lines.append(["%s° %s:" % [degrees, properties], pieces, pair[0]])
	await seconds(45)
	for line in lines:
		var left = line[1].filter(func(piece): return is_instance_valid(piece))
		check_eq(left.map(func(piece): return line[2].to_local(piece.position)), [], line[0])
