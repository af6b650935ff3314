class_name Hour
extends Resource
## The light at one time of day.

@export var sun_rotation: Vector3
@export var sun_color: Color
@export var sun_energy: float
@export var sky_color: Color
@export var horizon_color: Color
@export var ambient_color: Color
@export var mist_color: Color
@export var starlight: float
