extends Node
## Aims the FunctionTeleport above it again, at what is seen in turn space. XR Tools asks the
## physics server, which knows only the floors of the room that the player is in.

## The arc is tried in this many steps of half a metre, and the last is then halved this often.
const STEPS: int = 25
const STEP: float = 0.5
const HALVINGS: int = 5

## Null if the level has none. It is looked for as each aim begins.
var _axis: AngleAxis
var _was_aiming: bool = false

@onready var _teleport: Node3D = get_parent()
@onready var _arc: MeshInstance3D = _teleport.get_node(^"Teleport")
@onready var _marker: MeshInstance3D = _teleport.get_node(^"Target")


func _init() -> void:
	# After the teleport's own aim.
	process_physics_priority = 1


func _ready() -> void:
	var controller: XRController3D = _teleport.get(&"_controller")
	if controller:
		controller.tracking_changed.connect(_cancel.unbind(1))


func _physics_process(_delta: float) -> void:
	var is_aiming: bool = _teleport.get(&"is_teleporting")
	if is_aiming and not _was_aiming:
		_axis = _find_axis()
	_was_aiming = is_aiming
	if is_aiming and is_instance_valid(_axis) and _axis.is_inside_tree():
		_aim()


## Under the system menu the button reads as let go.
func _cancel() -> void:
	_teleport.set(&"can_teleport", false)


func _find_axis() -> AngleAxis:
	for axis: AngleAxis in get_tree().root.find_children("*", "AngleAxis", true, false):
		if axis.get_world_3d() == _teleport.get_world_3d():
			return axis
	return null


func _aim() -> void:
	var clear: float = 0.0
	while clear < STEPS * STEP and _fits(_along(clear + STEP)):
		clear += STEP
	if clear == STEPS * STEP:
		_show(clear, &"no_collision_color")
		return
	for halving: int in HALVINGS:
		var further: float = clear + STEP / (2 << halving)
		clear = further if _fits(_along(further)) else clear
	var end: Vector3 = _along(clear)
	var is_falling: bool = _up().dot(_along(clear + 0.01) - end) <= 0.0
	var ground: Dictionary = _ground_at(end) if is_falling else {}
	if ground.is_empty():
		_show(clear, &"cant_teleport_color")
	else:
		var place: Vector3 = ground.position
		var normal: Vector3 = ground.normal
		_mark(place, normal)
		_show(clear + end.distance_to(place), &"can_teleport_color")


func _body() -> Node3D:
	return _teleport.get(&"player_body")


func _up() -> Vector3:
	return _body().get(&"up_player")


func _setting(property: StringName) -> float:
	return _teleport.get(property)


## The place on the arc that XR Tools draws.
func _along(distance: float) -> Vector3:
	var drop: float = pow(distance / _setting(&"strength"), 2.0) / XRServer.world_scale
	return _arc.global_transform * (Vector3.FORWARD * distance) - _up() * drop


func _fits(feet: Vector3) -> bool:
	var query: PhysicsShapeQueryParameters3D = PhysicsShapeQueryParameters3D.new()
	var middle: Vector3 = feet + _up() * _setting(&"player_height") / 2.0
	query.shape = _teleport.get(&"collision_shape")
	query.transform = Transform3D(_body().global_basis, middle)
	query.collision_mask = _teleport.get(&"collision_mask")
	return _axis.intersect_shape(query).is_empty()


## The hit of a ray on the floor below a place, if the teleport's settings allow that floor.
func _ground_at(feet: Vector3) -> Dictionary:
	var height: Vector3 = _up() * _setting(&"player_height")
	var mask: int = _teleport.get(&"collision_mask")
	var hit: Dictionary = _axis.intersect_ray(
		PhysicsRayQueryParameters3D.create(feet + height / 2.0, feet - height, mask)
	)
	if hit.is_empty():
		return {}
	var normal: Vector3 = hit.normal
	var collider: Object = hit.collider
	var is_allowed: bool = (
		rad_to_deg(_up().angle_to(normal)) < _setting(&"max_slope")
		and collider.get(&"collision_layer") & _teleport.get(&"valid_teleport_mask")
	)
	return hit if is_allowed else {}


func _mark(place: Vector3, normal: Vector3) -> void:
	var right: Vector3 = _arc.global_basis.x.slide(normal).normalized()
	var facing: Basis = Basis(right, normal, right.cross(normal))
	facing = facing.rotated(normal, _setting(&"teleport_rotation"))
	_marker.global_transform = Transform3D(facing, place + _up() * 0.001)
	_teleport.set(&"last_target_transform", _marker.global_transform)


func _show(length: float, color_name: StringName) -> void:
	var color: Color = _teleport.get(color_name)
	var material: ShaderMaterial = _arc.get_surface_override_material(0)
	material.set_shader_parameter(&"length", length)
	material.set_shader_parameter(&"mix_color", color)
	_marker.get_surface_override_material(0).set(&"albedo_color", color)
	_marker.visible = color_name == &"can_teleport_color"
	_teleport.set(&"can_teleport", _marker.visible)
