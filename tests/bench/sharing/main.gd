extends "../benchmark.gd"
## Eight players share bodies, of which 64 are kept bouncing, over the tests' bad network. The
## baseline is a MultiplayerSynchronizer on each body, at the same 20 packets a second.

const Party = preload("res://runner/party.gd")
const PLAYERS = 8
const MOVING = 64
const RESTING = 136
const SECONDS = 10

var tools = TestCase.new()
var random = RandomNumberGenerator.new()


func run():
	root.add_child(tools)
	var usual = await measure("the host moves them", RESTING, 0)
	compare("kbit/s that a guest receives", usual[1], 128.0, 1.0)
	compare(
		"kbit/s that a guest sends",
		(await measure("a guest moves them", RESTING, 2))[0],
		128.0,
		1.0
	)
	var crowded = await measure("ten times the resting", RESTING * 10, 0)
	compare("ten times the resting bodies", crowded[1], usual[1], 1.1)
	await measure(
		"synchronizers, always", RESTING, 0, SceneReplicationConfig.REPLICATION_MODE_ALWAYS
	)
	await measure(
		"synchronizers, on change", RESTING, 0, SceneReplicationConfig.REPLICATION_MODE_ON_CHANGE
	)
	tools.free()


func build(world, resting, mode):
	tools.add_box(StaticBody3D.new(), Vector3(400, 1, 400), {position = Vector3.DOWN * 0.5}, world)
	var origin = tools.add(XROrigin3D.new(), {name = "Rig", position = Vector3(20, 0, -20)}, world)
	tools.add(XRCamera3D.new(), {position = Vector3.UP * 1.6}, origin)
	for tracker in ["left_hand", "right_hand"]:
		tools.add(XRController3D.new(), {tracker = tracker, position = Vector3.ONE * 0.4}, origin)
	for index in MOVING + resting:
		var body = RigidBody3D.new()
		var at = (
			Vector3(index % 8, 0, index / 8)
			if index < MOVING
			else Vector3(-5 - index % 40 * 0.5, 0, index / 40 * 0.5)
		)
		body.add_child(synchronizer(mode) if mode else ShikakeShared.new())
		body.freeze = mode and world.get_index() > 0
		tools.add_box(
			body,
			Vector3.ONE * 0.3,
			{name = "Body%d" % index, position = at + Vector3.UP * 0.15},
			world
		)


func synchronizer(mode):
	var node = MultiplayerSynchronizer.new()
	node.name = "Synchronizer"
	node.replication_interval = 0.05
	node.delta_interval = 0.05
	node.replication_config = SceneReplicationConfig.new()
	for property in [^":position", ^":quaternion"]:
		node.replication_config.add_property(property)
		node.replication_config.property_set_replication_mode(property, mode)
	return node


func gather(party, resting, mode):
	for index in PLAYERS:
		if not mode:
			party.add_peer(build.bind(resting, mode))
			continue
		var peer = ENetMultiplayerPeer.new()
		peer.set_bind_ip("127.0.0.1")
		if index == 0:
			peer.create_server(party.port)
		else:
			peer.create_client("127.0.0.1", party.add_relay().port)
		party.add_world(func(world): world.multiplayer.multiplayer_peer = peer)
		build(party.get_child(index), resting, mode)
	await create_timer(3).timeout
	await party.settle()
	await create_timer(3).timeout


## Returns the most kbit/s that any guest sends, and the most that any receives.
func measure(title, resting, mover, mode = 0):
	var party = tools.add(Party.new(), {tick_usec = 16667, name = "Party"})
	await gather(party, resting, mode)
	random.seed = 1
	var movers = func(peer):
		return range(MOVING).map(func(it): return party.get_child(peer).get_node("Body%d" % it))
	var tracks = [[], []]
	for tick in (SECONDS + 2) * 60:
		if tick == 120:
			party.relays.map(func(relay): relay.bytes = [0, 0])
		var own = movers.call(mover)
		kick(own[tick % MOVING], tick % MOVING)
		tracks[0].append(own.map(func(body): return body.position))
		tracks[1].append(movers.call(1).map(func(body): return body.position))
		await physics_frame
	var rates = range(2).map(
		func(side): return party.relays.map(func(it): return it.bytes[side] * 0.008 / SECONDS).max()
	)
	var errors = range(40).map(func(lag): return error(tracks, lag))
	var lag = errors.find(errors.min())
	var figures = [title] + rates + [errors[0] * 100, lag * 1000 / 60, errors[lag] * 100]
	say(
		(
			"%s: sends %.0f and receives %.0f kbit/s, is out by %.1f cm, and allowing for %d ms by %.1f cm"
			% figures
		)
	)
	party.free()
	return rates


## It hops towards its own square.
func kick(body, index):
	if body.get_child(0) is ShikakeShared:
		body.get_child(0).take()
	var stray = Vector3(random.randf_range(-1, 1), 0, random.randf_range(-1, 1))
	var home = (Vector3(index % 8, 0, index / 8) - body.position).slide(Vector3.UP)
	body.linear_velocity = home + stray * 0.5 + Vector3.UP * random.randf_range(3, 4.5)
	body.angular_velocity = stray * 3


## The mean distance between a guest's copy, and where the body was `lag` ticks earlier.
func error(tracks, lag):
	var sum = 0.0
	for tick in range(120, tracks[0].size()):
		for index in MOVING:
			sum += tracks[1][tick][index].distance_to(tracks[0][tick - lag][index])
	return sum / (tracks[0].size() - 120) / MOVING
