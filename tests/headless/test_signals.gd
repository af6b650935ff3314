extends TestCase
## A handler of any signal may free the sender, or its whole level.

const Party = preload("res://runner/party.gd")
## Godot says this of its own nodes too.
const FREED = "was freed or unreferenced while a signal is being emitted"

var level


func test_every_signal_may_free_its_level():
	for line in FileAccess.get_file_as_string("res://released/api.txt").split("\n"):
		if " signal " in line:
			await free_in_handler(line.get_slice(" ", 0), line.get_slice(" ", 2).get_slice("(", 0))


func free_in_handler(type, signal_name):
	level = add(Node3D.new())
	var sender = ClassDB.instantiate(type)
	var calls = []
	var handler = func(..._arguments):
		calls.append(true)
		level.free()
	sender.connect(signal_name, handler)
	expect_message(FREED)
	# Each returns the steps that lead to all of its class's signals.
	var steps = call("provoke_" + type.to_snake_case(), sender)
	for act in steps:
		await frames(8)
		if calls.is_empty():
			act.call()
	await frames(20)
	if not check_eq(calls.size(), 1, "calls of %s.%s:" % [type, signal_name]):
		level.free()


func test_a_call_emits_before_it_returns_and_a_leaving_hand_still_tells():
	level = self
	var hand = add(ThrowHand.new())
	var events = []
	hand.grabbed.connect(func(_what): events.append("grabbed"))
	hand.released.connect(func(_what): events.append("released"))
	hand.grab(add_ball())
	check_eq(events, ["grabbed"])
	hand.free()
	check_eq(events, ["grabbed", "released"])


func test_a_sender_that_frees_itself_is_refused_as_any_node_is():
	var sink = add(ConveyorSink.new())
	level = self
	add_ball()
	sink.consumed.connect(func(_cargo): sink.free())
	expect_message("Object is locked")
	expect_message("Attempted to free a locked object")
	await frames(8)
	check(is_instance_valid(sink))


func add_ball(at = Vector3.ZERO):
	var ball = add_box(RigidBody3D.new(), Vector3.ONE * 0.1, {position = at}, level)
	ball.add_to_group("grabbable")
	return ball


func add_rider():
	return add(ShikakeHolder.new(), {}, add(CharacterBody3D.new(), {}, level))


func provoke_angle_tracker(tracker):
	var axis = add(AngleAxis.new(), {period = 3}, level)
	add(Camera3D.new(), {position = at_angle(0.25, 3)}, level)
	add(tracker, {}, add(Node3D.new(), {position = at_angle(0.25, 2)}, axis))
	return [func(): tracker.net_turns += 1]


func provoke_conveyor_body(belt):
	add(belt, {speed = 0.1}, level)
	var box = add_ball(Vector3.UP * 0.06)
	return [func(): box.position.y += 20]


func provoke_conveyor_device(device):
	var belt = add(ConveyorBody.new(), {speed = 3}, level)
	add(device, {}, belt)
	add_ball(Vector3(0, 0.06, 0.5))
	return []


func provoke_conveyor_diverter(diverter):
	var branch = ConveyorCurve.new()
	branch.load_text("0 0 -0.5\n4 0 -0.5")
	add(ConveyorBody.new(), {curve = branch}, level)
	return provoke_conveyor_device(diverter)


func provoke_conveyor_gate(gate):
	gate.open = true
	return provoke_conveyor_device(gate)


func provoke_conveyor_sensor(sensor):
	provoke_conveyor_device(sensor)
	return [func(): pass]


func provoke_conveyor_sink(sink):
	add(sink, {}, level)
	return [add_ball]


func provoke_conveyor_spawner(spawner):
	add(spawner, {running = false}, level)
	return [spawner.spawn]


func provoke_mori_generator(generator):
	return [generate_later.bind(generator)]


## A level cannot be freed while a child is being added to it, so the first village is not heard.
func generate_later(generator):
	generator.set_block_signals(true)
	add(generator, {}, level)
	generator.set_block_signals(false)
	generator.generate()


func provoke_mori_railway(railway):
	for z in [0, -20]:
		add(MoriStation.new(), {position = Vector3(0, 3, z)}, railway)
	add(railway, {}, level)
	var holder = add_rider()
	return [
		func(): railway.call_ball(0), func(): holder.grab(railway.get_node("Ball")), holder.release
	]


func provoke_mori_sign_board(board):
	add(board, {}, level)
	add(Camera3D.new(), {position = Vector3.UP}, level)
	return [func(): add(MoriBuilding.new(), {}, level)]


func provoke_shikake_holder(holder):
	add(holder, {}, add(CharacterBody3D.new(), {}, level))
	var lift = add(MoriLift.new(), {}, level)
	return [
		func(): holder.grab(lift.find_children("*", "ThrowGrabbable", true, false)[0]),
		holder.release
	]


func provoke_shikake_player(player):
	add(player, {}, level)
	return [player.teleport.bind(Vector3.ONE)]


func provoke_throw_estimator(estimator):
	add(estimator, {auto_sample = false}, level)
	return range(6).map(
		func(index): return estimator.add_sample.bind(index * 0.01, Transform3D(), float(index < 3))
	)


func provoke_throw_grabbable(grabbable):
	return grip_and_open(add(ThrowHand.new(), {}, level), grabbable)


func provoke_throw_hand(hand):
	return grip_and_open(add(hand, {}, level), ThrowGrabbable.new())


func grip_and_open(hand, grabbable):
	var ball = add_ball()
	ball.gravity_scale = 0
	add(grabbable, {}, ball)
	return [func(): hand.grip = 1, func(): hand.grip = 0]


func provoke_shikake_warm_up(warm_up):
	return [level.add_child.bind(warm_up)]


## The session is the host, unless it is to fail.
func provoke_shikake_session(session):
	var party = add(Party.new(), {}, level)
	var port = party.port
	party.add_world(func(world): add(session, {port = port, bind_address = "127.0.0.1"}, world))
	var guest = add(ShikakeSession.new(), {port = port}, party.add_world(func(_world): pass))
	if session.has_connections("failed"):
		session.bind_address = "nowhere"
	return [session.host, guest.join, guest.get_state, guest.get_state, guest.leave, session.leave]


func provoke_shikake_shared(shared):
	var party = add(Party.new(), {}, level)
	for marker in [ShikakeShared.new(), shared]:
		var body = RigidBody3D.new()
		body.name = "Body"
		body.add_child(marker)
		party.add_peer(func(world): world.add_child(body))
	var steps = []
	steps.resize(12)
	steps.fill(shared.get_owner_id)
	return steps + [shared.take]
