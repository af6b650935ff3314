extends "belt_case.gd"
## Rolling, slopes, starting speeds, and what a belt gives back.


func rod_of(radius):
	var shape = CylinderShape3D.new()
	shape.radius = radius
	shape.height = 0.6
	return shape


func test_a_ball_and_a_cylinder_roll_back_at_first_and_are_carried_in_the_end():
	var belt = straight_belt({speed = 1})
	var ball = add_shaped(belt, 3, ball_of(0.15), 0.145)
	var across = add_shaped(belt, 6, rod_of(0.15), 0.145)
	var along = add_shaped(belt, 9, rod_of(0.15), 0.145)
	across.rotation.z = PI / 2
	along.rotation.x = PI / 2
	await seconds(0.3)
	# Rolling with no slip leaves a ball 2/7 of the belt's speed, and a cylinder a third.
	check_near(-ball.linear_velocity.z, 2.0 / 7, 0.12)
	check_near(-across.linear_velocity.z, 1.0 / 3, 0.12)
	check_near(-along.linear_velocity.z, 1.0, 0.05)
	for body in [ball, across]:
		check_near(body.linear_velocity.z - body.angular_velocity.x * 0.15, -1.0, 0.03, "slip:")
	await seconds(8)
	for body in [ball, across]:
		check_near(Vector2(body.linear_velocity.z, body.angular_velocity.x), Vector2(-1, 0), 0.1)


func test_a_ball_rolls_down_a_rising_belt_unless_its_rotation_is_locked():
	var belt = straight_belt({speed = 1}, 0.2)
	var ball = add_shaped(belt, 12, ball_of(0.15), 0.15)
	var locked = add_shaped(belt, 15, ball_of(0.15), 0.15, {lock_rotation = true})
	await seconds(2)
	check(ball.linear_velocity.z > 1.0, "the ball goes at %s" % ball.linear_velocity)
	check_near(locked.linear_velocity.length(), 1.0, 0.05)
	check(locked.linear_velocity.y > 0)


func test_cargo_stays_put_on_a_stopped_incline_if_its_friction_can_hold_it():
	var belt = straight_belt({speed = 1}, tan(deg_to_rad(30)))
	var ice = PhysicsMaterial.new()
	ice.friction = 0.2
	var slippery = add_cargo(belt, 8, {physics_material_override = ice})
	var boxes = [add_cargo(belt, 12), add_cargo(belt, 14, {can_sleep = false, mass = 40})]
	await seconds(2)
	belt.running = false
	await seconds(0.6)
	var places = boxes.map(func(box): return box.position)
	await seconds(1)
	check(slippery.linear_velocity.z > 1)
	await seconds(20)
	for index in 2:
		check_near(boxes[index].position, places[index], 0.01)
	belt.running = true
	await seconds(1)
	for box in boxes:
		check_near(box.linear_velocity.dot(-belt.curve.sample(5).basis.z), 1.0, 0.03)


func test_a_spawners_cargo_starts_at_the_belts_velocity():
	for speed in [5.0, -2.0]:
		var belt = straight_belt(
			{speed = speed, rotation = Vector3.UP, position = Vector3.UP * speed}
		)
		var spawner = add(
			ConveyorSpawner.new(), {running = false, position = Vector3(0, 0.3, -9)}, belt
		)
		var cargo = spawner.spawn()
		check_near(cargo.linear_velocity, -belt.basis.z * speed, 0.01)
		await seconds(2)
		check_near(belt.get_cargo_offset(cargo), 9 + speed * 2, absf(speed) * 0.05)


func test_a_belt_that_leaves_the_tree_gives_back_what_it_changed_and_works_again():
	var belt = straight_belt({speed = 1})
	var light = add_cargo(belt, 2)
	var heavy = add_cargo(belt, 2, {mass = 50})
	heavy.position.y += 0.26
	var mass = func():
		return PhysicsServer3D.body_get_param(light.get_rid(), PhysicsServer3D.BODY_PARAM_MASS)
	await seconds(1)
	check_eq(mass.call(), 50.0)
	remove_child(belt)
	check_eq(mass.call(), 1.0)
	check_eq(PhysicsServer3D.body_get_max_contacts_reported(heavy.get_rid()), 0)
	heavy.free()
	add_child(belt)
	await seconds(1)
	check_near(light.linear_velocity.z, -1.0, 0.02)


func test_a_belt_of_ten_kilometres_is_solid_and_has_rails():
	var belt = belt_through(
		range(20000).map(func(step): return at_angle(step * 0.004, 20, step * 0.025))
	)
	await seconds(0.1)
	for offset in [5, 9900]:
		var at = belt.curve.sample(offset)
		check_eq(cast_ray(at * Vector3.UP, at * Vector3.DOWN).get("collider"), belt)
		check_eq(cast_ray(at * Vector3(0, 0.06, 0), at * Vector3(1, 0.06, 0)).get("collider"), belt)
