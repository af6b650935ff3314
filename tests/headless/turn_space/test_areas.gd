extends "rooms_case.gd"
## Areas and casts work by their own turn, wherever the viewer is.

const CUBE = Vector3.ONE * 0.4
const ROOM = Vector3(14, 4, 14)


func add_floor(parent):
	return add_box(StaticBody3D.new(), Vector3(14, 1, 14), {position = Vector3.DOWN * 0.5}, parent)


func add_crate(at, parent, properties = {}):
	return add_box(RigidBody3D.new(), CUBE, properties.merged({position = at}), parent)


func test_a_crate_stays_on_its_pressure_plate_through_three_laps():
	var spot = at_angle(0.3, 4, 0.2)
	var floors = rooms.map(add_floor)
	var crates = rooms.map(func(room): return add_crate(spot, room))
	var on_all_turns = add_box(StaticBody3D.new(), CUBE / 4, {position = spot + Vector3.UP * 0.4})
	var events = []
	var plates = rooms.map(
		func(room): return add_box(Area3D.new(), Vector3.ONE, {position = spot}, room)
	)
	await seconds(1.5)
	for plate in plates:
		plate.body_entered.connect(func(body): events.append(["in", plate, body]))
		plate.body_exited.connect(func(body): events.append(["out", plate, body]))
	for lap in [0, 1, 2, 3, 1]:
		await walk_to(lap + 0.25)
		for turn in 3:
			var inside = plates[turn].get_overlapping_bodies()
			var own = [crates[turn], floors[turn], on_all_turns]
			check(inside.size() == 3 and own.all(inside.has), "%d: %s" % [turn, inside])
			check_eq(plates[turn].get_overlapping_areas(), [])
			check_eq([plates[turn].collision_layer, plates[turn].collision_mask], [1, 1])
	check_eq(events, [])
	axis.set_turns(crates[0], 1.3)
	await seconds(0.1)
	check(["out", plates[0], crates[0]] in events and ["in", plates[1], crates[0]] in events)


func test_masks_keep_their_meaning_and_may_change():
	var spot = at_angle(0.3, 4)
	var crate = add_crate(spot, rooms[1], {collision_layer = 4, gravity_scale = 0})
	add_crate(spot, rooms[2], {collision_layer = 4, gravity_scale = 0})
	var plate = add_box(Area3D.new(), CUBE, {position = spot, collision_mask = 2}, rooms[1])
	var hitbox = add_box(Area3D.new(), CUBE, {position = spot, collision_layer = 2}, rooms[1])
	await seconds(0.1)
	check_eq([plate.get_overlapping_bodies(), plate.get_overlapping_areas()], [[], [hitbox]])
	for mask in [4, 4 | 1 << 31, 0xffffffff]:
		plate.collision_mask = mask
		await seconds(0.1)
		check_eq(plate.get_overlapping_bodies(), [crate], str(mask))
	crate.collision_layer = 0
	await seconds(0.1)
	check_eq(plate.get_overlapping_bodies(), [])


func test_a_weightless_room_leaves_the_room_next_door_alone():
	var weightless = {gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE, gravity = 0.0}
	add_box(Area3D.new(), ROOM * 9, weightless, rooms[1])
	for turns in [0.25, 0.95, 1.05, 2.5]:
		await walk_to(turns)
		var crates = [[0, 0.9], [1, 0.1], [1, 0.9], [2, 0.1]].map(
			func(case): return add_crate(at_angle(case[1], 3), rooms[case[0]])
		)
		await seconds(0.5)
		var floats = crates.map(func(crate): return crate.position.y > -0.2)
		check_eq(floats, [false, true, true, false], "from %s:" % turns)
		crates.map(func(crate): crate.free())


func test_a_ball_hits_a_target_behind_the_seam_and_a_sink_takes_it():
	var hits = []
	for room in rooms:
		var target = add_box(Area3D.new(), Vector3.ONE, {position = at_angle(0.1, 3)}, room)
		target.body_entered.connect(func(_ball): hits.append(room.turn))
		var sink = add(ConveyorSink.new(), {position = Vector3(2.4, 0, -4)}, room)
		sink.consumed.connect(func(_ball): hits.append(10 + room.turn))
	var flight = {gravity_scale = 0, linear_velocity = Vector3.FORWARD * 15}
	add_crate(Vector3(2.4, 0, 3), rooms[0], flight)
	await seconds(1)
	check_eq(hits, [1, 11])


func test_the_pool_of_layers_keeps_clear_of_the_games_and_says_when_it_runs_out():
	axis.area_layers = 1 << 23 | 1 << 24
	var spot = at_angle(0.3, 4)
	var plates = []
	for turn in 3:
		add_crate(spot, rooms[turn], {gravity_scale = 0})
		plates.append(
			add_box(Area3D.new(), CUBE, {position = spot, collision_layer = 0}, rooms[turn])
		)
	await seconds(0.1)
	check_eq(plates.map(func(plate): return plate.get_overlapping_bodies().size()), [1, 1, 1])
	expect_message("Give the axis more area_layers")
	add_crate(Vector3.UP * 50, self, {collision_layer = 1 << 24})
	await seconds(0.1)
	var counts = plates.map(func(plate): return plate.get_overlapping_bodies().size())
	check(counts[0] == 1 and counts[1] + counts[2] == 1, str(counts))


func test_casts_hit_their_own_room():
	var spot = at_angle(0.3, 4)
	var floors = rooms.map(add_floor)
	var crates = range(3).map(
		func(turn):
			var at = spot + Vector3.UP * (0.5 + turn * 0.5)
			return add_box(StaticBody3D.new(), CUBE, {position = at}, rooms[turn])
	)
	var down = {position = spot + Vector3.UP * 3, target_position = Vector3.DOWN * 4}
	var rays = rooms.map(func(room): return add(RayCast3D.new(), down, room))
	var ball = down.merged({shape = SphereShape3D.new()})
	var sweeps = rooms.map(func(room): return add(ShapeCast3D.new(), ball, room))
	var by_hand = add(RayCast3D.new(), down.merged({enabled = false}), rooms[1])
	rays[2].add_exception(crates[2])
	for lap in 4:
		await walk_to(lap + 0.25)
		check_eq(rays.map(func(ray): return ray.get_collider()), [crates[0], crates[1], floors[2]])
		check_eq(sweeps.map(func(sweep): return sweep.get_collider(0)), crates)
		check_eq((rays + sweeps).map(func(cast): return cast.collision_mask), [1, 1, 1, 1, 1, 1])
		axis.update_cast(by_hand)
		check_eq(by_hand.get_collider(), crates[1])
		await get_tree().physics_frame
		rays[1].force_raycast_update()
		check_eq(rays[1].get_collider(), crates[1])
	expect_message("is no RayCast3D or ShapeCast3D")
	axis.update_cast(viewer)


func test_a_cast_sees_through_the_doorway_into_the_next_room():
	var walls = add_floor(rooms[1])
	for z in [1, -1]:
		var wall = {shape = BoxShape3D.new(), position = Vector3(3, 1.5, z)}
		add(CollisionShape3D.new(), wall, walls)
	var ahead = {position = Vector3(3, 1, 3), target_position = Vector3.FORWARD * 6}
	var ray = add(RayCast3D.new(), ahead, rooms[0])
	await seconds(0.1)
	check_eq(ray.get_collider(), walls)
	check_near(ray.get_collision_point().z, -0.5, 0.01)
