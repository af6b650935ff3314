extends TestCase
## A layout comes back whole.

const CLASSES = [
	"MoriFloor", "MoriBridge", "MoriHouse", "MoriJoint", "MoriCrown", "MoriTreeAnchor", "Node3D"
]

var path = "user://layout_%d.json" % OS.get_process_id()
var random = RandomNumberGenerator.new()
var generators = []


func after_each():
	generators.map(func(generator): generator.free())
	DirAccess.remove_absolute(path)


func new_generator():
	generators.append(MoriGenerator.new())
	return generators[-1]


func loaded():
	var copy = new_generator()
	check_eq(copy.load_layout(path), OK)
	return copy


func edit_file(change):
	var data = JSON.parse_string(FileAccess.get_file_as_string(path))
	change.call(data)
	FileAccess.open(path, FileAccess.WRITE).store_string(JSON.stringify(data, "", true, true))


func pick(list):
	return list[random.randi() % list.size()]


func point():
	return Vector3(random.randf(), random.randf(), random.randf()) * 3 + Vector3.ONE * 0.5


func random_value(property):
	var at = point()
	var values = {
		TYPE_BOOL: random.randf() < 0.5,
		TYPE_INT: random.randi_range(0, 1),
		TYPE_FLOAT: random.randf_range(0.1, 1),
		TYPE_VECTOR2: Vector2(at.x, at.y),
		TYPE_VECTOR3: at,
		TYPE_PACKED_VECTOR2_ARRAY:
		PackedVector2Array([Vector2.ZERO, Vector2(at.x, 0), Vector2.DOWN]),
	}
	var by_name = {
		wall_height = 3.5,
		kind = random.randi() % 5,
		steps = 5,
		attractors = 333,
		seed = random.randi() << 20,
		shape = random.randi() % 4
	}
	return by_name.get(property.name, values.get(property.type))


func random_village():
	var generator = new_generator()
	generator.ground_level = -random.randf() * 40
	var nodes = [generator]
	for index in 30:
		var node = ClassDB.instantiate(pick(CLASSES))
		node.name = pick(["Part", "森", "Café \\ 7"])
		add(node, {position = point(), rotation = point(), scale = point() / 2}, pick(nodes))
		nodes.append(node)
		node.visible = random.randf() < 0.8
		node.editor_description = pick(["", 'two\n"lines"'])
		node.set_meta("note", pick([3, [1.5, "text"], Color.RED]))
		if node.get_class() == "Node3D":
			add(MoriJoint.new(), {}, node)
			continue
		for property in ClassDB.class_get_property_list(node.get_class(), true):
			if random_value(property) != null:
				node.set(property.name, random_value(property))
	var floors = nodes.filter(func(node): return node is MoriFloor) + [null]
	for node in nodes:
		if node is MoriBridge:
			node.from_floor = pick(floors)
			node.to_floor = pick(floors)
		elif node is MoriTreeAnchor:
			node.tree = pick(nodes.slice(1))
	return generator


func stored(generator):
	var values = {ground_level = generator.ground_level}
	for node in generator.find_children("*", "", true, false):
		for property in node.get_property_list():
			if property.usage & PROPERTY_USAGE_STORAGE:
				var value = node.get(property.name)
				var key = (
					"%s %s %s" % [generator.get_path_to(node), node.get_class(), property.name]
				)
				value = var_to_str(value) if value is MoriSpecies else value
				values[key] = generator.get_path_to(value) if value is Node else value
	return values


func check_alike(copy, original):
	var actual = stored(copy)
	var expected = stored(original)
	check_eq(actual.keys(), expected.keys())
	for key in expected:
		check_eq(actual.get(key), expected[key], key)


func test_random_villages_keep_every_stored_property():
	random.seed = 720
	for village in 20:
		var original = random_village()
		check_eq(original.save_layout(path), OK)
		check_alike(loaded(), original)


