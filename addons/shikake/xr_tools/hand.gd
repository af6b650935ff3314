extends ShikakeHolder
## Takes Shikake's handles and ladders for the FunctionPickup above it, which rests meanwhile.

## The grip closes above the first, before XR Tools would see it do so, and opens below the second.
const CLOSED: float = 0.55
const OPEN: float = 0.35

var _is_closed: bool = false
## The tracking was lost with something in the hand, which has not been squeezed since.
var _is_waiting: bool = false

@onready var _pickup: Node3D = get_parent()


func _init() -> void:
	reach = 0.15
	# It has to see each frame before the pickup does.
	process_priority = -1


func _exit_tree() -> void:
	_pickup.set_process(true)


func _process(_delta: float) -> void:
	var controller: XRController3D = _pickup.call(&"get_controller")
	if not controller:
		return
	var is_full: bool = is_instance_valid(_pickup.get(&"picked_up_object"))
	if controller.get_is_active() and not controller.get_has_tracking_data():
		# Under the system menu the grip reads 0, though the player has not let go.
		_is_waiting = is_full or get_held() != null
	else:
		_read(controller, is_full)
	visible = _pickup.get(&"enabled") and not is_full and controller.get_has_tracking_data()
	_pickup.set_process(not _is_waiting and get_held() == null)


func _read(controller: XRController3D, is_full: bool) -> void:
	var action: StringName = _pickup.get(&"pickup_axis_action")
	var grip: float = controller.get_float(action)
	var was_closed: bool = _is_closed
	_is_closed = grip > (OPEN if was_closed else CLOSED)
	trigger = clampf(controller.get_float(&"trigger"), 0.0, 1.0)
	if _is_waiting:
		# XR Tools lets go below 0.6, so a half-closed hand would not do.
		_is_waiting = grip < 0.8 and (is_full or get_held() != null)
	elif not _pickup.get(&"enabled") or (was_closed and not _is_closed):
		release()
	elif _is_closed and not was_closed and not is_full and _is_ours_nearer():
		grab(get_target())


## A ladder's area is large, so it yields to anything of XR Tools' that the hand is at.
func _is_ours_nearer() -> bool:
	var ours: Node3D = get_target()
	if not ours or not is_instance_valid(_pickup.get(&"closest_object")):
		return ours != null
	var theirs: Node3D = _pickup.get(&"closest_object")
	var gap: float = global_position.distance_to(theirs.global_position)
	if ours is ThrowGrabbable:
		return global_position.distance_to(ours.global_position) < gap
	return gap > _pickup.get(&"grab_distance")
