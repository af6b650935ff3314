extends PlayerCase
## Our own player, and a third-person one, in three rooms with floors of their own.

var axis
var rooms
var floors


func before_each():
	await super()
	ground.free()
	player.position = at_angle(0.7, 2)
	axis = add(AngleAxis.new())
	rooms = range(3).map(func(turn): return add(AngleGroup.new(), {turn = turn}, axis))
	floors = rooms.map(
		func(room):
			return add_box(
				StaticBody3D.new(), Vector3(30, 1, 30), {position = Vector3.DOWN / 2}, room
			)
	)
	await seconds(0.2)


func test_what_our_hand_holds_comes_through_every_teleport():
	var ball = add_ball(player.position + Vector3(0.3, 1, -0.4))
	ball.reparent(rooms[0])
	await reach_for(RIGHT, ball.position)
	await squeeze(RIGHT)
	axis.viewer_turns = 1.7
	for z in [-1.0, -0.3, 0.3, 1.0]:
		for place in [Vector3(-2, 0, 0), Vector3(2, 0, z)]:
			player.teleport(place)
			await seconds(0.1)
			check(hand(RIGHT).get_held() == ball and axis.is_present(ball), str(place))
	await squeeze(RIGHT, 0.0)
	axis.viewer_turns += 1
	check(not axis.is_present(ball))


func test_a_teleport_lands_on_the_floor_that_is_seen():
	var aim = Basis.looking_at(Vector3(3, 0, -4))
	# Where the player comes down, another room has a wall.
	add_box(StaticBody3D.new(), Vector3(9, 9, 9), {position = Vector3(5, 0, -5)}, rooms[0])
	for height in [-3.0, 0.6]:
		floors[1].position.y = height - 0.5
		player.teleport(Vector3(1, 0, 1.5))
		axis.viewer_turns = 0.85
		move_hand(RIGHT, Vector3(0, 1.5, 0), aim)
		trackers[RIGHT].set_pose(
			"aim", trackers[RIGHT].get_pose("grip").transform, Vector3.ZERO, Vector3.ZERO, 2
		)
		await seconds(0.2)
		var query = PhysicsRayQueryParameters3D.new()
		query.from = player.position + Vector3.UP * 1.5
		query.exclude = [player.get_rid()]
		var arc = axis.intersect_arc(query, -aim.z * sqrt(player.teleport_range * 9.8))
		check_eq([arc.collider, arc.points[-1]], [floors[1], arc.position])
		for stick in [Vector2(0, 1), Vector2.ZERO]:
			push_stick(RIGHT, stick)
			await seconds(0.5)
		check_near(player.position, arc.position, 0.05)
		check_near(player.position.y, height, 0.03)
		check_eq(floori(axis.viewer_turns), 1)


func test_a_shape_query_meets_the_room_that_it_would_be_in():
	var walls = rooms.map(
		func(room):
			return add_box(StaticBody3D.new(), Vector3.ONE, {position = at_angle(0.1, 3, 2)}, room)
	)
	var query = PhysicsShapeQueryParameters3D.new()
	query.shape = SphereShape3D.new()
	query.transform.origin = at_angle(0.1, 3, 2)
	query.collision_mask = 1
	await seconds(0.1)
	check_eq(axis.intersect_shape(query).map(func(hit): return hit.collider), [walls[1]])
	check_eq(query.collision_mask, 1)


func test_a_camera_that_swings_round_the_pillar_leaves_its_character_in_the_room():
	player.free()
	var hero = add_character(at_angle(0.5, 2))
	var boom = add(Node3D.new(), {}, hero)
	add(Camera3D.new(), {position = Vector3(-4, 2, 0)}, boom).make_current()
	axis.viewer_turns = 0.5
	floors[1].free()
	floors[2].free()
	for tick in 90:
		boom.rotation.y = TAU * minf(tick / 60.0, 1)
		await step(hero)
	check_near(axis.viewer_turns, 0.5, 1e-3)
	check_near(hero.position.y, 0.0, 0.02)
