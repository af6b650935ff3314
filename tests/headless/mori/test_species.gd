extends "village_case.gd"

const NAMES = ["oak", "camphor", "pine", "cedar", "birch", "willow", "cherry", "maple"]
const LAYOUT = "user://species.json"


## Returns its root.
func add_tree(at, properties = {}):
	properties.merge({position = at, scale = Vector3.ONE * 0.6})
	var root = add(MoriJoint.new(), properties, generator)
	add(
		MoriCrown.new(),
		{position = Vector3.UP * 5},
		add(MoriJoint.new(), {position = Vector3.UP * 10}, root)
	)
	return root


func drawn(pattern, top = generator):
	return top.find_children(pattern, "MeshInstance3D", true, false)


func values_of(species):
	var stored = species.get_property_list().filter(
		func(it): return it.usage & PROPERTY_USAGE_STORAGE
	)
	return stored.map(func(it): return [it.name, str(species.get(it.name))])


func test_the_files_that_ship_are_the_species_of_those_names():
	for kind in NAMES:
		var shipped = load("res://addons/shikake/species/%s.tres" % kind)
		check_eq(values_of(shipped), values_of(MoriSpecies.named(kind)))
	expect_message('there is no "baobab". There are oak, camphor')
	check_eq(MoriSpecies.named("baobab"), null)


func test_a_tree_takes_its_crowns_species_then_its_joints_then_the_generators():
	var root = add_tree(Vector3.ZERO)
	generator.generate()
	check_eq([drawn("Leaves").size(), drawn("Near").size()], [1, 0])
	var heights = []
	for step in [
		[generator, "cherry"], [root, "camphor"], [root.get_child(0).get_child(0), "cedar"]
	]:
		step[0].species = MoriSpecies.named(step[1])
		generator.generate()
		check_eq(drawn("*").map(func(it): return str(it.name)), ["Near", "Middle", "Far", "Shadow"])
		heights.append(drawn("Near")[0].get_aabb().size.y)
	check(heights[0] + 2 < heights[1] and heights[1] + 2 < heights[2], str(heights))


func test_a_new_colour_regrows_nothing_and_a_new_habit_does():
	generator.auto_update = true
	generator.species = MoriSpecies.new()
	add_tree(Vector3.ZERO)
	await generator.generated
	var near = drawn("Near")[0]
	generator.species.autumn_color = Color.BLUE
	await generator.generated
	check_eq(drawn("Near"), [near])
	check_eq(near.mesh.surface_get_material(1).get_shader_parameter("autumn_color"), Color.BLUE)
	generator.species.habit = MoriSpecies.HABIT_CONE
	await generator.generated
	check(drawn("Near") != [near])


func test_a_tree_that_is_put_before_another_leaves_that_one_standing():
	generator.species = MoriSpecies.new()
	add_tree(Vector3.ZERO)
	generator.generate()
	var first = drawn("Near")[0]
	generator.move_child(add_tree(Vector3.RIGHT * 30), 0)
	generator.generate()
	check(drawn("Near").size() == 2 and first in drawn("Near"))


func test_a_layout_keeps_species_and_their_pictures():
	generator.species = MoriSpecies.named("pine")
	generator.limb_collision = true
	var own = MoriSpecies.new()
	own.droop = 0.4
	own.leaf_texture = load("res://addons/shikake/icons/MoriSpecies.svg")
	add_tree(Vector3.ZERO)
	add_tree(Vector3.RIGHT * 30, {species = own})
	check_eq(generator.save_layout(LAYOUT), OK)
	var copy = add(MoriGenerator.new(), {auto_update = false})
	check_eq(copy.load_layout(LAYOUT), OK)
	check(copy.limb_collision)
	check_eq(values_of(copy.species), values_of(generator.species))
	check_eq(copy.get_child(0).species, null)
	check_eq(values_of(copy.get_child(1).species), values_of(own))


func test_a_layout_loads_no_file_but_a_picture_and_says_what_it_cannot_keep():
	generator.species = MoriSpecies.new()
	generator.species.bark_texture = GradientTexture2D.new()
	expect_message("texture is left out of the layout")
	generator.save_layout(LAYOUT)
	var text = FileAccess.get_file_as_string(LAYOUT)
	text = text.replace('"texture": ""', '"texture": "res://addons/shikake/player.tscn"')
	FileAccess.open(LAYOUT, FileAccess.WRITE).store_string(text)
	expect_message("is not a picture in this project")
	expect_message("is not a picture in this project")
	check_eq(generator.load_layout(LAYOUT), OK)
	check_eq(generator.species.leaf_texture, null)


func test_copies_of_a_species_count_as_one_and_too_many_are_refused():
	var roots = range(33).map(
		func(index):
			return add(MoriJoint.new(), {species = MoriSpecies.new(), name = str(index)}, generator)
	)
	check(generator.generate())
	for index in 33:
		roots[index].species.clumps = index + 1
	expect_message("over the limit of 32 species")
	check(not generator.generate())


func test_thick_limbs_can_be_stood_on_if_that_is_asked_for():
	generator.species = MoriSpecies.new()
	add_tree(Vector3.ZERO)
	var hits = []
	for is_on in [false, true]:
		generator.limb_collision = is_on
		generator.generate()
		await seconds(0.05)
		var tops = range(400).map(func(step): return at_angle(step / 400.0, 1.5, 20))
		hits.append(tops.filter(func(top): return cast_ray(top, top + Vector3.DOWN * 15)).size())
	check(hits[0] == 0 and hits[1] > 10, str(hits))


func test_a_bake_has_the_levels_and_nothing_of_the_extension():
	generator.species = MoriSpecies.named("birch")
	add_tree(Vector3.ZERO)
	check_eq(generator.bake_to_file("user://trees.tscn"), OK)
	check('type="Mori' not in FileAccess.get_file_as_string("user://trees.tscn"))
	var levels = drawn("*", add(load("user://trees.tscn").instantiate()))
	check_eq(levels.map(func(it): return str(it.name)), ["Near", "Middle", "Far", "Shadow"])
	for index in 2:
		check_near(
			levels[index].visibility_range_end,
			levels[index + 1].visibility_range_begin * 1.25,
			0.01
		)
	var plain = drawn("*", add(generator.bake(true)))
	check_eq([plain.size(), plain[0].visibility_range_end], [1, 0.0])
	check(plain[0].mesh.surface_get_material(1) is StandardMaterial3D)


func test_the_users_materials_dress_every_level():
	generator.species = MoriSpecies.new()
	generator.bark_material = StandardMaterial3D.new()
	generator.leaf_material = StandardMaterial3D.new()
	add_tree(Vector3.ZERO)
	generator.generate()
	for level in drawn("*"):
		check_eq(
			[0, 1].map(level.mesh.surface_get_material),
			[generator.bark_material, generator.leaf_material]
		)
		var colors = Array(level.mesh.surface_get_arrays(1)[Mesh.ARRAY_COLOR])
		check(colors.all(func(color): return color.a == 1))
