extends TestCase


func add_forest(properties = {}):
	properties.merge({count = 200, radius = 90, clearing = 30})
	var forest = MoriForest.new()
	forest.species.append(MoriSpecies.named("birch"))
	return add(forest, properties)


func shown(forest, level):
	return forest.find_child(level, true, false).multimesh


func test_it_stands_on_the_terrain_round_its_clearing_and_its_trunks_are_solid():
	var forest = add_forest()
	add_box(StaticBody3D.new(), Vector3(200, 6, 400), {position = Vector3.RIGHT * 100})
	await seconds(0.2)
	var feet = forest.get_tree_positions()
	check_eq(feet.size(), 200)
	for foot in feet:
		check_near(foot.y, 3.0 if foot.x > 0 else 0.0, 0.01)
		check_near(Vector2(foot.x, foot.z).length(), 60.0, 30.01)
		check(cast_ray(foot + Vector3(0, 1, 0.9), foot + Vector3.UP), "no trunk at %s" % foot)
	forest.generate()
	check_eq(forest.get_tree_positions(), feet, "its own trunks are not ground")


func test_the_trees_nearest_to_the_camera_are_the_fine_ones():
	var camera = add(Camera3D.new())
	var forest = add_forest()
	for foot in [forest.get_tree_positions()[20], forest.get_tree_positions()[190]]:
		camera.position = foot
		await seconds(1)
		var counts = ["Near", "Middle", "Far"].map(
			func(it): return shown(forest, it).visible_instance_count
		)
		check_eq(counts, [4, 52, 144])
		check(foot.x in shown(forest, "Near").buffer)
	forest.detail = 2
	await frames(2)
	check_eq(shown(forest, "Near").visible_instance_count, 8)


func test_it_follows_its_species_and_its_settings():
	var forest = add_forest()
	var height = shown(forest, "Near").mesh.get_aabb().size.y
	forest.species[0].trunk_height += 10
	await frames(2)
	check_near(shown(forest, "Near").mesh.get_aabb().size.y, height + 10, 1.5)
	forest.species.append(MoriSpecies.named("birch"))
	await frames(2)
	check_eq(forest.find_children("*", "MultiMeshInstance3D", true, false).size(), 8)
	forest.clearing = 100
	await frames(2)
	check_eq(forest.get_tree_positions().size(), 0)
	expect_message("count has to be from 0 to 20000")
	forest.count = 1000000
