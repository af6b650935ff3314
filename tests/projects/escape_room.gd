extends SceneTree
## Plays the escape room example to its end, walking with the keyboard and carrying by hand.

const GAME: String = "res://examples/escape_room/escape_room.tscn"
## The distance from a pillar at which the way is clear in every room.
const PATH: float = 2.2

var _facts: Dictionary[String, bool] = {}
var _player: ShikakePlayer
var _hand: ThrowHand
var _terrace: AngleAxis


func _initialize() -> void:
	change_scene_to_file(GAME)
	await _wait_for_scene()
	await _get_key()
	await _save_and_load()
	await _open_gate()
	await _escape()
	var untrue: Array = _facts.keys().filter(func(fact: String) -> bool: return not _facts[fact])
	print("untrue: %s" % [untrue] if untrue else "done")
	quit()


func _get_key() -> void:
	await _take(_find("Stone"))
	await _put_on(_find("Plate").global_position)
	await _walk_round(_terrace, 1.22)
	_facts["the plate works from the next room"] = _find("Field").position.y < -2.0
	await _take(_find("Key"))
	await _walk_round(_terrace, 2.5)
	_facts["the key comes along"] = _hand.get_held() == _find("Key") and _is_present("Key")
	_facts["the rocks float"] = _find("Rock1").position.y > 1.0
	await _put_on(_point(_terrace, 0.5, 4.5))


func _save_and_load() -> void:
	await _walk_round(_terrace, 1.5)
	var saved_on: float = _terrace.viewer_turns
	_press(KEY_F5, true)
	_press(KEY_F5, false)
	await _walk_round(_terrace, 0.9)
	_press(KEY_F9, true)
	_press(KEY_F9, false)
	await _wait_for_scene()
	_facts["the player is restored"] = absf(_terrace.viewer_turns - saved_on) < 0.02
	_facts["the key is restored"] = absf(_terrace.get_turns(_find("Key")) - 2.5) < 0.1
	_facts["the stone is restored"] = _find("Field").position.y < -2.0


func _open_gate() -> void:
	await _walk_round(_terrace, 2.3)
	await _walk_to(_find("Robot").global_position, 1.5)
	# It has to find its own way, a whole lap behind.
	_player.walking_speed *= 3.0
	await _walk_round(_terrace, 3.28)
	_player.walking_speed /= 3.0
	await _walk_to(_point(_terrace, 0.28, 5.0))
	await create_timer(8.0).timeout
	_facts["the robot follows"] = absf(_terrace.get_turns(_find("Robot")) - 3.28) < 0.1
	_facts["the gate is shut at first"] = is_zero_approx(_find("Gate").position.y)
	await _walk_to(_point(_terrace, 0.45, 5.5))
	await create_timer(2.0).timeout
	await _walk_round(_terrace, 2.5)
	_facts["the beam works from the next room"] = _find("Gate").position.y < -2.0


func _escape() -> void:
	var tower: AngleAxis = _find("Tower")
	var key: Node3D = _find("Key")
	await _take(key)
	await _walk_to(_point(_terrace, 0.5, 6.5))
	await _walk_to(_point(tower, 0.75, PATH))
	_facts["the key outlives its room"] = _find("Dusk") == null and _hand.get_held() == key
	await _walk_round(tower, 1.35)
	_facts["the vault is lower"] = absf(_player.global_position.y + 1.0) < 0.1
	await _put_on(_find("Lock").global_position + Vector3.UP * 0.8)
	_facts["the game is won"] = current_scene.get("has_escaped")
	await _walk_round(tower, 0.5)
	_facts["the key stays in the vault"] = not tower.is_present(key)


func _wait_for_scene() -> void:
	await scene_changed
	_player = _find("Visitor")
	_hand = _player.get_node("Origin/Head/MouseHand")
	_terrace = _find("Terrace")
	await create_timer(1.5).timeout


func _find(node_name: String) -> Node3D:
	return current_scene.find_child(node_name, true, false)


func _is_present(node_name: String) -> bool:
	return _terrace.is_present(_find(node_name))


func _point(axis: AngleAxis, turns: float, radius: float) -> Vector3:
	return axis.to_global(Vector3.RIGHT.rotated(Vector3.UP, turns * TAU) * radius)


func _press(code: Key, is_down: bool) -> void:
	var key: InputEventKey = InputEventKey.new()
	key.keycode = code
	key.physical_keycode = code
	key.pressed = is_down
	Input.parse_input_event(key)


func _walk_to(place: Vector3, until: float = 0.25) -> void:
	_press(KEY_W, true)
	for tick: int in 600:
		var way: Vector3 = (place - _player.global_position).slide(Vector3.UP)
		if way.length() < until:
			break
		_player.get_head().global_basis = Basis.looking_at(way)
		await physics_frame
	_press(KEY_W, false)


func _walk_round(axis: AngleAxis, turns: float) -> void:
	var start: float = axis.viewer_turns
	var steps: int = ceili(absf(turns - start) * 16.0)
	for step: int in steps + 1:
		await _walk_to(_point(axis, lerpf(start, turns, float(step) / maxi(steps, 1)), PATH))
	await create_timer(0.3).timeout


## The hand has to find it by itself, as it does for a player who looks at it and clicks.
func _take(thing: Node3D) -> void:
	await _walk_to(thing.global_position, 1.1)
	await create_timer(0.3).timeout
	_player.get_head().look_at(thing.global_position)
	await create_timer(0.2).timeout
	_facts["%s can be taken" % thing.name] = _hand.get_target() == thing and _hand.grab(thing)
	await create_timer(0.5).timeout


func _put_on(place: Vector3) -> void:
	await _walk_to(place, 1.6)
	await create_timer(0.5).timeout
	var held: Node3D = _hand.get_held()
	var reach: float = (held.global_position - _player.global_position).slide(Vector3.UP).length()
	await _walk_to(place, reach + 0.1)
	await create_timer(0.7).timeout
	_hand.release()
	await create_timer(1.5).timeout
