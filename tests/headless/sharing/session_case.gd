extends TestCase
## Peers whose worlds each have a floor and a bare rig, and whatever a test's `furnish` adds.

const Party = preload("res://runner/party.gd")

var party
var furnish = func(_world): pass


func before_each():
	party = add(Party.new())


func build(world):
	add_box(StaticBody3D.new(), Vector3(200, 1, 200), {position = Vector3.DOWN * 0.5}, world)
	var origin = add(XROrigin3D.new(), {name = "Rig", position = Vector3(3, 0, -0.5)}, world)
	add(XRCamera3D.new(), {position = Vector3.UP * 1.6}, origin)
	var controller = add(XRController3D.new(), {name = "Right", tracker = "right_hand"}, origin)
	controller.position = Vector3(0.3, 1.2, -0.3)
	add(ThrowHand.new(), {name = "Hand"}, controller)
	furnish.call(world)


## Returns the last of them.
func gather(count, properties = {}):
	for peer in count:
		party.add_peer(build, properties)
	await party.settle()
	return party.sessions[-1]


func add_shared(parent, title, at, size = 0.2):
	var body = RigidBody3D.new()
	body.add_to_group("grabbable")
	add(ShikakeShared.new(), {name = "Shared"}, body)
	return add_box(body, Vector3.ONE * size, {name = title, position = at}, parent)


func id_of(peer):
	return party.sessions[peer].multiplayer.get_unique_id()


func hand_of(peer):
	return party.all("Rig/Right/Hand")[peer]


## Puts a peer's hand on a body, and takes it.
func grab(peer, path):
	var body = party.all(path)[peer]
	hand_of(peer).get_parent().global_position = body.global_position
	check(hand_of(peer).grab(body))


func check_agreed(path, tolerance = 0.01):
	var copies = party.all(path)
	for copy in copies:
		check_near(copy.global_position, copies[0].global_position, tolerance, path)
		check_near(copy.global_basis.x, copies[0].global_basis.x, tolerance * 2, path)


func owners_of(path):
	return party.all(path + "/Shared").map(func(shared): return shared.get_owner_id())
