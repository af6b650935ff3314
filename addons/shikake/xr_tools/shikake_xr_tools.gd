@icon("../icons/ShikakeXRTools.svg")
class_name ShikakeXRTools
extends Node
## Fits a Godot XR Tools rig to Shikake. Add it anywhere below the rig's XROrigin3D.
##
## Each FunctionPickup then throws with a [ThrowEstimator], and takes Shikake's handles, rides and
## ladders. The PlayerBody climbs and rides, and each FunctionTeleport lands on the floor that is
## seen in turn space. XR Tools' classes are never named here, so Shikake works without them.

const Hand: GDScript = preload("hand.gd")
const Movement: GDScript = preload("movement.gd")
const Teleport: GDScript = preload("teleport.gd")
const Throw: GDScript = preload("../xr_tools_throw.gd")

## What has been added to the rig, to take it away again.
var _parts: Array[Node] = []


func _enter_tree() -> void:
	# By then the whole rig is ready.
	refresh.call_deferred()


func _exit_tree() -> void:
	for index: int in _parts.size():
		if is_instance_valid(_parts[index]):
			_parts[index].queue_free()
	_parts.clear()


## Fits whatever has been added to the rig since this node was.
func refresh() -> void:
	if not is_inside_tree():
		return
	var origin: Node = get_parent()
	while origin and not origin is XROrigin3D:
		origin = origin.get_parent()
	if not origin:
		push_error('ShikakeXRTools "%s": it has to be below an XROrigin3D.' % get_path())
		return
	var bodies: Array[Node] = _find(origin, "XRToolsPlayerBody")
	var pickups: Array[Node] = _find(origin, "XRToolsFunctionPickup")
	if bodies.is_empty() and pickups.is_empty():
		push_warning(
			'ShikakeXRTools "%s": its rig has no PlayerBody and no FunctionPickup.' % get_path()
		)
	var movement: Movement = _fit(bodies[0], Movement) if bodies else null
	for pickup: Node in pickups:
		_fit(pickup, Throw)
		var hand: Hand = _fit(pickup, Hand)
		if movement:
			movement.add_hand(hand)
	for teleport: Node in _find(origin, "XRToolsFunctionTeleport"):
		_fit(teleport, Teleport)


func _find(origin: Node, xr_class: String) -> Array[Node]:
	return origin.find_children("*", "", true, false).filter(
		func(node: Node) -> bool:
			return node.has_method(&"is_xr_class") and node.call(&"is_xr_class", xr_class)
	)


## The child of [param parent] that has this script, which is added if there is none.
func _fit(parent: Node, script: GDScript) -> Node:
	for child: Node in parent.get_children(true):
		if is_instance_of(child, script) and not child.is_queued_for_deletion():
			return child
	var part: Node = script.new()
	parent.add_child(part, false, INTERNAL_MODE_BACK)
	_parts.append(part)
	return part
