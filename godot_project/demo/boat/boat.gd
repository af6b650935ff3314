class_name Boat
extends RigidBody3D
## Sails while someone holds its wheel, and turns as they move their hand to either side. Its
## CloudFloat holds it up. Left alone near the harbour, it ties itself up.

const TOP_SPEED: float = 5.0
## In radians a second.
const TOP_TURN: float = 0.55
## How far a hand moves for a full turn of the wheel, in metres.
const HELM_TRAVEL: float = 0.3
const MOORING_RANGE: float = 7.0
## A boat that nobody is near goes home after this many seconds.
const PATIENCE: float = 8.0

var _helm_zero: float = 0.0
var _seconds_alone: float = 0.0

@onready var _mooring: Transform3D = global_transform
@onready var _helm: ThrowGrabbable = $Helm/Handle
@onready var _wheel: Node3D = $Helm/Wheel
@onready var _deck: Area3D = $Deck
@onready var _shared: ShikakeShared = $Shared
@onready var _rush: AudioStreamPlayer3D = $Rush


func _physics_process(delta: float) -> void:
	var hand: Node3D = _helm.get_hand()
	if hand:
		_shared.take()
		_steer(hand, delta)
	elif _shared.is_mine():
		_drift(delta)
	_wheel.rotation.z = angular_velocity.y / TOP_TURN * 1.6
	_rush.volume_linear = linear_velocity.length() / TOP_SPEED * 0.6
	# Godot carries a character along with its floor, but does not turn it.
	for rider: Node3D in _deck.get_overlapping_bodies():
		if rider is ShikakePlayer:
			rider.rotate_y(angular_velocity.y * delta)


func is_moored() -> bool:
	return global_position.distance_to(_mooring.origin) < 0.3


func _on_handle_grabbed(hand: Node3D) -> void:
	_helm_zero = to_local(hand.global_position).x
	if Hosting.can_ask(self):
		_ask_for_wheel.rpc_id(Hosting.HOST)


@rpc("any_peer", "call_local", "reliable")
func _ask_for_wheel() -> void:
	if multiplayer.is_server():
		_give_wheel.rpc(multiplayer.get_remote_sender_id())


## Each player's game has a wheel of its own. If two held theirs, they would fight over the boat.
@rpc("call_local", "reliable")
func _give_wheel(peer: int) -> void:
	var hand: Node3D = _helm.get_hand()
	if hand and peer != multiplayer.get_unique_id():
		hand.call("release")


func _steer(hand: Node3D, delta: float) -> void:
	var to_right: float = (to_local(hand.global_position).x - _helm_zero) / HELM_TRAVEL
	var speed: float = lerpf(TOP_SPEED, -1.5, _helm.get_trigger())
	var wanted: Vector3 = -global_basis.z * speed + Vector3.UP * linear_velocity.y
	linear_velocity = linear_velocity.lerp(wanted, 1.0 - exp(-1.2 * delta))
	var turn: float = -clampf(to_right, -1.0, 1.0) * TOP_TURN
	angular_velocity.y = lerpf(angular_velocity.y, turn, 1.0 - exp(-4.0 * delta))
	_seconds_alone = 0.0


func _drift(delta: float) -> void:
	var way_home: Vector3 = _mooring.origin - global_position
	if way_home.length() < MOORING_RANGE:
		linear_velocity = (way_home * 6.0).limit_length(2.0)
		var turn: float = angle_difference(global_rotation.y, _mooring.basis.get_euler().y)
		angular_velocity.y = clampf(turn * 3.0, -TOP_TURN, TOP_TURN)
		return
	_seconds_alone = 0.0 if _has_company() else _seconds_alone + delta
	if _seconds_alone > PATIENCE:
		global_transform = _mooring
		reset_physics_interpolation()


## A session puts the other players' avatars into the group `players`.
func _has_company() -> bool:
	for player: Node3D in get_tree().get_nodes_in_group("players"):
		if player.global_position.distance_to(global_position) < MOORING_RANGE:
			return true
	return _deck.has_overlapping_bodies()
