extends TestCase
## What has nothing to do is not processed, and still notices what concerns it.

var camera


func before_each():
	camera = add(Camera3D.new(), {position = Vector3.RIGHT * 100})


func is_idle(node):
	return not node.is_processing_internal() and not node.is_physics_processing_internal()


func test_nodes_with_nothing_to_do_stop_processing():
	var belt = add(ConveyorBody.new())
	var nodes = [
		add(ConveyorGate.new(), {}, belt),
		add(ConveyorSensor.new(), {}, belt),
		add(ConveyorSpawner.new(), {running = false}),
		add(ThrowEstimator.new(), {auto_sample = false}),
		add(MoriForest.new(), {count = 3}),
	]
	for type in [
		ConveyorSink,
		MoriCounterRing,
		MoriGallery,
		MoriGenerator,
		MoriLift,
		MoriMap,
		MoriRailway,
		MoriSignBoard,
		ShikakeWarmUp
	]:
		nodes.append(add(type.new()))
	await seconds(3)
	check_eq(nodes.filter(func(node): return not is_idle(node)), [])


func test_a_resting_sign_notices_the_camera_and_the_buildings():
	var board = add(MoriSignBoard.new(), {drawing_time = 0.1})
	var hall = add(MoriBuilding.new(), {drawing = GradientTexture2D.new()})
	var title = func(): return board.find_child("Title", true, false).text
	for step in [
		[camera, "position", Vector3.ZERO, "MoriBuilding"],
		[hall, "name", "Hall", "Hall"],
		[hall, "title", "Inn", "Inn"],
		[hall, "position", Vector3.UP * 50, "Welcome"],
		[board, "idle_text", "Hello", "Hello"],
		[hall, "size", Vector3.ONE * 200, "Inn"],
	]:
		await seconds(0.5)
		check(is_idle(board))
		step[0].set(step[1], step[2])
		await frames(2)
		check_eq(title.call(), step[3])


func test_a_far_sign_sleeps_through_a_walk_and_wakes_for_a_new_camera():
	var board = add(MoriSignBoard.new(), {drawing_time = 0.1})
	var hall = add(MoriBuilding.new(), {drawing = GradientTexture2D.new()})
	await seconds(0.5)
	for frame in 60:
		camera.position.x -= 1
		await frames(0)
		check(is_idle(board))
	add(Camera3D.new()).make_current()
	check_eq(await board.building_changed, hall)


func test_a_resting_line_takes_up_its_work_when_cargo_comes():
	var belt = add(ConveyorBody.new())
	var sensor = add(ConveyorSensor.new(), {}, belt)
	var spawner = add(ConveyorSpawner.new(), {running = false, position = Vector3(0, 0.3, 1.5)})
	var sink = add(ConveyorSink.new(), {position = Vector3(0, 0.3, -2)})
	await seconds(3)
	check([sensor, spawner, sink].all(is_idle))
	spawner.running = true
	await sink.consumed
	check(sensor.count > 0)


func test_a_resting_forest_notices_a_species_that_is_appended():
	var forest = add(MoriForest.new(), {count = 9})
	forest.species.append(MoriSpecies.named("birch"))
	await seconds(1)
	forest.species.append(MoriSpecies.named("pine"))
	await frames(2)
	check_eq(forest.find_children("*", "MultiMeshInstance3D", true, false).size(), 8)


func test_a_village_that_starts_in_the_background_is_the_same_village():
	var counts = []
	for is_later in [true, false]:
		var village = MoriGenerator.new()
		var tree = add(MoriJoint.new(), {species = MoriSpecies.named("cherry")}, village)
		add(MoriCrown.new(), {}, add(MoriJoint.new(), {position = Vector3.UP * 8}, tree))
		add(village, {start_in_background = is_later, auto_update = false})
		check_eq(village.is_busy(), is_later)
		if is_later:
			await village.generated
		var near = village.find_child("Near", true, false).mesh
		counts.append(
			[near.get_faces(), near.surface_get_material(1).get_shader_parameter("leaves")]
		)
	check(counts[0] == counts[1])
