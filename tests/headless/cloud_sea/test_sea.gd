extends TestCase


func test_the_same_time_gives_the_same_waves_wherever_the_sea_is():
	var sea = add(CloudSea.new(), {time = 40.0})
	var moved = add(
		CloudSea.new(), {time = 40.0, position = Vector3(5, 7, 9), rotation = Vector3.UP}
	)
	var point = Vector3(3, 0, 11)
	check_near(moved.get_height(moved.to_global(point)), sea.get_height(point) + 7, 1e-4)
	check_near(moved.get_normal(moved.to_global(point)), moved.basis * sea.get_normal(point), 1e-3)
	var before = sea.get_height(point)
	await seconds(2)
	check_near(sea.time, 42.0, 0.05)
	check(absf(sea.get_height(point) - before) > 0.01, "the waves stand still")


func test_a_mover_leaves_a_furrow_that_fills_in():
	var sea = add(CloudSea.new(), {wave_height = 0, dent_depth = 2, dent_half_life = 1})
	var mover = add(CloudDent.new(), {radius = 0.5})
	await frames()
	mover.position.x = 20
	await frames()
	mover.free()
	check_near(sea.get_height(Vector3(10, 0, 0)), -2.0, 0.06)
	check_eq(sea.get_height(Vector3(10, 0, 1.6)), 0.0)
	check(sea.get_normal(Vector3(10, 0, 1)).z < -0.5, "the furrow's side faces its middle")
	var depth = sea.get_height(Vector3(10, 0, 0))
	await seconds(1)
	check_near(sea.get_height(Vector3(10, 0, 0)), depth / 2, 0.02)


func test_a_dent_opens_as_its_mover_comes_down_on_the_nearest_sea():
	var upper = add(CloudSea.new(), {wave_height = 0, position = Vector3.UP * 30})
	var sea = add(CloudSea.new(), {wave_height = 0, dent_depth = 1})
	var mover = add(CloudDent.new(), {position = Vector3.UP * 1.1})
	await frames()
	check_eq(sea.get_height(Vector3.ZERO), 0.0)
	mover.position.y = 0.5
	await frames()
	check_near(sea.get_height(Vector3.RIGHT), -0.5, 0.01)
	check_eq(upper.get_height(Vector3.ZERO), 30.0)


func test_a_dent_survives_its_sea():
	var sea = add(CloudSea.new())
	var mover = add(CloudDent.new(), {sea = sea})
	await frames()
	sea.free()
	await frames()
	check_eq(mover.sea, null)


func test_batched_queries_match_single_ones():
	var sea = add(CloudSea.new(), {rotation = Vector3.UP})
	add(CloudDent.new(), {position = Vector3.DOWN * 5})
	await frames()
	var points = range(9).map(func(index): return Vector3(index * 0.7, 0, 1))
	check_eq(Array(sea.get_heights(points)), points.map(sea.get_height))
	check_eq(Array(sea.get_normals(points)), points.map(sea.get_normal))
	check(sea.has_point(Vector3.DOWN * 8))
	for point in [Vector3.UP * 5, Vector3.DOWN * 30, Vector3(150, -8, 0)]:
		check(not sea.has_point(point))


## Frames of a chosen length: the runner's are a sixtieth of a second, times the time scale.
func furrow_at(rate):
	var sea = add(CloudSea.new(), {wave_height = 0, dent_half_life = 1})
	var mover = add(CloudDent.new(), {radius = 0.3})
	Engine.time_scale = 60.0 / rate
	await frames(2)
	for frame in rate:
		mover.position.x = 30.0 * (frame + 1) / rate
		await get_tree().process_frame
	mover.free()
	var line = range(4, 297).map(func(index): return Vector3(index * 0.1, 0, 0.1))
	var depths = Array(sea.get_heights(line))
	for frame in rate:
		await get_tree().process_frame
	depths.append_array(sea.get_heights(line))
	Engine.time_scale = 1
	sea.free()
	return depths


func test_a_furrow_at_30_m_per_s_is_unbroken_and_alike_at_any_frame_rate():
	var slow = await furrow_at(30)
	check(slow.all(func(height): return height < -0.24 * 1.5), "the furrow is broken")
	for rate in [72, 144]:
		var fast = await furrow_at(rate)
		var errors = range(slow.size()).map(func(index): return absf(fast[index] / slow[index] - 1))
		check_near(errors.max(), 0.0, 0.02)


func test_a_sea_without_dents_does_no_dent_work():
	var sea = add(CloudSea.new(), {dent_half_life = 0.05})
	var mover = add(CloudDent.new(), {position = Vector3.UP * 20})
	await frames(2)
	check_eq([sea.get_dent_memory(), sea.get_dent_upload()], [0, 0])
	mover.position.y = -5
	await frames(2)
	check(sea.get_dent_memory() > 0 and sea.get_dent_upload() > 0)
	mover.free()
	await seconds(0.6)
	check_eq([sea.get_dent_memory(), sea.get_dent_upload()], [0, 0])


func add_floater(properties, has_dent = false):
	var body = add_box(RigidBody3D.new(), Vector3.ONE * 0.5, properties)
	add(CloudFloat.new(), {}, body)
	if has_dent:
		add(CloudDent.new(), {}, body)
	return body


func test_a_float_bobs_without_jitter_whatever_its_mass_and_ignores_its_own_dent():
	var sea = add(CloudSea.new())
	var bare = add(CloudSea.new(), {position = Vector3.UP * 100})
	var bodies = [
		add_floater({mass = 0.1, position = Vector3(0, 4, 0), rotation = Vector3.RIGHT * 2}),
		add_floater({mass = 500, position = Vector3(20, -9, 0)}, true)
	]
	await seconds(12)
	for body in bodies:
		var heights = []
		for tick in 300:
			await get_tree().physics_frame
			heights.append(body.position.y)
			check_near(body.position.y, bare.get_height(body.position) - 100.4, 0.12)
		var bends = range(298).map(func(i): return heights[i] - 2 * heights[i + 1] + heights[i + 2])
		check(bends.map(absf).max() * 3600 < 0.5, "it is jolted")
		check(heights.max() - heights.min() > 0.03, "it does not bob")
		check(body.basis.y.dot(bare.get_normal(body.position)) > 0.97, "it lies askew")
	check(sea.get_height(bodies[1].position) < bodies[1].position.y - 1, "there is no dent")


func test_a_float_dips_into_the_wake_of_another():
	add(CloudSea.new(), {wave_height = 0})
	var body = add_floater({}, true)
	await seconds(5)
	check_near(body.position.y, -0.4, 0.01)
	add(CloudDent.new(), {position = Vector3.RIGHT * 0.5})
	await seconds(5)
	check_near(body.position.y, -1.9, 0.03)
