extends Node
## Several peers in one process, each with a world and a `multiplayer` of its own. They talk through
## ENet and a relay that keeps the game's time.

const Relay = preload("relay.gd")

## The host's session is first.
var sessions = []
var relays = []
var port = Relay.free_port()
## ENet times its resends by the clock, so the game must not run too far ahead of that.
var tick_usec = 2000

var _time = 0.0
var _last_tick = 0


func _physics_process(delta):
	_time += delta
	for relay in relays:
		relay.poll(_time)
	OS.delay_usec(maxi(0, _last_tick + tick_usec - Time.get_ticks_usec()))
	_last_tick = Time.get_ticks_usec()


func _exit_tree():
	for session in sessions.filter(is_instance_valid):
		session.leave()
	for world in get_children():
		get_tree().set_multiplayer(null, "%s/%s" % [get_path(), world.name])


## `build` is given the new peer's root. The first peer hosts, and later ones begin to join.
func add_peer(build, properties = {}):
	var session = ShikakeSession.new()
	session.name = "Session"
	session.use_command_line = false
	session.bind_address = "127.0.0.1"
	session.port = add_relay().port if sessions else port
	for property in properties:
		session.set(property, properties[property])
	add_world(build).add_child(session)
	sessions.append(session)
	if sessions.size() == 1:
		session.host()
	else:
		session.join()
	return session


func add_world(build):
	var world = SubViewport.new()
	world.name = "Peer%d" % get_child_count()
	world.own_world_3d = true
	add_child(world)
	get_tree().set_multiplayer(SceneMultiplayer.new(), world.get_path())
	build.call(world)
	return world


## It loses nothing until `settle`, since ENet's first resends take half a second of the clock.
func add_relay():
	relays.append(Relay.new(port, relays.size()))
	relays[-1].loss = 0.0
	return relays[-1]


## Waits for all to have joined, or failed to.
func settle():
	while sessions.any(func(it): return it.get_state() == ShikakeSession.STATE_JOINING):
		await get_tree().physics_frame
	for relay in relays:
		relay.loss = 0.05
	await get_tree().create_timer(1.5, true, true).timeout


## The node at this path on each peer.
func all(path):
	return sessions.map(func(session): return session.get_parent().get_node_or_null(path))
