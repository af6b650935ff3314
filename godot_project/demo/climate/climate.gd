class_name Climate
extends WorldEnvironment
## The time of day and the weather, which are the same for all players.

enum Weather { CALM, BREEZE, GALE, AUTUMN, SNOW }

const PAINT: ShaderMaterial = preload("../looks/paint.tres")
## The MoriWeather's properties in each kind of weather. A session shares them by itself.
const WEATHERS: Dictionary[Weather, Dictionary] = {
	Weather.CALM: {"wind_strength": 0.05, "season": 0.6, "snow": 0.0},
	Weather.BREEZE: {"wind_strength": 0.35, "season": 0.6, "snow": 0.0},
	Weather.GALE: {"wind_strength": 1.0, "season": 0.6, "snow": 0.0},
	Weather.AUTUMN: {"wind_strength": 0.5, "season": 2.1, "snow": 0.0},
	Weather.SNOW: {"wind_strength": 0.2, "season": 3.0, "snow": 1.0},
}

@export var weather: MoriWeather
@export var hours: Array[Hour]
## An index into `hours`.
@export var hour: int = 2

@onready var _sun: DirectionalLight3D = $Sun
@onready var _snowfall: CPUParticles3D = $Snowfall


func _ready() -> void:
	weather.add_material(PAINT, false)
	multiplayer.peer_connected.connect(_on_peer_connected)
	_show_hour(hour)


func _process(_delta: float) -> void:
	var eye: Camera3D = get_viewport().get_camera_3d()
	_snowfall.emitting = weather.snow > 0.0
	if eye and _snowfall.emitting:
		_snowfall.global_position = eye.global_position + Vector3.UP * 4.0


func is_night() -> bool:
	return hours[hour].starlight > 0.5


func choose_hour(index: int) -> void:
	if Hosting.can_ask(self):
		_ask_for_hour.rpc_id(Hosting.HOST, index)


func choose_weather(kind: Weather) -> void:
	for property: String in WEATHERS[kind]:
		weather.set(property, WEATHERS[kind][property])


## Another player may have changed it, so it is told from the wind.
func get_weather() -> Weather:
	for kind: Weather in WEATHERS:
		var wind: float = WEATHERS[kind]["wind_strength"]
		if is_equal_approx(wind, weather.wind_strength):
			return kind
	return Weather.BREEZE


func _on_peer_connected(peer: int) -> void:
	if multiplayer.is_server():
		_show_hour.rpc_id(peer, hour)


@rpc("any_peer", "call_local", "reliable")
func _ask_for_hour(index: int) -> void:
	if multiplayer.is_server() and index >= 0 and index < hours.size():
		_show_hour.rpc(index)


@rpc("call_local", "reliable")
func _show_hour(index: int) -> void:
	hour = index
	var light: Hour = hours[hour]
	_sun.rotation = light.sun_rotation
	_sun.light_color = light.sun_color
	_sun.light_energy = light.sun_energy
	# Compatibility draws a light that has shadows too brightly.
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		_sun.light_energy *= 0.5
	environment.ambient_light_color = light.ambient_color
	environment.fog_light_color = light.horizon_color
	weather.fog_color = light.mist_color
	($Lamplight as Node3D).visible = is_night()
	var sky: ShaderMaterial = environment.sky.sky_material
	sky.set_shader_parameter("top_color", light.sky_color)
	sky.set_shader_parameter("horizon_color", light.horizon_color)
	sky.set_shader_parameter("starlight", light.starlight)
