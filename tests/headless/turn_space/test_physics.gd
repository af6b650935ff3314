extends "rooms_case.gd"

const CUBE = Vector3.ONE * 0.4


func add_floor(parent):
	return add_box(StaticBody3D.new(), Vector3(14, 1, 14), {position = Vector3.DOWN * 0.5}, parent)


func add_crate(at, parent, properties = {}):
	properties.position = at
	return add_box(RigidBody3D.new(), CUBE, properties, parent)


func add_player(at):
	var player = add_character(at)
	viewer.reparent(player)
	viewer.position = Vector3.UP * 1.6
	return player


func run_round(player, goal):
	for tick in 1500:
		var left = goal - axis.viewer_turns
		if absf(left) < 0.01:
			break
		var ahead = at_angle(axis.viewer_turns + signf(left) * 0.03, 3)
		await step(player, ((ahead - player.position) * Vector3(1, 0, 1)).normalized() * 6)


func seen_from_above(at, mask = 1):
	return (
		axis
		. intersect_ray(
			PhysicsRayQueryParameters3D.create(at + Vector3.UP * 3, at + Vector3.DOWN * 3, mask)
		)
		. get("collider")
	)


func test_a_box_rests_on_its_table_while_the_player_walks_three_laps():
	rooms.map(add_floor)
	var player = add_player(at_angle(0.25, 3))
	add_box(StaticBody3D.new(), Vector3.ONE, {position = at_angle(0.3, 5, 0.5)}, rooms[0])
	var boxes = [true, false].map(
		func(sleeps):
			return add_crate(
				at_angle(0.29 if sleeps else 0.31, 5, 1.2), rooms[0], {can_sleep = sleeps}
			)
	)
	await seconds(1)
	var places = boxes.map(func(box): return box.position)
	for lap in [1, 2, 3]:
		await run_round(player, lap + 0.25)
		check_near(axis.viewer_turns, lap + 0.25, 0.02)
		check_near(player.position.y, 0.0, 0.02)
		for index in 2:
			check_near(boxes[index].position, places[index], 0.005)
			check_eq([boxes[index].collision_layer, boxes[index].collision_mask], [1, 1])


func test_boxes_on_different_turns_share_a_spot():
	rooms.map(add_floor)
	var boxes = rooms.map(func(room): return add_crate(at_angle(0.4, 3, 0.5), room))
	var on_top = add_crate(at_angle(0.4, 3, 1.2), rooms[2])
	await seconds(2)
	for box in boxes:
		check_near(box.position, at_angle(0.4, 3, 0.2), 0.03)
	check_near(on_top.position.y, 0.6, 0.05)


func test_a_fast_box_passes_another_turns_wall_and_not_its_own_or_the_pillar():
	var walls = [rooms[0], rooms[1], self]
	for index in 3:
		var lane = Vector3(-3, index * 5, 0)
		add_box(StaticBody3D.new(), Vector3(2, 2, 1), {position = lane}, walls[index])
		var box = add_crate(
			lane + Vector3.FORWARD * 4,
			rooms[1],
			{gravity_scale = 0, linear_velocity = Vector3.BACK * 20}
		)
		await seconds(0.4)
		check_eq(box.position.z > 1, index == 0, "wall %d:" % index)


func test_a_dropped_box_is_out_of_reach_until_a_period_later():
	add_floor(self)
	var box = add_crate(at_angle(0.25, 3, 0.2), rooms[0])
	var hand = add_box(Area3D.new(), CUBE, {position = box.position + Vector3.UP * 0.3})
	var ray = add(RayCast3D.new(), {position = box.position + Vector3.UP})
	for lap in [0, 1, 2, 3]:
		await walk_to(lap + 0.25)
		await seconds(0.1)
		var is_there = lap % 3 == 0
		check_eq(
			[
				hand.overlaps_body(box),
				ray.get_collider() == box,
				seen_from_above(box.position) == box
			],
			[is_there, is_there, is_there]
		)


