class_name Visitors
extends Node
## Lets others into the world. Nothing listens until the player presses H, or starts with
## `-- --host`. J, or `-- --join=ADDRESS`, joins a host. `-- --port=N` picks another port.

const AVATAR: PackedScene = preload("res://demo/avatar.tscn")
const MOST_GUESTS: int = 15

@export var player: ShikakePlayer
@export var axis: AngleAxis

var _port: int = 27720
var _avatars: Dictionary[int, Node3D] = {}

@onready var _address: LineEdit = $Address
@onready var _status: Label = $Status


func _ready() -> void:
	multiplayer.peer_disconnected.connect(_remove)
	multiplayer.connected_to_server.connect(_status.set_text.bind("Joined"))
	multiplayer.connection_failed.connect(_leave.bind("The host did not answer"))
	multiplayer.server_disconnected.connect(_leave.bind("The host has left"))
	_address.text_submitted.connect(join)
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with("--port="):
			_port = argument.get_slice("=", 1).to_int()
		elif argument.begins_with("--join="):
			join.call_deferred(argument.get_slice("=", 1))
		elif argument == "--host":
			host.call_deferred()


func _unhandled_key_input(event: InputEvent) -> void:
	var key: InputEventKey = event as InputEventKey
	if key.pressed and key.physical_keycode == KEY_H and not _is_online():
		host()
	elif key.pressed and key.physical_keycode == KEY_J and not _is_online():
		_address.show()
		_address.grab_focus.call_deferred()
	elif key.pressed and key.physical_keycode == KEY_ESCAPE:
		_address.hide()


func _physics_process(_delta: float) -> void:
	if _is_online() and multiplayer.get_peers():
		_move.rpc(player.get_head().global_transform, axis.viewer_turns)


## `interface` is the address to listen on, and "*" is all of them.
func host(interface: String = "*") -> void:
	var peer: ENetMultiplayerPeer = ENetMultiplayerPeer.new()
	peer.set_bind_ip(interface)
	_go_online(peer, peer.create_server(_port, MOST_GUESTS), "Hosting on port %d" % _port)


func join(address: String) -> void:
	var peer: ENetMultiplayerPeer = ENetMultiplayerPeer.new()
	_address.hide()
	_go_online(peer, peer.create_client(address.strip_edges(), _port), "Joining " + address)


func _go_online(peer: ENetMultiplayerPeer, outcome: Error, doing: String) -> void:
	_status.text = doing if outcome == OK else "%s failed: %s" % [doing, error_string(outcome)]
	if outcome == OK:
		multiplayer.multiplayer_peer = peer


func _is_online() -> bool:
	return multiplayer.multiplayer_peer is ENetMultiplayerPeer


func _leave(reason: String) -> void:
	_status.text = reason
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	_avatars.keys().map(_remove)


func _remove(id: int) -> void:
	if id in _avatars:
		_avatars[id].queue_free()
		_avatars.erase(id)


@rpc("any_peer", "unreliable_ordered")
func _move(head: Transform3D, turns: float) -> void:
	var id: int = multiplayer.get_remote_sender_id()
	if not (head.is_finite() and head.origin.length() < 1e4 and absf(turns) < 1e6):
		return
	if id not in _avatars:
		_avatars[id] = AVATAR.instantiate()
		add_child(_avatars[id])
	_avatars[id].position = head.origin + Vector3.DOWN * 1.6
	_avatars[id].rotation.y = head.basis.get_euler().y
	(_avatars[id].get_node("Tracker") as AngleTracker).net_turns = turns
