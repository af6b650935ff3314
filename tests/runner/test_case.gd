@tool
class_name TestCase
extends Node3D
## The base of every test file. Whatever a test adds below itself is freed afterwards.

var problems = []
var expected_messages = []
var allows_refusals = false
var check_count = 0
var is_finished = false


func run(method):
	await before_each()
	await call(method)
	await after_each()
	is_finished = true


func before_each():
	pass


func after_each():
	pass


func check(condition, what = "a check failed"):
	check_count += 1
	if not condition:
		var callers = get_stack().filter(func(frame): return "/runner/" not in frame.source)
		problems.append("%s (line %s)" % [what, callers[0].line if callers else "unknown"])
	return condition


func check_eq(actual, expected, what = ""):
	return check(actual == expected, "%s %s is not %s" % [what, actual, expected])


## For numbers and vectors.
func check_near(actual, expected, tolerance, what = ""):
	var difference = actual - expected
	var distance = (
		absf(difference) if difference is float or difference is int else difference.length()
	)
	return check(
		distance <= tolerance, "%s %s is not within %s of %s" % [what, actual, tolerance, expected]
	)


## The test fails unless exactly one error or warning with this text is logged.
func expect_message(text):
	check_count += 1
	expected_messages.append(text)


func add(node, properties = {}, parent = self):
	for property in properties:
		if property not in node:
			problems.append("%s has no property %s" % [node.get_class(), property])
		node.set(property, properties[property])
	parent.add_child(node, true)
	return node


func add_box(body, size, properties = {}, parent = self):
	var shape = BoxShape3D.new()
	shape.size = size
	add(CollisionShape3D.new(), {shape = shape}, body)
	return add(body, properties, parent)


## The point at an angle about Y, in turns from +X.
func at_angle(turns, radius, height = 0.0):
	return Vector3.RIGHT.rotated(Vector3.UP, turns * TAU) * radius + Vector3.UP * height


func add_character(at, parent = self):
	var character = CharacterBody3D.new()
	add(CollisionShape3D.new(), {shape = CapsuleShape3D.new(), position = Vector3.UP}, character)
	return add(character, {position = at}, parent)


## Moves a character for one tick, under gravity.
func step(character, walk = Vector3.ZERO):
	await get_tree().physics_frame
	var fall = character.velocity.y - 9.8 * get_physics_process_delta_time()
	character.velocity = Vector3(walk.x, fall, walk.z)
	character.move_and_slide()


func cast_ray(from, to):
	return get_world_3d().direct_space_state.intersect_ray(
		PhysicsRayQueryParameters3D.create(from, to)
	)


## A copy of `node` that has been saved to a scene file and loaded again.
func saved_and_loaded(node):
	for descendant in node.find_children("*", "", true, false):
		if descendant in descendant.get_parent().get_children():
			descendant.owner = node
	var scene = PackedScene.new()
	scene.pack(node)
	var path = "user://saved_%d.tscn" % OS.get_process_id()
	ResourceSaver.save(scene, path)
	var loaded = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	DirAccess.remove_absolute(path)
	return loaded.instantiate()


## Returns once `count` whole frames have been processed.
func frames(count = 1):
	for frame in count + 1:
		await get_tree().process_frame


func seconds(duration):
	for tick in roundi(duration * Engine.physics_ticks_per_second):
		await get_tree().physics_frame


## Lets the addon name any node in a message, as it does when it refuses a value.
func allow_refusals():
	allows_refusals = true