func test_stairs_carry_the_player_only_on_their_own_turn():
	add_floor(self)
	var player = add_player(at_angle(0.25, 3))
	for has_collider in [false, true]:
		var stairs = add_box(
			StaticBody3D.new(),
			Vector3(6, 0.2, 3),
			{position = at_angle(0.25, 3), rotation = Vector3.FORWARD * 0.3},
			self if has_collider else rooms[1]
		)
		if has_collider:
			add(AngleTracker.new(), {initial_turn = 1}, stairs)
			add(AngleCollider.new(), {}, stairs)
		for turn in 3:
			player.position = Vector3(2, 0, -3)
			axis.viewer_turns = turn + 0.15
			for tick in 80:
				await step(player, Vector3.LEFT * 3)
			check_eq(player.position.y > 0.4, turn == 1, "on turn %d:" % turn)
		stairs.free()


func test_an_angle_collider_has_its_own_range_and_leaves_disabled_shapes_off():
	var stairs = add_box(StaticBody3D.new(), CUBE, {position = at_angle(0.25, 3)}, rooms[0])
	add(
		CollisionShape3D.new(),
		{shape = BoxShape3D.new(), disabled = true, position = Vector3.UP},
		stairs
	)
	add(AngleCollider.new(), {appear_min = 2.8, appear_max = 1.2}, stairs)
	for case in [[0.25, true], [1.35, true], [1.55, false], [2.95, false], [3.15, true]]:
		await walk_to(case[0])
		var hit = cast_ray(stairs.position + Vector3.UP * 3, stairs.position)
		check_eq(not hit.is_empty(), case[1], "at %s:" % case[0])
		check(hit.is_empty() or hit.position.y < 0.3)


## A wall that starts just past the doorway, as part of a collider that surrounds the axis.
func add_surrounding_wall(kind):
	var size = Vector3(3, 2, 0.2)
	var at = Vector3(3, 1, -0.15)
	if kind == "csg":
		var csg = add(
			CSGBox3D.new(),
			{size = Vector3(14, 0.1, 14), use_collision = true, position = Vector3.DOWN},
			rooms[1]
		)
		add(CSGBox3D.new(), {size = size, position = at + Vector3.UP}, csg)
		return csg
	var body = add_floor(rooms[1])
	var mesh = BoxMesh.new()
	mesh.size = size
	var shape = mesh.create_trimesh_shape() if kind == "trimesh" else mesh.create_convex_shape()
	add(CollisionShape3D.new(), {shape = shape, position = at - body.position}, body)
	return body


func test_a_collider_round_the_axis_counts_sector_by_sector():
	add_floor(self)
	var player = add_player(at_angle(0.8, 3))
	for kind in ["convex", "trimesh", "csg"]:
		var wall = add_surrounding_wall(kind)
		for turn in 3:
			player.position = at_angle(0.9, 3)
			axis.viewer_turns = turn + 0.9
			await seconds(0.1)
			check_eq(
				(
					seen_from_above(Vector3(2, 0, -0.15)) == wall
					and cast_ray(Vector3(2, 3, -0.15), Vector3(2, 1, -0.15)).size() > 0
				),
				turn == 0
			)
			for tick in 60:
				await step(player, Vector3.FORWARD * 3)
			check_near(
				player.position.z,
				0.45 if turn == 0 else -1.24,
				0.06,
				"%s from turn %d:" % [kind, turn]
			)
		wall.free()


func test_a_ray_hits_each_floor_on_its_side_of_the_seam():
	var floors = rooms.map(add_floor)
	await seconds(0.1)
	var seen = [0.01, 0.74, 0.76, 0.99].map(
		func(angle): return floors.find(seen_from_above(at_angle(angle, 3)))
	)
	check_eq(seen, [0, 0, 2, 2])
	check_eq(seen_from_above(at_angle(0.3, 3), 2), null)


