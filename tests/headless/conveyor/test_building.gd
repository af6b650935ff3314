extends "belt_case.gd"


func test_the_belt_follows_its_curve_when_that_is_loaded_again():
	var belt = straight_belt()
	await seconds(0.1)
	belt.curve.load_text("0 2 0\n9 2 0")
	await seconds(0.1)
	check_eq(cast_ray(Vector3(0, 5, -5), Vector3(0, -5, -5)), {})
	check_near(cast_ray(Vector3(5, 5, 0), Vector3(5, -5, 0)).position.y, 2.0, 1e-3)


func surface_at(x, z):
	await seconds(0.05)
	return cast_ray(Vector3(x, 5, z), Vector3(x, -5, z))


func test_a_path_is_followed_live_with_its_tilt():
	var path = add(Path3D.new(), {curve = Curve3D.new()})
	path.curve.add_point(Vector3.ZERO)
	path.curve.add_point(Vector3.FORWARD * 8)
	var belt = add(
		ConveyorBody.new(), {path = path, position = Vector3(3, 1, 0), rotation = Vector3.UP}
	)
	check_near((await surface_at(0, -7)).position.y, 0.0, 1e-3)
	path.position.y = 2
	check_near((await surface_at(0, -7)).position.y, 2.0, 1e-3)
	for point in 2:
		path.curve.set_point_tilt(point, 0.3)
	check_near(
		(await surface_at(0, -4)).normal,
		path.curve.sample_baked_with_rotation(4, false, true).basis.y,
		0.01
	)

	expect_message("needs a curve with at least two different points")
	path.curve.remove_point(1)
	check_eq((await surface_at(0, -4)).get("collider"), belt, "the last good belt")
	path.free()
	check_eq([await surface_at(0, -7), belt.path], [{}, null])


func test_the_users_own_mesh_and_shapes_are_driven():
	var material = StandardMaterial3D.new()
	var belt = straight_belt(
		{build_mesh = false, build_collision = false, belt_material = material, speed = 0.25}
	)
	add(CollisionShape3D.new(), {shape = BoxShape3D.new(), position = Vector3(0, -0.5, -5)}, belt)
	var box = add_cargo(belt, 4.8)
	await seconds(1)
	check_near(box.linear_velocity.z, -0.25, 0.01)
	check_near(material.uv1_offset.y, 0.75, 0.01)
	check_eq(await surface_at(0, -9), {})
	check(
		belt.find_children("*", "MeshInstance3D", true, false).all(
			func(found): return found.mesh == null
		)
	)


func test_the_belt_eases_to_a_stop():
	var belt = straight_belt()
	belt.running = false
	await seconds(0.5)
	check_near(belt.get_current_speed(), 1.0, 0.1)
	await seconds(0.5)
	check_eq(belt.get_current_speed(), 0.0)


func test_a_spawner_feeds_a_belt_and_a_sink_drains_it():
	straight_belt()
	var spawner = add(ConveyorSpawner.new(), {position = Vector3(0, 0.3, -1), interval = 1})
	var sink = add(ConveyorSink.new(), {position = Vector3(0, 0.5, -9)})
	var counts = {spawned = 0, consumed = 0}
	spawner.spawned.connect(func(_cargo): counts.spawned += 1)
	sink.consumed.connect(func(_cargo): counts.consumed += 1)
	await seconds(10.2)
	check_eq([counts.spawned, counts.consumed, spawner.get_child_count()], [11, 8, 3])


func test_a_spawner_waits_for_room_and_keeps_its_limit():
	var belt = straight_belt({running = false})
	var spawner = add(
		ConveyorSpawner.new(), {position = Vector3(0, 0.3, -1), interval = 0.1, limit = 3}
	)
	await seconds(2)
	check_eq(spawner.get_child_count(), 1)
	belt.running = true
	await seconds(4)
	check_eq(spawner.get_child_count(), 3)


func test_a_spawner_names_a_scene_that_is_no_cargo():
	var scene = PackedScene.new()
	scene.pack(add(Timer.new()))
	var spawner = add(ConveyorSpawner.new())
	spawner.scenes.append(scene)
	expect_message("root is a Timer")
	await seconds(4)
	check_eq(spawner.get_child_count(), 0)


func test_the_hum_follows_the_speed_and_comes_from_the_nearest_point():
	var ear = add(Camera3D.new(), {position = Vector3(2, 1, -12)})
	var belt = straight_belt({speed = 1})
	await seconds(0.1)
	var hum = belt.find_children("*", "AudioStreamPlayer3D", true, false)[0]
	check_near(hum.position, Vector3(0, 0, -12), 0.01)
	var slow = [hum.pitch_scale, hum.volume_linear]
	belt.speed = 3
	await seconds(1)
	check(hum.pitch_scale > slow[0] * 1.5 and hum.volume_linear > slow[1] and slow[1] > 0)
	ear.position.x = 40
	await seconds(0.1)
	check_eq(hum.volume_linear, 0.0)


func test_a_spawner_sees_cargo_among_any_number_of_other_shapes():
	straight_belt({running = false})
	for index in 80:
		add_box(StaticBody3D.new(), Vector3.ONE * 0.01, {position = Vector3(0.4, 0.3, -1)})
	var spawner = add(ConveyorSpawner.new(), {position = Vector3(0, 0.3, -1), interval = 0.1})
	await seconds(2)
	check_eq(spawner.get_child_count(), 1)
