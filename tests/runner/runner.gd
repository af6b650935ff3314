@tool
extends Node
## Runs each `test_` method of each `test_*.gd` under --tests, on a fresh node, and quits.
## `cargo xtask test` watches from outside for what cannot be seen from here.

const ErrorLog = preload("res://runner/error_log.gd")
const ErrorCount = preload("res://runner/error_count.gd")
const SPACE_CLASSES = {
	"jolt": "JoltPhysicsDirectSpaceState3D", "godot_physics": "GodotPhysicsDirectSpaceState3D"
}

var _log = ErrorLog.new()
var _passed = 0
var _failed = 0


static func option(option_name, default = ""):
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--%s=" % option_name):
			return argument.split("=", true, 1)[1]
	return default


func _ready():
	OS.add_logger(_log)
	await _check_engine()
	await get_tree().process_frame
	for path in _find_scripts(option("tests")):
		await _run_script(path)
	OS.remove_logger(_log)
	print("%d passed, %d failed" % [_passed, _failed])
	get_tree().quit(1 if _failed else 0)


## Godot falls back to another renderer or physics engine without failing.
func _check_engine():
	var renderer = RenderingServer.get_current_rendering_method()
	if option("renderer", renderer) != renderer:
		_report("engine", ["the renderer is %s, not %s" % [renderer, option("renderer")]])
	if option("physics"):
		# On a thread of its own, physics answers only during a tick.
		await get_tree().physics_frame
		var space = get_viewport().find_world_3d().direct_space_state.get_class()
		if space != SPACE_CLASSES[option("physics")]:
			_report("engine", ["the physics is %s, not %s" % [space, option("physics")]])


func _find_scripts(folder):
	var paths = []
	for file in DirAccess.get_files_at(folder):
		if file.begins_with("test_") and file.ends_with(".gd"):
			paths.append(folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		paths.append_array(_find_scripts(folder.path_join(child)))
	return paths


func _run_script(path):
	var script = load(path)
	if script == null or not script.can_instantiate():
		_report(path, ["does not compile"] + _log.take())
		return
	for method in script.get_script_method_list():
		var title = "%s/%s" % [path.trim_prefix("res://").get_basename(), method.name]
		if method.name.begins_with("test_") and (not option("filter") or option("filter") in title):
			var started = Time.get_ticks_msec()
			var problems = await _run_test(script, method.name)
			_report(title, problems, (Time.get_ticks_msec() - started) / 1000.0)


func _run_test(script, method):
	var orphans = Node.get_orphan_node_ids()
	var test = script.new()
	add_child(test)
	var seconds = float(option("seconds", "300"))
	test.run(method)
	await _wait_for(test, seconds)

	var problems = test.problems
	var expected = test.expected_messages
	if not test.is_finished:
		problems.append("did not finish in %s s" % seconds)
	var check_count = test.check_count
	var allows_refusals = test.allows_refusals
	test.queue_free()
	for frame in 2:
		await get_tree().process_frame

	var messages = _log.take()
	if allows_refusals:
		expected += messages.filter(ErrorCount.is_refusal)
	problems.append_array(_unexpected(messages, expected))
	if problems.is_empty() and check_count == 0:
		problems.append("checked nothing")
	var leaked = Node.get_orphan_node_ids().filter(func(id): return id not in orphans)
	# The editor keeps spare nodes of its own out of the tree.
	if leaked and not Engine.is_editor_hint():
		problems.append("leaked %d nodes" % leaked.size())
	return problems


## Gives up only when both the clock and the game have gone on for `seconds`. With a fixed frame
## rate, a test that a busy machine slows down takes no longer in the game.
func _wait_for(test, seconds):
	var deadline = Time.get_ticks_msec() + seconds * 1000
	var last_frame = Engine.get_process_frames() + seconds * 60
	while not test.is_finished:
		if Time.get_ticks_msec() > deadline and Engine.get_process_frames() > last_frame:
			return
		await get_tree().process_frame


func _unexpected(messages, expected):
	var problems = []
	for message in messages:
		var index = expected.find_custom(func(text): return text in message)
		if index < 0:
			problems.append("unexpected: " + message)
		else:
			expected.remove_at(index)
			print("expected: ", message.get_slice("\n", 0))
	return problems + expected.map(func(text): return "the message '%s' never came" % text)


func _report(title, problems, seconds = 0.0):
	if problems.is_empty():
		_passed += 1
		print("ok   %s in %.1f s" % [title, seconds])
	else:
		_failed += 1
		print("FAIL %s: %s" % [title, "; ".join(problems.slice(0, 8)).replace("\n", " ")])
