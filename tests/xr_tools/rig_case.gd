extends TestCase
## A Godot XR Tools rig on a floor. All that Shikake adds to it is one ShikakeXRTools.

const LEFT = 0
const RIGHT = 1

## Under Jolt, XR Tools' hands warn of a setting as they are first loaded.
static var has_loaded = false

var ground
var origin
var head
var body
var fitting
var controllers = []
var pickups = []
var trackers = []


func before_each():
	if not has_loaded and "--physics=jolt" in OS.get_cmdline_user_args():
		expect_message("Custom solver bias")
	has_loaded = true
	ground = add_box(StaticBody3D.new(), Vector3(20, 1, 20), {position = Vector3.DOWN * 0.5})
	origin = XROrigin3D.new()
	fitting = add(ShikakeXRTools.new(), {}, origin)
	head = add(XRCamera3D.new(), {position = Vector3.UP * 1.7, name = "XRCamera3D"}, origin)
	for side in [LEFT, RIGHT]:
		var tracker = XRControllerTracker.new()
		tracker.name = ["left_hand", "right_hand"][side]
		XRServer.add_tracker(tracker)
		trackers.append(tracker)
		controllers.append(add(XRController3D.new(), {tracker = tracker.name}, origin))
		pickups.append(add_function("pickup", side))
		move_hand(side, Vector3(side * 0.5 - 0.25, 1.2, -0.3))
	body = add_part("player/player_body", {player_calibrate_height = false}, origin)
	# It logs errors when the hands are exactly square to the head.
	body.body_forward_mix = 0.0
	add_part("functions/movement_direct", {strafe = true}, controllers[LEFT])
	add_part("functions/movement_climb", {}, origin)
	add_function("teleport", LEFT)
	# XR Tools finds only nodes that have an owner.
	for node in origin.find_children("*", "", true, false):
		node.owner = node.owner if node.owner else origin
	add(origin)
	await frames(20)


func after_each():
	trackers.map(XRServer.remove_tracker)


func part(path):
	return load("res://addons/godot-xr-tools/%s.tscn" % path).instantiate()


func add_part(path, properties = {}, parent = self):
	return add(part(path), properties, parent)


func add_function(function, side):
	return add_part("functions/function_" + function, {hand_offset_mode = 4}, controllers[side])


func add_solid(path, size, properties, parent = self):
	return add_box(part(path), size, properties, parent)


## `at` is in the play space.
func move_hand(side, at, turn = Basis()):
	var high = XRPose.XR_TRACKING_CONFIDENCE_HIGH
	trackers[side].set_pose("default", Transform3D(turn, at), Vector3.ZERO, Vector3.ZERO, high)


func squeeze(side, grip = 1.0):
	trackers[side].set_input("grip", grip)
	await frames(2)


func take(side, world_position):
	await squeeze(side, 0.0)
	move_hand(side, origin.to_local(world_position))
	await frames(6)
	await squeeze(side)


func open_menu():
	for tracker in trackers:
		tracker.invalidate_pose("default")
		tracker.set_input("grip", 0.0)
		tracker.set_input("trigger_click", false)
	await seconds(0.5)
