extends PlayerCase

const STATIONS = [
	Vector3(0, 2.6, -0.5), Vector3(0, 2.8, -2.5), Vector3(20, 8, -59), Vector3(30, 2.6, -50)
]


func add_railway(is_loop = false, stations = STATIONS):
	var railway = MoriRailway.new()
	railway.loop = is_loop
	for place in stations:
		add(MoriStation.new(), {position = place}, railway)
	return add(railway, {speed = 10})


## With the right hand, or with the mouse.
func take(handle, is_mouse):
	if is_mouse:
		await look_at_with_mouse(handle.global_position)
		await click(MOUSE_BUTTON_LEFT, true)
	else:
		await squeeze(RIGHT, 0.0)
		await reach_for(RIGHT, handle.global_position)
		await squeeze(RIGHT)
	await frames(2)


func board(railway, button, is_mouse = false):
	await frames(2)
	await take(railway.find_child(button, true, false), is_mouse)
	await take(railway.get_node("Ball"), is_mouse)


func speed_now():
	await frames(0)
	var before = player.position
	await frames(5)
	return player.position.distance_to(before) * 10


func test_a_rider_goes_there_and_back_by_hand_and_by_mouse():
	var railway = add_railway()
	player.position.z = 0.5
	for is_mouse in [false, true]:
		for leg in [["Forward0", STATIONS[-1]], ["Back3", STATIONS[0]]]:
			await board(railway, leg[0], is_mouse)
			var heading = player.get_head().global_basis
			check(await speed_now() < 1, "a gentle start")
			await seconds(4)
			check_near(await speed_now(), 10.0, 0.1)
			await railway.ride_ended
			check_near(player.position, leg[1] + Vector3(0, -2.6, 1), 0.05)
			check(player.velocity.length() < 0.5 and player.get_head().global_basis == heading)
			await squeeze(RIGHT, 0.0)


func test_on_a_loop_the_trigger_slows_and_letting_go_keeps_momentum():
	var railway = add_railway(true)
	for is_mouse in [false, true]:
		player.teleport(Vector3.BACK * 0.5)
		await board(railway, "Forward0" if is_mouse else "Back0", is_mouse)
		await seconds(railway.get_length() / 10 + 4)
		check_near(await speed_now(), 10.0, 0.1, "after a lap")
		trackers[RIGHT].set_input("trigger", 1.0)
		await click(MOUSE_BUTTON_RIGHT, true)
		await seconds(4)
		check_near(await speed_now(), 1.0, 0.02)
		trackers[RIGHT].set_input("trigger", 0.0)
		await click(MOUSE_BUTTON_RIGHT, false)
		await seconds(1)
		ground.collision_layer = 0
		var speed = await speed_now()
		trackers[RIGHT].set_input("grip", 0.0)
		await click(MOUSE_BUTTON_LEFT, false)
		await frames(3)
		check_near(player.velocity.slide(Vector3.UP).length(), speed, 0.5)
		check(not railway.get_node("Ball").visible)
		ground.collision_layer = 1


func test_the_saved_animation_follows_the_rope_from_any_station():
	for is_loop in [false, true]:
		var railway = add_railway(is_loop)
		var path = "user://ride_%d.tres" % OS.get_process_id()
		ResourceSaver.save(railway.make_animation("Car", 1), path)
		var animation = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
		DirAccess.remove_absolute(path)
		check_eq(animation.track_get_path(2), ^"Car:position:z")
		var start = railway.get_station_distance(1)
		check_near(animation.length * 10, railway.get_length() - (0.0 if is_loop else start), 0.01)
		for step in 800:
			var time = animation.length * step / 800
			var axes = range(3).map(animation.bezier_track_interpolate.bind(time))
			check_near(
				Vector3(axes[0], axes[1], axes[2]), railway.sample(start + time * 10).origin, 0.02
			)


func test_one_station_or_two_in_one_place_get_a_warning():
	expect_message("needs two MoriStation")
	expect_message("in one place")
	for stations in [[Vector3.ONE], [Vector3.ONE, Vector3.ONE]]:
		check_eq(add_railway(false, stations).get_length(), 0.0)
	await frames(3)


func test_the_lift_moves_alike_at_any_frame_rate_and_keeps_its_rider_within_bounds():
	var heights = []
	for rate in [45, 144]:
		player.teleport(Vector3(0.6, 0, 0))
		var lift = add(MoriLift.new(), {top = 5})
		await frames(2)
		await take(lift.get_node("Ball"), false)
		Engine.time_scale = 60.0 / rate
		await frames(2)
		move_hand(RIGHT, Vector3(-0.6, 1.47, 0))
		await frames(rate - 1)
		heights.append(lift.get_height())
		for goal in [[2.5, 5.0], [0.0, 0.0], [2.5, 5.0]]:
			move_hand(RIGHT, Vector3(-0.6, goal[0], 0))
			for frame in rate * 2:
				await get_tree().process_frame
				check(lift.get_height() >= 0 and lift.get_height() <= 5)
				check_near(player.position.y, lift.get_height(), 0.01)
			check_eq(lift.get_height(), goal[1])
		Engine.time_scale = 1
		await squeeze(RIGHT, 0.0)
		await seconds(1)
		check_near(player.position.y, 5.0, 0.02, "standing on the disc")
		lift.free()
	check_near(heights[0], 2.0, 0.01)
	check_near(heights[1], 2.0, 0.01)


func test_the_system_menu_does_not_drop_a_rider():
	var railway = add_railway()
	await frames(2)
	railway.call_ball(0)
	await frames(2)
	await take(railway.get_node("Ball"), false)
	await seconds(2)
	trackers[RIGHT].invalidate_pose("grip")
	await squeeze(RIGHT, 0.0)
	await seconds(1)
	check_eq(railway.get_node("Ball").get_rider(), player)
	check(player.position.z < -10)


func test_the_lift_comes_to_a_player_upstairs_and_draws_them_aboard():
	var lift = add(MoriLift.new(), {position = Vector3(0, -4, -2.5)})
	await frames(2)
	await take(lift.get_node("Ball"), true)
	check_near(lift.get_height(), 4.0, 0.01)
	await seconds(1)
	check_near(player.position, Vector3(0, 0, -1.7), 0.02)


func test_the_rope_follows_stations_that_move_come_and_go():
	var railway = add_railway(false, [Vector3.ZERO, Vector3.RIGHT * 10])
	check_near(railway.get_length(), 10.0, 0.01)
	railway.get_child(1).position.x = 12
	check_near(railway.get_length(), 12.0, 0.01)
	var last = add(MoriStation.new(), {position = Vector3.RIGHT * 20}, railway)
	check_near(railway.get_length(), 20.0, 0.01)
	last.free()
	check_near(railway.get_length(), 12.0, 0.01)
	await frames(2)
	check(railway.find_child("Back1", true, false) != null)
	railway.get_child(1).post_height = 0
	await frames(2)
	check_eq(railway.find_child("Back1", true, false), null)
