class_name Settings
extends PanelContainer
## The menu's page: comfort, the time of day, the weather and playing together.

const WALKING_SPEEDS: Array[float] = [0.0, 2.0, 3.5]
const TURN_SPEEDS: Array[float] = [0.0, 1.5, 3.0]
const EYE_HEIGHTS: Array[float] = [0.0, 1.6]
const KEYS: String = "1234567890.←"

var _player: ShikakePlayer
var _climate: Climate
var _session: ShikakeSession

@onready var _walking: Choices = %Walking
@onready var _turning: Choices = %Turning
@onready var _posture: Choices = %Posture
@onready var _hour: Choices = %Hour
@onready var _weather: Choices = %Weather
@onready var _address: LineEdit = %Address
@onready var _status: Label = %Status


func _ready() -> void:
	# A headset has no keyboard.
	for key: String in KEYS:
		var button: Button = Button.new()
		button.text = "Del" if key == "←" else key
		button.focus_mode = Control.FOCUS_NONE
		button.size_flags_horizontal = Control.SIZE_EXPAND_FILL
		button.pressed.connect(_type.bind(key))
		%Keys.add_child(button)


func serve(player: ShikakePlayer, climate: Climate, session: ShikakeSession) -> void:
	_player = player
	_climate = climate
	_session = session
	_offer_comfort(_walking, "walking_speed", WALKING_SPEEDS)
	_offer_comfort(_turning, "smooth_turn_speed", TURN_SPEEDS)
	_offer_comfort(_posture, "seated_eye_height", EYE_HEIGHTS)
	_address.text = Preferences.recall("address", "")
	_hour.chosen.connect(climate.choose_hour)
	_weather.chosen.connect(climate.choose_weather)
	session.started.connect(_count_players)
	session.player_joined.connect(_count_players.unbind(1))
	session.player_left.connect(_count_players.unbind(1))
	session.failed.connect(_status.set_text)
	session.ended.connect(_status.set_text)


## Another player may change the hour or the weather while this is open.
func _process(_delta: float) -> void:
	_walking.show_choice(WALKING_SPEEDS.find(_player.walking_speed))
	_turning.show_choice(TURN_SPEEDS.find(_player.smooth_turn_speed))
	_posture.show_choice(int(_player.seated_eye_height > 0.0))
	_hour.show_choice(_climate.hour)
	_weather.show_choice(_climate.get_weather())
	var is_alone: bool = _session.get_state() == ShikakeSession.STATE_OFFLINE
	(%Host as Button).disabled = not is_alone
	(%Join as Button).disabled = not is_alone or _address.text.strip_edges().is_empty()
	(%Leave as Button).disabled = is_alone


func _offer_comfort(row: Choices, property: String, values: Array[float]) -> void:
	_player.set(property, Preferences.recall(property, _player.get(property)))
	row.chosen.connect(_set_comfort.bind(property, values))


func _set_comfort(index: int, property: String, values: Array[float]) -> void:
	_player.set(property, values[index])
	Preferences.keep(property, values[index])


func _type(key: String) -> void:
	_address.text = _address.text.left(-1) if key == "←" else _address.text + key


func _host() -> void:
	_session.host()


func _join() -> void:
	if _session.get_state() == ShikakeSession.STATE_OFFLINE:
		_status.text = "Joining"
		Preferences.keep("address", _address.text)
		_session.join(_address.text.strip_edges())


func _leave() -> void:
	_session.leave()
	_status.text = "You are alone."


func _count_players() -> void:
	var is_host: bool = _session.get_state() == ShikakeSession.STATE_HOST
	var doing: String = "Hosting at %s" % _own_address() if is_host else "Joined"
	_status.text = "%s. Players: %d" % [doing, maxi(_session.get_players().size(), 1)]


## What a friend on the same network has to type.
func _own_address() -> String:
	for address: String in IP.get_local_addresses():
		if "." in address and not address.begins_with("127.") and not address.begins_with("169."):
			return address
	return "127.0.0.1"
