extends Node3D
## A small escape game in five rooms round two pillars.
##
## A stone on the plate in the garden lowers the force field round the key, a room further on. The
## robot from the night room has to stand in the garden's beam, which opens the gate to the tower.
## There, the key fits the lock in the vault. F5 saves until you reach the tower, and F9 loads.

const SavedGame: GDScript = preload("saved_game.gd")
const Robot: GDScript = preload("robot.gd")
const VAULT: PackedScene = preload("vault.tscn")
## How far the gate and the force field sink, in metres, and how fast.
const DROP: float = 2.4
const DROP_SPEED: float = 3.0

var has_escaped: bool = false
var _is_in_tower: bool = false

@onready var _player: ShikakePlayer = $Visitor
@onready var _saved_game: SavedGame = $SavedGame
@onready var _plate: Area3D = $Terrace/Garden/Plate
@onready var _beam: RayCast3D = $Terrace/Garden/Beam/Ray
@onready var _dusk: AngleGroup = $Terrace/Dusk
@onready var _field: Node3D = $Terrace/Dusk/Shrine/Field
@onready var _key: RigidBody3D = $Terrace/Dusk/Key
@onready var _robot: Robot = $Terrace/Night/Robot
@onready var _gate: Node3D = $Terrace/Night/Gate
@onready var _tower: AngleAxis = $Tower
@onready var _inside: Area3D = $Tower/Inside


func _physics_process(delta: float) -> void:
	if _is_in_tower:
		_lower(_gate, false, delta)
		return
	# The plate and the beam go on working while the player is rooms away.
	_lower(_field, _plate.has_overlapping_bodies(), delta)
	_lower(_gate, _beam.is_colliding(), delta)
	_robot.is_parked = _beam.is_colliding()
	if _beam.is_colliding() and not _tower.has_node("Vault"):
		_add_vault()
	if _inside.overlaps_body(_player) and _inside.overlaps_body(_key):
		_is_in_tower = true
		# The key began in this room. It would go with it if the room were just freed.
		_dusk.unload()


func _unhandled_key_input(event: InputEvent) -> void:
	var key: InputEventKey = event
	if key.pressed and key.keycode == KEY_F5 and not _is_in_tower:
		_saved_game.save()
	elif key.pressed and key.keycode == KEY_F9:
		_saved_game.resume()


func _lower(barrier: Node3D, is_down: bool, delta: float) -> void:
	var height: float = -DROP if is_down else 0.0
	barrier.position.y = move_toward(barrier.position.y, height, DROP_SPEED * delta)


func _add_vault() -> void:
	var vault: AngleGroup = VAULT.instantiate()
	_tower.add_child(vault)
	var lock: Area3D = vault.get_node("Altar/Lock")
	var notice: Label3D = vault.get_node("Altar/Sign")
	lock.body_entered.connect(_try_lock.bind(notice))


func _try_lock(body: Node3D, notice: Label3D) -> void:
	if body == _key:
		has_escaped = true
		notice.text = "You have escaped!"
