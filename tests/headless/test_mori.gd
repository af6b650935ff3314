extends TestCase

var generator
var near
var far


func before_each():
	generator = add(MoriGenerator.new(), {position = Vector3(3, 10, 0), rotation = Vector3.UP})
	near = add(MoriFloor.new(), {}, generator)
	far = add(
		MoriFloor.new(),
		{shape = MoriFloor.SHAPE_RECTANGLE, position = Vector3(16, 1, 0)},
		generator
	)
	add(MoriBridge.new(), {from_floor = near, to_floor = far}, generator)


## The height of what a ray from above hits first, in the generator's space.
func height_at(x, z):
	var hit = cast_ray(
		generator.to_global(Vector3(x, 3, z)), generator.to_global(Vector3(x, -3, z))
	)
	return generator.to_local(hit.position).y if hit else -INF


func test_floors_that_touch_become_one_deck():
	add(MoriFloor.new(), {radius = 3, position = Vector3(0, 0.4, 5)}, generator)
	check(generator.generate())
	await seconds(0.1)
	for z in [0.0, 2.2, 3.9, 6.0]:
		check_near(height_at(0, z), -0.003, 0.002, "no rim or step inside, at %s:" % z)
	check_near(height_at(0, 7.8), 0.09, 0.002, "the rim")
	check_eq(height_at(0, 8.2), -INF)


func test_a_tree_goes_through_its_floor():
	var root = add(MoriJoint.new(), {position = Vector3.DOWN * 6}, generator)
	add(MoriJoint.new(), {position = Vector3.UP * 12}, root)
	generator.generate()
	await seconds(0.1)
	check_eq(height_at(0.3, 0.2), -INF, "inside the trunk")
	check_near(height_at(1.2, 0), 0.09, 0.002, "the rim round the trunk")
	var hit = cast_ray(
		generator.to_global(Vector3(-3, 2, 0)), generator.to_global(Vector3(0, 2, 0))
	)
	check_near(generator.to_local(hit.position), Vector3(-1, 2, 0), 0.02, "the bark")


func test_a_character_walks_over_the_bridge_and_back():
	generator.generate()
	var walker = add_character(generator.to_global(Vector3.UP * 0.1))
	for goal in [far.global_position, near.global_position]:
		for tick in 420:
			await step(walker, ((goal - walker.position) * Vector3(4, 0, 4)).limit_length(3))
		check_near(walker.position, goal, 0.05)


func test_a_faulty_marker_is_named_and_the_rest_is_built():
	far.free()
	expect_message('MoriBridge": left out, because it needs a from_floor and a to_floor')
	check(generator.generate())
	await seconds(0.1)
	check_near(height_at(0, 0), 0.0, 0.01)
	check_eq(height_at(8, 0), -INF)


func test_copies_grow_their_own_village_once():
	generator.generate()
	for copy in [generator.duplicate(), saved_and_loaded(generator)]:
		add(copy).generate()
		await frames()
		check_eq(copy.get_child_count(), 3)
		check_eq(copy.find_children("Rope", "", true, false).size(), 1)
