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