func test_a_layout_that_went_through_gdscripts_json_is_the_same():
	var original = new_generator()
	original.add_starter_village()
	original.find_children("*", "MoriCrown")[0].enabled = false
	original.save_layout(path)
	edit_file(func(_data): pass)
	check('"steps":8.0' in FileAccess.get_file_as_string(path))
	check_alike(loaded(), original)


func test_a_grown_village_comes_back_with_its_look_even_without_its_nodes():
	var original = new_generator()
	original.railing_style = MoriGenerator.RAILING_PICKETS
	original.grow_village(Vector2(70, 50), 2)
	original.get_node("Lights").free()
	original.save_layout(path)
	check_alike(loaded(), original)
	edit_file(func(data): data.erase("nodes"))
	var copy = loaded()
	check_eq([copy.railing_style, copy.prop_density, copy.use_navigation], [1, 0.5, true])
	var bakes = [copy, original].map(func(generator): return generator.bake())
	generators.append_array(bakes)
	for part in ["Houses_0_0/Roof", "Chunk_0_0/Deck"]:
		var boxes = bakes.map(func(baked): return baked.get_node(part).get_aabb())
		check_near(boxes[0].size, boxes[1].size, 0.01, part)


func test_an_edited_layout_wins_and_keeps_the_rest():
	var original = new_generator()
	var group = add(Node3D.new(), {name = "Hill", position = Vector3.UP * 5}, original)
	var kept = add(MoriFloor.new(), {name = "Kept", size = Vector2(1, 2)}, group)
	var gone = add(MoriFloor.new(), {name = "Gone", position = Vector3.RIGHT * 20}, original)
	add(MoriCrown.new(), {name = "Off", enabled = false}, gone)
	original.save_layout(path)
	edit_file(
		func(data):
			data.layout.floors[0].shape.circle.radius = 9
			data.layout.floors[0].transform[10] = 7
			data.layout.floors[1] = {name = "New"}
	)
	kept.radius = 9
	kept.position.y = 2
	gone.free()
	add(MoriFloor.new(), {name = "New"}, original)
	add(MoriCrown.new(), {name = "Off", enabled = false, position = Vector3.RIGHT * 20}, original)
	check_alike(loaded(), original)


func test_a_tree_from_outside_is_saved_below_its_anchor():
	var original = add(MoriGenerator.new(), {position = Vector3.RIGHT})
	var tree = add(MoriJoint.new(), {name = "Oak", position = Vector3(5, 0, 3)})
	add(MoriTreeAnchor.new(), {name = "Anchor", tree = tree, position = Vector3.UP}, original)
	original.save_layout(path)
	var anchor = loaded().get_node("Anchor")
	check_eq([anchor.tree, anchor.tree.position], [anchor.get_node("Oak"), Vector3(4, -1, 3)])


func test_a_file_makes_no_other_class_and_no_object():
	var generator = new_generator()
	generator.add_floor(null)
	generator.save_layout(path)
	edit_file(func(data): data.nodes[0].properties = {script = "s:res://runner/main.gd"})
	check_eq(loaded().get_child(0).get_script(), null)
	edit_file(func(data): data.nodes.append({"class": "Timer"}))
	expect_message("nodes[1] is not a marker")
	check_eq([generator.load_layout(path), generator.get_child_count()], [ERR_PARSE_ERROR, 1])


func test_a_name_in_a_windows_code_page_is_refused():
	var text = '{"format":"shikake-mori-layout","version":1,"layout":{"floors":[{"name":"Caf?"}]}}'
	var bytes = text.to_ascii_buffer()
	bytes[text.find("?")] = 0xE9
	var file = FileAccess.open(path, FileAccess.WRITE)
	file.store_buffer(bytes)
	file.close()
	expect_message("Save the file as UTF-8")
	check_eq(new_generator().load_layout(path), ERR_PARSE_ERROR)


func test_a_costly_village_is_refused_by_its_cause_until_the_limit_is_raised():
	var generator = add(MoriGenerator.new(), {auto_update = false, max_triangles = 1000})
	generator.add_floor(null)
	expect_message("most of that is for the floors")
	check(not generator.generate())
	generator.max_triangles = 10000
	check(generator.generate())
