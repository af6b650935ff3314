extends TestCase
## What every node owes its user.


func node_classes():
	var derived = Array(ClassDB.get_inheriters_from_class("Node"))
	return derived.filter(
		func(name): return ClassDB.class_get_api_type(name) == ClassDB.API_EXTENSION
	)


func test_a_value_that_is_not_a_number_is_refused_by_name():
	var spoiled = {TYPE_FLOAT: NAN, TYPE_VECTOR2: Vector2.INF, TYPE_VECTOR3: Vector3.ONE * NAN}
	for name in node_classes():
		var node = ClassDB.instantiate(name)
		for property in ClassDB.class_get_property_list(name, true):
			if property.type in spoiled:
				var before = node.get(property.name)
				expect_message("%s: %s has to be from" % [name, property.name])
				node.set(property.name, spoiled[property.type])
				check_eq(node.get(property.name), before)
		node.free()


func test_a_scene_of_everything_survives_being_copied_moved_and_freed():
	var scene = add(AngleAxis.new())
	var body = add_box(StaticBody3D.new(), Vector3.ONE, {position = Vector3.RIGHT * 9}, scene)
	for name in [
		"AngleTracker", "AngleCullMaterial", "AngleCollider", "CloudDent", "ThrowEstimator"
	]:
		add(ClassDB.instantiate(name), {}, body)
	add(ConveyorBody.new(), {position = Vector3.LEFT * 9}, add(AngleGroup.new(), {}, scene))
	add(CloudSea.new(), {}, scene)
	add(MoriFloor.new(), {}, add(MoriGenerator.new(), {}, scene))
	scene.get_node("MoriGenerator").generate()
	await frames(15)
	var count = scene.find_children("*", "MeshInstance3D", true, false).size()
	for copy in [scene.duplicate(), saved_and_loaded(scene)]:
		add(copy)
		await frames(15)
		copy.reparent(add(Node3D.new()))
		await frames(3)
		check_eq(copy.find_children("*", "MeshInstance3D", true, false).size(), count)
		copy.free()


func scripted(name, properties = {}, parent = self):
	var script = GDScript.new()
	script.source_code = "extends %s\nvar frames = 0\nfunc _process(_delta): frames += 1\n" % name
	for callback in ["_ready()", "_enter_tree()", "_exit_tree()", "_physics_process(_delta)"]:
		script.source_code += "func %s: pass\n" % callback
	script.reload()
	return add(script.new(), properties, parent)


func test_a_users_script_and_its_node_both_keep_working():
	var axis = scripted("AngleAxis")
	var room = scripted("AngleGroup", {turn = 1}, axis)
	var box = add_box(RigidBody3D.new(), Vector3.ONE * 0.3, {position = Vector3(-9, 0.16, 1)}, room)
	var belt = scripted("ConveyorBody", {position = Vector3.LEFT * 9, speed = 1})
	var sea = scripted("CloudSea")
	var tracker = scripted("AngleTracker", {}, box)
	await seconds(1)
	check_near(box.linear_velocity.z, -1.0, 0.02)
	check_near(sea.time, 1.0, 0.05)
	check_near(tracker.net_turns, 1.5, 0.02)
	check_eq(PhysicsServer3D.body_get_collision_layer(box.get_rid()), 1 << 31)
	check([axis, room, belt, sea, tracker].all(func(node): return node.frames > 50))
