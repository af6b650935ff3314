extends XRHandTracker
## A right hand as a runtime reports it. Its fingers point along -Z, and its palm faces down.

const WRIST = Vector3(0, 0, 0.08)


func _init():
	name = "/user/hand_tracker/right"
	hand = TRACKER_HAND_RIGHT
	hand_tracking_source = HAND_TRACKING_SOURCE_UNOBSTRUCTED


## `at` is the middle knuckle, and `bend` is that of each joint, in degrees.
func pose(at, bend = 10.0, pinch_gap = null):
	var joints = [WRIST / 2, WRIST]
	for joint in 4:
		joints.append(Vector3(-0.02 - 0.018 * joint, -0.008 * joint, 0.065 - 0.024 * joint))
	for finger in 4:
		var knuckle = Vector3(0.02 * (finger - 1), 0, 0.004 * absf(finger - 1))
		joints.append_array([WRIST.lerp(knuckle, 0.2), knuckle])
		for bone in 3:
			var angle = deg_to_rad(-bend * (bone + 1))
			joints.append(joints[-1] + Vector3.FORWARD.rotated(Vector3.RIGHT, angle) * 0.027)
	if pinch_gap != null:
		joints[HAND_JOINT_THUMB_TIP] = (
			joints[HAND_JOINT_INDEX_FINGER_TIP] + Vector3.DOWN * pinch_gap
		)
	for joint in joints.size():
		set_hand_joint_transform(joint, Transform3D(Basis(), at + joints[joint]))
	has_tracking_data = true
	var high = XRPose.XR_TRACKING_CONFIDENCE_HIGH
	set_pose("default", get_hand_joint_transform(HAND_JOINT_PALM), Vector3.ZERO, Vector3.ZERO, high)


func lose():
	has_tracking_data = false
	invalidate_pose("default")
