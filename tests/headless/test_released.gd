extends TestCase
## What programs and scenes that were written against a release rely on.

const Mischief = preload("res://runner/mischief.gd")


func describe(member):
	var arguments = member.args.map(func(argument): return type_string(argument.type))
	return "%s(%s)" % [member.name, ", ".join(arguments)]


func api():
	var lines = []
	for name in Mischief.classes():
		var members = ["extends " + ClassDB.get_parent_class(name)]
		for property in ClassDB.class_get_property_list(name, true):
			if property.type != TYPE_NIL and property.type != TYPE_CALLABLE:
				members.append("var %s: %s" % [property.name, type_string(property.type)])
		for method in ClassDB.class_get_method_list(name, true):
			var is_accessor = members.any(
				func(line): return line.begins_with("var %s:" % method.name.substr(4))
			)
			if not is_accessor and not method.name.begins_with("_"):
				members.append(
					"func %s -> %s" % [describe(method), type_string(method.return.type)]
				)
		for each in ClassDB.class_get_signal_list(name, true):
			members.append("signal " + describe(each))
		for constant in ClassDB.class_get_integer_constant_list(name, true):
			members.append(
				"const %s = %d" % [constant, ClassDB.class_get_integer_constant(name, constant)]
			)
		members.sort()
		lines.append_array(members.map(func(member): return "%s %s" % [name, member]))
	return lines


func test_the_api_is_the_listed_one():
	var listed = Array(FileAccess.get_file_as_string("res://released/api.txt").split("\n", false))
	var present = api()
	check_eq(listed.filter(func(line): return line not in present), [], "gone:")
	check_eq(present.filter(func(line): return line not in listed), [], "to be listed in api.txt:")


func test_a_released_scene_of_every_class_opens_with_every_value():
	var packed = load("res://released/0.1.0.tscn")
	var scene = packed.instantiate()
	var state = packed.get_state()
	check(state.get_node_count() > 25)
	for index in state.get_node_count():
		var node = scene.get_node(state.get_node_path(index))
		check_eq(node.get_class(), str(state.get_node_type(index)))
		for property in state.get_node_property_count(index):
			var name = state.get_node_property_name(index, property)
			var value = state.get_node_property_value(index, property)
			if value is float:
				check_near(node.get(name), value, 1e-5, name)
			else:
				check_eq(node.get(name), node.get_node(value) if value is NodePath else value, name)
	check_eq(scene.get_node("ConveyorBody").curve.get_length(), 5.0)
	check_eq(scene.get_node("MeshInstance3D").material_override.weather.snow, 0.5)
	scene.free()


func test_a_released_layout_opens_whole():
	var village = add(MoriGenerator.new(), {auto_update = false})
	check_eq(village.load_layout("res://released/layout-1.json"), OK)
	var counts = ["MoriFloor", "MoriBridge", "MoriJoint", "MoriCrown"].map(
		func(name): return village.find_children("*", name).size()
	)
	check_eq(counts, [2, 1, 7, 4])
