class_name PlayerCase
extends TestCase
## A player on a floor, whose controllers are trackers in the XRServer that the test moves.

const LEFT = 0
const RIGHT = 1

var player
var ground
var trackers = []


func before_each():
	ground = add_box(StaticBody3D.new(), Vector3(200, 1, 200), {position = Vector3.DOWN * 0.5})
	player = add(load("res://addons/shikake/player.tscn").instantiate())
	for hand in ["left_hand", "right_hand"]:
		var tracker = XRControllerTracker.new()
		tracker.name = hand
		XRServer.add_tracker(tracker)
		trackers.append(tracker)
	move_hand(LEFT, Vector3(-0.3, 1, -0.4))
	move_hand(RIGHT, Vector3(0.3, 1, -0.4))
	await frames(3)


func after_each():
	trackers.map(XRServer.remove_tracker)
	Engine.time_scale = 1
	Engine.physics_ticks_per_second = 60


func hand(side):
	return player.get_hands()[side]


## `at` is in the play space.
func move_hand(side, at, turn = Basis()):
	var high = XRPose.XR_TRACKING_CONFIDENCE_HIGH
	trackers[side].set_pose("grip", Transform3D(turn, at), Vector3.ZERO, Vector3.ZERO, high)


func reach_for(side, world_position):
	move_hand(side, player.get_node("Origin").to_local(world_position))
	await frames(3)


func squeeze(side, grip = 1.0):
	trackers[side].set_input("grip", grip)
	await frames(1)


func push_stick(side, stick):
	trackers[side].set_input("primary", stick)


## Points the head at a place, and takes the mouse.
func look_at_with_mouse(world_position):
	await click(MOUSE_BUTTON_LEFT, true)
	await click(MOUSE_BUTTON_LEFT, false)
	player.get_head().look_at(world_position)
	await frames(3)


func click(button, is_down):
	var event = InputEventMouseButton.new()
	event.button_index = button
	event.pressed = is_down
	get_viewport().push_input(event)
	await frames(1)


## It floats until it is thrown.
func add_ball(at, groups = ["grabbable"]):
	var ball = RigidBody3D.new()
	var shape = SphereShape3D.new()
	shape.radius = 0.05
	add(CollisionShape3D.new(), {shape = shape}, ball)
	groups.map(ball.add_to_group)
	return add(ball, {position = at, freeze = true, linear_damp_mode = 1})
