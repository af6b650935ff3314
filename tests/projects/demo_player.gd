extends RefCounted
## Plays the demo as someone at a desk does, with the keys and the mouse.

var body: ShikakePlayer
var _tree: SceneTree


func _init(world: Node) -> void:
	body = world.get_node("Visitor")
	_tree = world.get_tree()
	# The first click only takes the mouse.
	press(MOUSE_BUTTON_LEFT, true)
	press(MOUSE_BUTTON_LEFT, false)


func wait(seconds: float) -> void:
	await _tree.create_timer(seconds).timeout


## Returns whether it came true.
func wait_for(condition: Callable, seconds: float) -> bool:
	for tick: int in int(seconds * 60.0):
		if condition.call():
			return true
		await _tree.physics_frame
	return false


func press(button: MouseButton, is_down: bool) -> void:
	var click: InputEventMouseButton = InputEventMouseButton.new()
	click.button_index = button
	click.pressed = is_down
	Input.parse_input_event(click)


func hold_key(code: Key, is_down: bool) -> void:
	var key: InputEventKey = InputEventKey.new()
	key.physical_keycode = code
	key.keycode = code
	key.pressed = is_down
	Input.parse_input_event(key)


func look_at(place: Vector3) -> void:
	body.get_head().look_at(place)


func held() -> Node3D:
	return body.get_hands()[2].get_held()


func take(thing: Node3D) -> bool:
	look_at(thing.global_position)
	await wait(0.2)
	press(MOUSE_BUTTON_LEFT, true)
	await wait(0.2)
	return held() == thing


func let_go() -> void:
	press(MOUSE_BUTTON_LEFT, false)
	await wait(0.2)


## Returns whether it got there.
func walk_to(goal: Vector3) -> bool:
	var has_arrived: Callable = func() -> bool:
		var way: Vector3 = (goal - body.global_position).slide(Vector3.UP)
		look_at(body.get_head().global_position + way + Vector3.RIGHT * 0.001)
		return way.length() < 0.15
	has_arrived.call()
	hold_key(KEY_W, true)
	await wait_for(has_arrived, 1.0 + body.global_position.distance_to(goal))
	hold_key(KEY_W, false)
	await _tree.physics_frame
	return body.global_position.distance_to(goal) < 0.7
