extends "session_case.gd"


func add_line(world):
	var belt = add(ConveyorBody.new(), {name = "Belt", position = Vector3.UP, speed = 1}, world)
	add(ConveyorGate.new(), {name = "Gate", interval = 0, position = Vector3.FORWARD}, belt)
	add(
		ConveyorSpawner.new(), {name = "Spawner", limit = 2, position = Vector3(0, 1.2, 1.5)}, world
	)
	add(ConveyorSink.new(), {position = Vector3(0, 1, -2.3)}, world)


func cargo_places():
	var places = func(spawner): return spawner.get_children().map(func(it): return it.position.z)
	return party.all("Spawner").map(places)


func test_cargo_gates_and_speeds_are_the_same_for_all_and_for_one_who_comes_late():
	furnish = add_line
	await gather(2)
	await seconds(5)
	await gather(1)
	for places in cargo_places():
		places.sort()
		if check_eq(places.size(), 2):
			check_near(places[0], cargo_places()[0][0], 0.01)
			check_near(places[1], cargo_places()[0][1], 0.01)
	party.all("Spawner")[2].running = false
	party.all("Belt")[1].speed = 1.5
	party.all("Belt/Gate")[2].release_one()
	await seconds(4)
	check_eq(party.all("Belt").map(func(belt): return belt.speed), [1.5, 1.5, 1.5])
	check_eq(cargo_places().map(func(places): return places.size()), [1, 1, 1])
	party.sessions[0].guests_change_settings = false
	party.all("Belt")[1].speed = 9
	await seconds(1.5)
	check_eq(party.all("Belt").map(func(belt): return belt.speed), [1.5, 1.5, 1.5])


func test_cargo_on_a_belt_moves_evenly_for_a_guest():
	furnish = func(world):
		add(ConveyorBody.new(), {position = Vector3.UP, speed = 0.4}, world)
		add_shared(world, "Box", Vector3(0, 1.1, 1.8))
	await gather(2)
	var box = party.all("Box")[1]
	await frames(0)
	for tick in 150:
		var before = box.position
		await frames(0)
		check_near((box.position - before) * 60, Vector3.FORWARD * 0.4, 0.15)


func test_the_waves_and_the_weather_are_the_hosts():
	furnish = func(world):
		add(CloudSea.new(), {name = "Sea", time = party.sessions.size() * 100}, world)
		add(MoriGenerator.new(), {name = "Village", weather = MoriWeather.new()}, world)
	await gather(1)
	party.all("Village")[0].weather.fog_color = Color.RED
	await gather(2)
	party.all("Village")[1].weather.snow = 0.5
	await seconds(1.5)
	for peer in 3:
		check_near(party.all("Sea")[peer].time, party.all("Sea")[0].time, 0.1)
		var weather = party.all("Village")[peer].weather
		check_eq([weather.snow, weather.fog_color], [0.5, Color.RED])
	check(party.all("Sea")[0].time < 100)


func test_a_player_takes_what_they_carry_to_another_room_and_is_gone_from_this_one():
	furnish = func(world):
		var axis = add(AngleAxis.new(), {name = "Axis", period = 3}, world)
		add_shared(add(AngleGroup.new(), {name = "Room"}, axis), "Box", at_angle(0.05, 3, 0.1))
	await gather(3)
	var avatar = party.sessions[2].get_avatar(id_of(1))
	check(party.all("Axis")[2].is_present(avatar))
	grab(1, "Axis/Room/Box")
	for tick in 181:
		party.all("Rig")[1].position = at_angle(0.03 + tick / 180.0, 3)
		await frames(0)
	hand_of(1).release()
	await seconds(2)
	await gather(1)
	for peer in 4:
		var axis = party.all("Axis")[peer]
		check_near(axis.get_turns(axis.get_node("Room/Box")), 1.05, 0.1)
		if peer != 1:
			check(not axis.is_present(party.sessions[peer].get_avatar(id_of(1))))
	check_agreed("Axis/Room/Box")


func test_a_rider_is_seen_with_a_disc_or_a_ball_of_their_own():
	furnish = func(world):
		add(MoriLift.new(), {name = "Lift", position = Vector3(3, 0, -0.5)}, world)
		var railway = MoriRailway.new()
		for z in [0, -60]:
			add(MoriStation.new(), {position = Vector3(9, 3, z)}, railway)
		add(railway, {name = "Railway"}, world)
	await gather(2)
	var avatar = party.sessions[0].get_avatar(id_of(1))
	grab(1, "Lift/Ball")
	await frames(3)
	hand_of(1).get_parent().position.y += 0.2
	await seconds(2)
	check(avatar.position.y > 2)
	var disc = avatar.find_child("Boards", true, false)
	check_near(disc.global_position, avatar.position, 0.03)
	hand_of(1).release()
	party.all("Railway")[1].call_ball(0)
	await frames(3)
	grab(1, "Railway/Ball")
	await seconds(3)
	check(avatar.position.z < -4 and not is_instance_valid(disc))
	var ball = avatar.find_child("Ball", true, false)
	check_near(ball.global_position, avatar.get_node("RightHand").global_position, 0.03)