func test_the_users_layers_and_exceptions_keep_their_meaning():
	add_floor(self).collision_layer = 3
	var table = add_box(
		StaticBody3D.new(), Vector3(2, 1, 2), {position = at_angle(0.5, 4, 0.5)}, rooms[1]
	)
	var masked = add_crate(
		table.position + Vector3(0, 1, 0.6), rooms[1], {collision_layer = 2, collision_mask = 2}
	)
	var excepted = add_crate(table.position + Vector3(0, 1, -0.6), rooms[0])
	excepted.add_collision_exception_with(table)
	var on_all_turns = add_crate(table.position + Vector3.UP, self)
	await seconds(0.1)
	axis.set_turns(excepted, 1.5)
	await seconds(2)
	check_near(masked.position.y, 0.2, 0.03)
	check_near(excepted.position.y, 0.2, 0.03)
	check_near(on_all_turns.position.y, 1.2, 0.03)


func test_a_sleeping_box_falls_when_it_is_moved_to_another_turn():
	add_floor(rooms[1])
	var box = add_crate(at_angle(0.5, 3, 0.2), rooms[1])
	await seconds(2)
	check(box.sleeping, "an absent box can sleep")
	axis.set_turns(box, 2.5)
	await seconds(1)
	check(box.position.y < -1)


func test_an_area_senses_the_player_only_on_its_turn():
	var player = add_player(at_angle(0.25, 3))
	var trigger = add_box(Area3D.new(), CUBE, {position = at_angle(0.25, 3, 1)}, rooms[1])
	for turn in 3:
		axis.viewer_turns = turn + 0.25
		await seconds(0.1)
		check_eq(trigger.overlaps_body(player), turn == 1)


func test_grid_map_cells_collide_on_their_turn():
	var library = MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [BoxShape3D.new(), Transform3D()])
	var grid = add(GridMap.new(), {mesh_library = library, cell_size = Vector3.ONE}, rooms[1])
	for z in [-1, 0]:
		grid.set_cell_item(Vector3i(3, -1, z), 0)
	var boxes = [[0, -0.5], [1, -0.5], [1, 0.5], [2, 0.5]].map(
		func(case): return add_crate(Vector3(3.5, 0.5, case[1]), rooms[case[0]])
	)
	await seconds(1.5)
	check_eq(boxes.map(func(box): return box.position.y > 0), [false, true, true, false])
	axis.viewer_turns = 1.25
	check_eq([-0.5, 0.5].map(func(z): return seen_from_above(Vector3(3.1, 0, z))), [grid, null])
	grid.reparent(self)
	remove_child(grid)
	await frames()
	check_eq(grid.mesh_library, library)
	grid.free()


func test_a_second_axis_leaves_the_firsts_bodies_alone():
	add(AngleAxis.new(), {viewer = viewer, position = Vector3.RIGHT * 50, absent_layer = 31})
	add_floor(rooms[1])
	var box = add_crate(at_angle(0.5, 3, 0.2), rooms[1])
	await seconds(2)
	check(box.sleeping and box.position.y > 0.15)
	check_eq(PhysicsServer3D.body_get_collision_layer(box.get_rid()), 1 << 31)


func test_everything_is_given_back_when_the_axis_goes():
	var box = add_crate(at_angle(0.5, 3, 0.2), self, {freeze = true})
	var tracker = add(AngleTracker.new(), {initial_turn = 1}, box)
	add_floor(rooms[0])
	await seconds(0.2)
	check_eq(PhysicsServer3D.body_get_collision_layer(box.get_rid()), 1 << 31)
	check(box.get_collision_exceptions().size() > 0)
	axis.free()
	tracker.free()
	check_eq(box.get_collision_exceptions(), [])
	check_eq(
		[
			PhysicsServer3D.body_get_collision_layer(box.get_rid()),
			PhysicsServer3D.body_get_collision_mask(box.get_rid())
		],
		[1, 1]
	)
