extends SceneTree
## One process of the game of catch: a server, or a player with a ball for each hand. A player
## goes by what their own peer shows, and catches by closing a tracked hand that is in reach.
## Once all rests, it writes what it sees to `--report=FILE`.

const ErrorCount = preload("res://runner/error_count.gd")
const THROWS_PER_HAND = 25
const HAND_SPEED = 3.0
const FLIGHT = 0.75

var world = TestCase.new()
var session = ShikakeSession.new()
var axis = AngleAxis.new()
var room = AngleGroup.new()
var player
var side
var catches = 0
var busy_hands = 2


func option(title):
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--%s=" % title):
			return argument.get_slice("=", 1)
	return ""


func _initialize():
	var errors = ErrorCount.new()
	OS.add_logger(errors)
	Engine.max_fps = 72
	create_timer(240).timeout.connect(quit)
	build()
	await session.started
	print("started")
	if option("name"):
		await play()
	while room.get_node("Crate").position.y > 1 or not await rests_for(2.0):
		await physics_frame
	var bodies = room.get_children().map(func(it): return [it.position, axis.get_turns(it)])
	var report = {
		catches = catches, bodies = bodies, errors = errors.refusals + errors.others.size()
	}
	FileAccess.open(option("report"), FileAccess.WRITE).store_var(report)


func build():
	world.name = "World"
	root.add_child(world)
	world.add_box(StaticBody3D.new(), Vector3(60, 1, 60), {position = Vector3.DOWN * 0.5})
	world.add(axis, {name = "Axis", period = 3, position = Vector3(0, 0, 6)})
	world.add(room, {name = "Room"}, axis)
	for lane in 2:
		add_body("Ball%d" % lane, Vector3(2 - 4 * lane, 1.3, lane - 0.5), 0.12).freeze = true
	for level in 3:
		add_body("Box%d" % level, Vector3(0, 0.15 + 0.3 * level, 3), 0.3)
	add_body("Crate", Vector3(0, 1.2, 3.5), 0.3).freeze = true
	if option("name"):
		side = 1 if option("name") == "East" else -1
		player = load("res://addons/shikake/player.tscn").instantiate()
		world.add(player, {position = Vector3(2.5 * side, 0, 0)})
	world.add(session)


func add_body(title, at, size):
	var body = RigidBody3D.new()
	body.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	body.add_to_group("grabbable")
	body.add_child(ShikakeShared.new())
	return world.add_box(
		body, Vector3.ONE * size, {name = title, position = at - axis.position}, room
	)


func rests_for(duration):
	var places = func(): return room.get_children().map(func(it): return it.position.snappedf(0.02))
	var before = places.call()
	await create_timer(duration).timeout
	return before == places.call()


func play():
	while session.get_players().size() < 2:
		await process_frame
	await create_timer(2).timeout
	range(2).map(func(lane): play_lane(lane))
	while busy_hands:
		await process_frame
	if side == 1:
		await carry_round()


func play_lane(lane):
	var tracker = XRControllerTracker.new()
	tracker.name = ["left_hand", "right_hand"][lane]
	XRServer.add_tracker(tracker)
	var hand = player.get_hands()[lane]
	var ball = room.get_node("Ball%d" % lane)
	var home = Vector3(2 * side, 1.3, lane - 0.5)
	var serves = (lane == 0) == (side == 1)
	var random = RandomNumberGenerator.new()
	random.seed = lane + side + 5
	put(tracker, home)
	if serves:
		await create_timer(0.3).timeout
		hand.grab(ball)
	for throw in THROWS_PER_HAND * 2:
		if (throw % 2 == 0) != serves:
			await catch_ball(tracker, hand, ball, home)
			continue
		for frame in 25:
			await reach(tracker, hand, home)
		var stray = Vector3(0, random.randf_range(-0.25, 0.25), random.randf_range(-0.2, 0.2))
		var way = home * Vector3(-1, 1, 1) + stray - ball.global_position
		hand.release_with(way / FLIGHT + Vector3.UP * 4.9 * FLIGHT, Vector3.ONE)
		tracker.set_input("grip", 0.0)
		# It flies on past the other player, until news of the catch comes back.
		while ball.get_child(0).is_mine():
			await process_frame
	busy_hands -= 1


func catch_ball(tracker, hand, ball, home):
	while ball.global_position.x * side < -1 or ball.linear_velocity.x * side < 3:
		await reach(tracker, hand, home)
	while not hand.get_held() and ball.global_position.x * side < 2.4:
		var time = maxf((home.x - ball.global_position.x) / ball.linear_velocity.x, 0)
		var fall = Vector3.DOWN * 4.9 * time * time
		tracker.set_input("grip", float(hand.get_target() == ball))
		await reach(tracker, hand, ball.global_position + ball.linear_velocity * time + fall)
	if hand.get_held():
		catches += 1
	else:
		put(tracker, ball.global_position)
		await process_frame
		hand.grab(ball)


func put(tracker, world_position):
	var pose = Transform3D(Basis(), player.get_node("Origin").to_local(world_position))
	tracker.set_pose("grip", pose, Vector3.ZERO, Vector3.ZERO, XRPose.XR_TRACKING_CONFIDENCE_HIGH)


func reach(tracker, hand, goal):
	put(
		tracker, hand.global_position.move_toward(goal, HAND_SPEED * world.get_process_delta_time())
	)
	await process_frame


## Knocks the stack over with a ball, and takes the crate once round the axis.
func carry_round():
	await create_timer(2).timeout
	var hands = player.get_hands()
	var aim = room.get_node("Box1").global_position - hands[0].global_position
	hands[0].release_with(aim / 0.3 + Vector3.UP * 1.5, Vector3.ZERO)
	var crate = room.get_node("Crate")
	player.teleport(Vector3(-0.6, 0, 4))
	put(XRServer.get_tracker("right_hand"), crate.global_position)
	await create_timer(0.2).timeout
	hands[1].grab(crate)
	var start = player.position - axis.position
	for step in 241:
		player.position = axis.position + start.rotated(Vector3.UP, TAU * step / 240.0)
		await physics_frame
	hands[1].release_with(Vector3.ZERO, Vector3.ZERO)
