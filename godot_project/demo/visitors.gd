class_name Visitors
extends ShikakeSession
## The keys and the messages for playing together. H hosts, and J joins a host by its address.

@onready var _address: LineEdit = $Address
@onready var _status: Label = $Status


func _ready() -> void:
	started.connect(_count_players)
	player_joined.connect(_count_players.unbind(1))
	player_left.connect(_count_players.unbind(1))
	failed.connect(_status.set_text)
	ended.connect(_status.set_text)
	_address.text_submitted.connect(_join_typed)


func _unhandled_key_input(event: InputEvent) -> void:
	var key: InputEventKey = event as InputEventKey
	var is_alone: bool = get_state() == STATE_OFFLINE
	if key.pressed and key.physical_keycode == KEY_H and is_alone:
		host()
	elif key.pressed and key.physical_keycode == KEY_J and is_alone:
		_address.show()
		_address.grab_focus.call_deferred()
	elif key.pressed and key.physical_keycode == KEY_ESCAPE:
		_address.hide()


func _join_typed(typed: String) -> void:
	_address.hide()
	_status.text = "Joining"
	join(typed)


func _count_players() -> void:
	var doing: String = "Hosting on port %d" % port if get_state() == STATE_HOST else "Joined"
	_status.text = "%s. Players: %d" % [doing, maxi(get_players().size(), 1)]
