extends "seam_case.gd"
## Shikake's own shaders are cut at the seam, with no warning.


func test_a_village_is_cut():
	add_sun(Vector3(0.2, -1, 0.5))
	var village = add(MoriGenerator.new(), {position = Vector3(0, -1, 4)}, rooms[0])
	add(MoriFloor.new(), {radius = 2.0}, village)
	add(
		MoriJoint.new(),
		{position = Vector3.UP * 2, scale = Vector3.ONE * 0.2, foliage = 0.8},
		add(MoriJoint.new(), {position = Vector3.DOWN, scale = Vector3.ONE}, village)
	)
	village.generate()
	await frames(3)
	await check_cut(village, "a village")


func test_a_tree_of_a_species_and_a_forest_are_cut():
	add_sun(Vector3(0.2, -1, 0.5))
	var species = MoriSpecies.named("camphor")
	var village = add(
		MoriGenerator.new(), {position = Vector3(0, -3, 14), species = species}, rooms[0]
	)
	var top = add(MoriJoint.new(), {position = Vector3.UP * 2}, add(MoriJoint.new(), {}, village))
	add(MoriCrown.new(), {position = Vector3.UP * 2, size = Vector3(8, 4, 8)}, top)
	village.generate()
	await frames(3)
	await check_cut(village, "a tree")
	village.free()
	var settings = {
		position = Vector3(0, -5, 40), count = 9, radius = 14, clearing = 0, detail = 0.1
	}
	var forest = add(MoriForest.new(), settings, rooms[0])
	await frames(3)
	await check_cut(forest, "a forest")


func test_furnishings_are_cut():
	add_sun(Vector3(0, -0.3, 1))
	var facing = Vector3(0, PI, 0)
	for entry in [
		[MoriSignBoard.new(), facing],
		[MoriMovingPhoto.new(), facing],
		[MoriCounterRing.new(), Vector3.ZERO]
	]:
		var node = add(entry[0], {position = Vector3(0, -0.4, 2), rotation = entry[1]}, rooms[0])
		Engine.time_scale = 0
		await frames(4)
		await check_cut(node, node.get_class())
		Engine.time_scale = 1
		node.free()


func test_fairy_lights_are_cut_bulb_by_bulb():
	var lights = add(
		MoriLights.new(), {position = AT_SEAM, spacing = 1.0, time_scale = 0}, rooms[0]
	)
	await frames(3)
	await check_cut(lights, "fairy lights")


func test_a_cloud_sea_fills_its_own_turn():
	add_sun(Vector3(0, -1, 0.2))
	var settings = {position = Vector3.DOWN * 3, wave_height = 1.0, time_scale = 0, endless = true}
	var sea = add(CloudSea.new(), settings, rooms[0])
	await frames(3)
	await check_cut(sea, "a sea")
	sea.position.y = 3
	await frames(3)
	check_color((await picture()).get_pixel(120, 80), Color.BLACK, "its fog, from another turn:")
	axis.viewer_turns = 0.25
	check((await picture()).get_pixel(120, 80).r > 0.1, "there is no fog on its own turn")
