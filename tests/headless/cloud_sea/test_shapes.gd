extends TestCase
## Mounds, banks, holes and walkers, and the settings that an artist has.


func flat_sea(properties = {}):
	return add(CloudSea.new(), {wave_height = 0}.merged(properties, true))


func test_a_mound_has_rounded_sides_and_an_underside():
	var sea = flat_sea({size = Vector2(20, 20), thickness = 8})
	var heights = range(21).map(func(step): return sea.get_height(Vector3(step * 0.5, 0, 0)))
	check_eq(heights[6], 0.0)
	check(heights.any(func(height): return height < -0.5 and height > -2.5), "the edge is cut")
	check(sea.get_normal(Vector3(7, 0, 0)).x > 0.3, "the side does not face outwards")
	check(sea.has_point(Vector3(0, -7.9, 0)) and sea.has_point(Vector3(7, -3.6, 0)))
	for point in [Vector3(7, -0.1, 0), Vector3(7, -7.9, 0), Vector3(9.5, -3.6, 9.5)]:
		check(not sea.has_point(point), "there is cloud at %s" % point)


func test_a_bank_raises_the_nearest_sea_and_what_floats_on_it():
	var upper = flat_sea({position = Vector3.UP * 60})
	var sea = flat_sea()
	var bank = add(CloudBank.new(), {size = Vector3(20, 4, 8), rotation = Vector3.UP * PI / 2})
	var body = add_box(RigidBody3D.new(), Vector3.ONE * 0.5)
	add(CloudFloat.new(), {}, body)
	await seconds(6)
	check_near(sea.get_height(Vector3.ZERO), 4.0, 1e-4)
	check(sea.get_height(Vector3(0, 0, 4)) > 1 and sea.get_height(Vector3(4, 0, 0)) < 1e-3)
	check_eq(upper.get_height(Vector3.ZERO), 60.0)
	check_near(body.position.y, 3.6, 0.05)
	bank.visible = false
	await frames()
	check_eq(sea.get_height(Vector3.ZERO), 0.0)


func test_a_hull_floats_with_its_hole_and_cargo_lies_on_its_floor():
	var sea = flat_sea()
	var hull = add_box(RigidBody3D.new(), Vector3(4, 0.2, 4), {mass = 500})
	add(CloudFloat.new(), {draft = 1.5}, hull)
	add(CloudHole.new(), {size = Vector3(4, 3, 4), position = Vector3.UP * 1.4}, hull)
	var cargo = add_box(RigidBody3D.new(), Vector3.ONE * 0.4, {position = Vector3.UP * 0.4})
	add(CloudFloat.new(), {}, cargo)
	await seconds(8)
	check_near(hull.position.y, -1.5, 0.05)
	check_near(cargo.position.y, hull.position.y + 0.3, 0.1)
	check(not sea.has_point(cargo.position) and sea.has_point(cargo.position + Vector3.RIGHT * 3))
	check_near(sea.get_height(Vector3.UP * 9), hull.position.y - 0.1, 0.01)


func test_flat_banks_and_holes_do_nothing():
	var sea = flat_sea()
	add(CloudBank.new(), {size = Vector3(0, 3, 0)})
	add(CloudHole.new(), {size = Vector3.ZERO})
	await frames(2)
	check_eq(sea.get_height(Vector3.ZERO), 0.0)


func walker_at(at, properties = {}):
	var character = add_character(at)
	add(CloudWalker.new(), properties, character)
	return character


func test_a_walker_follows_the_waves_on_its_feet_and_leaves_a_furrow():
	var sea = add(CloudSea.new())
	var bare = add(CloudSea.new(), {position = Vector3.UP * 100})
	var character = walker_at(Vector3.UP * 4, {sink = 0.6})
	character.floor_snap_length = 0.1
	for tick in 120:
		await step(character)
	var standing = character.position.y - bare.get_height(character.position) + 100
	var in_the_air = 0
	for tick in 600:
		await step(character, Vector3.RIGHT * 3)
		in_the_air += int(not character.is_on_floor())
		check_near(character.position.y - bare.get_height(character.position) + 100, standing, 0.1)
	check_eq(in_the_air, 0)
	check_near(character.position.x, 30.0, 0.3)
	check_near(character.position.z, 0.0, 0.05)
	var furrow = bare.get_height(character.position) - 100 - sea.get_height(character.position)
	check_near(furrow, 0.3, 0.05)


func test_walkers_keep_their_own_depths_and_hold_up_nothing_else():
	flat_sea()
	var on_top = walker_at(Vector3.UP, {sink = 0})
	var wader = walker_at(Vector3(1, -6, 0), {sink = 1})
	var stone = add_box(RigidBody3D.new(), Vector3.ONE * 0.2, {position = Vector3(0, 1, 1)})
	for tick in 180:
		wader.velocity.y -= 9.8 / 60
		wader.move_and_slide()
		await step(on_top)
	check_near(on_top.position.y - wader.position.y, 1.0, 0.02)
	check(stone.position.y < -10)


func test_a_walker_falls_off_a_mound():
	flat_sea({size = Vector2(10, 10), thickness = 3})
	var character = walker_at(Vector3.UP, {sink = 0.1})
	for tick in 60:
		await step(character)
	check(character.is_on_floor())
	for tick in 240:
		await step(character, Vector3.RIGHT * 3)
	check(character.position.y < -10)


func test_quality_stands_for_three_settings_and_is_saved_as_those():
	var sea = add(CloudSea.new())
	check_eq(sea.quality, CloudSea.QUALITY_HIGH)
	sea.quality = CloudSea.QUALITY_LOW
	check_eq([sea.depth_fade, sea.puff_steps, sea.cast_shadow], [false, 1, false])
	check_eq(add(saved_and_loaded(sea)).quality, CloudSea.QUALITY_LOW)
	sea.cast_shadow = true
	check_eq(sea.quality, CloudSea.QUALITY_CUSTOM)
	expect_message("quality has to be from 0 to 3")
	sea.quality = 7


func test_every_preset_is_a_sea_with_all_its_values():
	var files = ResourceLoader.list_directory("res://addons/shikake/clouds")
	check_eq(files.size(), 4)
	for file in files:
		var packed = load("res://addons/shikake/clouds/" + file)
		var sea = add(packed.instantiate())
		var state = packed.get_state()
		for index in state.get_node_property_count(0):
			check(state.get_node_property_name(0, index) in sea, file)
