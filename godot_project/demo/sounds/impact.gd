extends AudioStreamPlayer3D
## Plays when the rigid body above it hits something, the louder the harder.

## In metres a second. A belt that takes a crate on is gentler than this.
const GENTLEST: float = 0.8
const HARDEST: float = 6.0

var _last_velocity: Vector3

@onready var _body: RigidBody3D = get_parent()


func _ready() -> void:
	_body.contact_monitor = true
	_body.max_contacts_reported = 4
	_body.body_entered.connect(_on_hit.unbind(1))


func _physics_process(_delta: float) -> void:
	_last_velocity = _body.linear_velocity


func _on_hit() -> void:
	var shock: float = _last_velocity.distance_to(_body.linear_velocity)
	if shock > GENTLEST and is_inside_tree():
		volume_linear = minf(shock / HARDEST, 1.0)
		pitch_scale = randf_range(0.9, 1.15)
		play()
