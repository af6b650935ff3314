extends "rig_case.gd"

const BareHand = preload("res://runner/bare_hand.gd")
const THROW = Vector3(0, 2, -4.5)
const START = Vector3(0, 1.2, 0.3)

var thrown = []


func add_pickable(properties = {}, size = Vector3.ONE * 0.3):
	properties.merge({position = START, gravity_scale = 0.0, linear_damp_mode = 1})
	var pickable = add_solid("objects/pickable", size, properties)
	pickable.add_collision_exception_with(body)
	pickable.dropped.connect(
		func(_it): (func(): thrown.append(pickable.linear_velocity)).call_deferred()
	)
	return pickable


## The grips open over four frames, the left one this many frames later.
func swing(sides, delay = 0):
	var moved = Vector3.ZERO
	var starts = controllers.map(func(controller): return controller.position)
	for frame in 22:
		moved += THROW * smoothstep(0, 8, frame) / 60
		for side in sides:
			move_hand(side, starts[side] + moved)
			var open = (frame - 14 - (delay if side == LEFT else 0)) * 0.3
			trackers[side].set_input("grip", clampf(1 - open, 0, 1))
		await get_tree().process_frame


func test_a_throw_is_the_estimators_times_the_impulse_factor():
	for factor in [1.0, 2.0]:
		pickups[RIGHT].impulse_factor = factor
		add_pickable()
		await take(RIGHT, START)
		await seconds(1)
		await swing([RIGHT])
		check_near(thrown[-1], THROW * factor, 0.2 * factor)


func test_two_hands_throw_whichever_lets_go_last():
	for delay in [0, 2, -2]:
		add_pickable({second_hand_grab = 2})
		await take(RIGHT, START + Vector3.RIGHT * 0.1)
		await take(LEFT, START + Vector3.LEFT * 0.1)
		await seconds(1)
		await swing([LEFT, RIGHT], delay)
		check_near(thrown[-1], THROW, 0.2)
	check_eq(thrown.size(), 3)


func test_a_thing_that_has_changed_hands_is_thrown_by_the_new_one():
	add_pickable({second_hand_grab = 1})
	await take(RIGHT, START + Vector3.RIGHT * 0.1)
	await take(LEFT, START + Vector3.LEFT * 0.1)
	await squeeze(RIGHT, 0.0)
	await seconds(1)
	await swing([LEFT])
	check_near(thrown[-1], THROW, 0.2)


func test_a_stick_that_is_flicked_from_the_wrist_flies():
	add_pickable({position = START + Vector3.FORWARD * 0.3}, Vector3(0.04, 0.04, 0.6))
	await take(RIGHT, START)
	await seconds(1)
	var angle = 0.0
	for frame in 22:
		angle += 10.0 * smoothstep(0, 8, frame) / 60
		move_hand(RIGHT, START, Basis(Vector3.RIGHT, angle))
		trackers[RIGHT].set_input("grip", clampf(1 - (frame - 12) * 0.3, 0, 1))
		await get_tree().process_frame
	check_near(thrown[-1].length(), 3.0, 0.2)


func test_what_is_held_outlasts_the_system_menu():
	var pickable = add_pickable()
	await take(RIGHT, START)
	await open_menu()
	move_hand(RIGHT, START)
	await seconds(0.5)
	check_eq(pickups[RIGHT].picked_up_object, pickable)
	await squeeze(RIGHT)
	await squeeze(RIGHT, 0.0)
	check_near(thrown[0], Vector3.ZERO, 0.1)


func test_a_squeeze_takes_only_the_nearer_of_a_handle_and_a_pickable():
	var pickable = add_pickable({}, Vector3.ONE * 0.05)
	var handle = add(ThrowGrabbable.new(), {position = START + Vector3.RIGHT * 0.15})
	await take(RIGHT, handle.position)
	check(handle.get_hand() != null and not pickable.is_picked_up())
	await take(RIGHT, pickable.position)
	check(handle.get_hand() == null and pickable.is_picked_up())


func test_its_own_climbables_and_levers_work_as_before():
	add_solid("objects/climbable", Vector3(0.5, 4, 0.1), {position = Vector3(0, 2, -0.6)})
	await take(RIGHT, Vector3(0, 1.8, -0.5))
	for frame in 31:
		move_hand(RIGHT, Vector3(0, 1.8 - frame * 0.03, -0.5))
		await frames(1)
	check_near(origin.position.y, 0.9, 0.05)
	var mount = add(Node3D.new(), {position = Vector3(1, 2, 0)})
	var lever = add_solid("interactables/interactable_handle", Vector3.ONE * 0.1, {}, mount)
	await take(LEFT, mount.position)
	check_eq(pickups[LEFT].picked_up_object, lever)


## These poses are other people's idea of a hand, which our own tests' are not.
func test_a_bare_hand_grips_in_the_poses_of_its_hand_models():
	var model = add_part("hands/scenes/lowpoly/right_hand_low", {}, controllers[RIGHT])
	var skeleton = model.find_child("Skeleton3D")
	var bare = BareHand.new()
	XRServer.add_tracker(bare)
	trackers.append(bare)
	var hand = add(ThrowHand.new(), {}, controllers[RIGHT])
	var bones = ["Palm", "Wrist"]
	for finger in ["Thumb", "Index", "Middle", "Ring", "Little"]:
		for bone in ["Metacarpal", "Proximal", "Intermediate", "Distal", "Tip"]:
			bones.append("%s_%s" % [finger, bone])
	bones.erase("Thumb_Intermediate")
	var poses = {
		"Default pose": false,
		"Straight": false,
		"Grip": true,
		"Grip Shaft": true,
		"Pinch Tight": true,
		"OK": true
	}
	for pose in poses:
		var animation = load("res://addons/godot-xr-tools/hands/animations/right/%s.res" % pose)
		model.add_pose_override(self, 9, load_pose(animation))
		await frames(3)
		for joint in bones.size():
			var bone = skeleton.find_bone(bones[joint] + "_R")
			bare.set_hand_joint_transform(joint, skeleton.get_bone_global_pose(bone))
		bare.has_tracking_data = true
		await frames(3)
		check_eq(hand.grip > 0.5, poses[pose], "%s has a grip of %s" % [pose, hand.grip])


func load_pose(animation):
	var settings = load("res://addons/godot-xr-tools/hands/poses/hand_pose_settings.gd").new()
	settings.open_pose = animation
	settings.closed_pose = animation
	return settings
