extends Node
## A movement provider for the PlayerBody above it, which climbs ladders and gives way to rides.
##
## Rides and belts move the body alone, so this brings the play space along.

const Climbing: GDScript = preload("climbing.gd")
## The PlayerBody's `head_behavior_mode` in which it follows the head through anything.
const UNHINDERED: int = 2

## The PlayerBody reads these three. The order is after turning, and before walking.
var order: int = 9
var enabled: bool = true
var is_active: bool = false

var _hands: Array[ShikakeHolder] = []
var _is_carried: bool = false
var _own_head_behavior: int = 0
## Where the body was before a ride or a belt last had the chance to move it.
var _place: Vector3 = Vector3.ZERO

@onready var _body: CharacterBody3D = get_parent()
@onready var _origin: XROrigin3D = _body.get(&"origin_node")
@onready var _climbing: Climbing = Climbing.new(_body)


func _init() -> void:
	# After the rides in a frame, and straight after the body in a tick.
	process_priority = 5
	process_physics_priority = -99
	add_to_group(&"movement_providers")


func _ready() -> void:
	# The body read that group as it became ready.
	var providers: Array = _body.get(&"_movement_providers")
	providers.append(self)
	providers.sort_custom(Callable(_body, &"sort_by_order"))
	# It moves the play space itself when it emits these.
	_body.connect(&"player_teleported", _note_place.unbind(1))
	_body.connect(&"player_moved", _note_place.unbind(1))
	get_tree().physics_frame.connect(_follow_body)
	_note_place()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(_body):
		var providers: Array = _body.get(&"_movement_providers")
		providers.erase(self)
		_set_carried(false)
		_climbing.stop()


func _process(_delta: float) -> void:
	_follow_body()


func _physics_process(_delta: float) -> void:
	_note_place()


func add_hand(hand: ShikakeHolder) -> void:
	if hand not in _hands:
		_hands.append(hand)
		hand.rider = _body
		hand.carry_started.connect(_set_carried.bind(true))
		hand.tree_exited.connect(func() -> void: _hands.erase(hand))


func physics_pre_movement(_delta: float, _player: CharacterBody3D) -> void:
	pass


## Returns whether it alone moves the player in this tick.
func physics_movement(delta: float, _player: CharacterBody3D, is_overruled: bool) -> bool:
	var pull: Vector3 = Vector3.ZERO
	var is_on_ladder: bool = false
	for hand: ShikakeHolder in _hands:
		pull += hand.get_ladder_pull()
		is_on_ladder = is_on_ladder or hand.is_climbing()
	var is_riding: bool = _is_any_hand_carried()
	if is_riding or is_overruled:
		_climbing.stop()
		is_active = is_riding
	else:
		is_active = _climbing.step(is_on_ladder, pull, delta)
	if is_active:
		_body.velocity = Vector3.ZERO
	return is_active


func _is_any_hand_carried() -> bool:
	return _hands.any(func(hand: ShikakeHolder) -> bool: return hand.is_carried())


func _follow_body() -> void:
	if not is_inside_tree():
		return
	var ground: Variant = _body.get(&"ground_node")
	if _is_carried or (is_instance_valid(ground) and ground is ConveyorBody):
		_origin.global_position += _body.global_position - _place
	_note_place()
	_set_carried(_is_any_hand_carried())


func _note_place() -> void:
	_place = _body.global_position


func _set_carried(is_carried: bool) -> void:
	if is_carried == _is_carried:
		return
	_is_carried = is_carried
	if is_carried:
		_own_head_behavior = _body.get(&"head_behavior_mode")
	_body.set(&"head_behavior_mode", UNHINDERED if is_carried else _own_head_behavior)
