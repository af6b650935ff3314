class_name OutdoorSounds
extends Node
## Wind, leaves, and birds or crickets. They follow the weather, and are hushed indoors.

const LEAVES: AudioStream = preload("leaves.wav")

@export var village: MoriGenerator
@export var climate: Climate

var _is_indoors: bool = false
var _openness: float = 1.0
var _crowns: Array[AudioStreamPlayer3D] = []

@onready var _wind: AudioStreamPlayer = $Wind
@onready var _birds: AudioStreamPlayer = $Birds
@onready var _crickets: AudioStreamPlayer = $Crickets


func _ready() -> void:
	for crown: MoriCrown in village.find_children("*", "MoriCrown"):
		var rustle: AudioStreamPlayer3D = AudioStreamPlayer3D.new()
		rustle.stream = LEAVES
		rustle.unit_size = 8.0
		rustle.max_distance = 35.0
		add_child(rustle)
		rustle.global_position = crown.global_position
		# Each starts elsewhere in the loop, or they would ring together.
		rustle.play(randf() * LEAVES.get_length())
		_crowns.append(rustle)


func _process(delta: float) -> void:
	_openness = move_toward(_openness, 0.03 if _is_indoors else 1.0, delta * 1.5)
	var wind: float = climate.weather.wind_strength * _openness
	_wind.volume_linear = 0.06 * _openness + 0.5 * wind
	for rustle: AudioStreamPlayer3D in _crowns:
		rustle.volume_linear = 0.7 * wind
	_birds.volume_linear = 0.0 if climate.is_night() else 0.1 * _openness
	_crickets.volume_linear = 0.04 * _openness if climate.is_night() else 0.0


func set_indoors(is_indoors: bool) -> void:
	_is_indoors = is_indoors
