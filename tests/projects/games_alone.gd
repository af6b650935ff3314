extends "demo_case.gd"
## Plays each of the demo's games to its end.


func play() -> void:
	await _solve_puzzle()
	await _sort_fruit()
	await _throw_balls()
	await _sail_course()


func _solve_puzzle() -> void:
	var solutions: Array[bool] = []
	games.hut.solved.connect(solutions.append.bind(true))
	check("the hut can be entered", await games.enter_hut())
	for room: String in ["Reef", "Moon", "Library"]:
		check("the puzzle is unsolved before the %s" % room, solutions.is_empty())
		check("the %s gets what it lacks" % room, await games.bring_home(room))
	check("the puzzle is solved once", solutions.size() == 1)
	check("the hut can be left", await games.leave_hut())
	check("all are on one turn outside", absf(games.hut.viewer_turns) < 0.5)
	var star: RigidBody3D = node("Hut/Reef/Star")
	star.global_position = Vector3(14.0, 0.0, 22.0)
	await player.wait(10.0)
	check("a lost star comes back", games.hut.distance_from_pillar(star) < 4.5)
	check("and to its own room", posmod(floori(games.hut.get_turns(star)), 3) == 1)


func _sort_fruit() -> void:
	var arrivals: Dictionary[String, int] = {"Apple": 0, "Lemon": 0, "Plum": 0}
	for fruit: String in arrivals:
		var count: Callable = func(_crate: Node3D) -> void: arrivals[fruit] += 1
		(node("Sorting/%sBasket" % fruit) as ConveyorSink).consumed.connect(count)
	for fruit: String in ["Apple", "Lemon"]:
		var tally: Label3D = node("Sorting/%sTally" % fruit)
		check("the %s lever goes over" % fruit, await games.pull(fruit + "Lever"))
		check(
			"a %s scores" % fruit,
			await player.wait_for(func() -> bool: return tally.text != "0", 90.0)
		)
		check("the %s lever goes back" % fruit, await games.pull(fruit + "Lever"))
	await player.wait(15.0)
	check("crates land in every basket", 0 not in arrivals.values())
	var gate: ConveyorGate = node("Sorting/Main/Gate")
	await games.pull("GateLever")
	await player.wait(20.0)
	check("crates queue at the shut gate", gate.get_queue().size() > 2)
	await games.pull("GateLever")
	await player.wait(20.0)
	check("and go on when it opens", gate.get_queue().is_empty())
	var stray: Node3D = (node("Sorting/Main") as ConveyorBody).get_cargo()[-1]
	stray.global_position = Vector3(1.5, 0.5, 5.0)
	await player.wait(40.0)
	check("a crate that is left lying goes", not is_instance_valid(stray))
	check("the long belt has cargo", (node("SkyBelt") as ConveyorBody).get_cargo().size() == 3)


func _throw_balls() -> void:
	for ball: String in ["Red1", "Red2", "Blue1"]:
		check("%s scores" % ball, await games.score(ball))
	check("the score is right", games.hoops.scores == [2, 1])
	await player.wait(60.0)
	check("the round ends", (node("HoopGame/Board/Clock") as Label3D).text == "Best: 2")
	check("a thrown ball comes back", await games.score("Red1"))
	check("a new round starts at nothing", games.hoops.scores == [1, 0])


func _sail_course() -> void:
	var course: Course = node("Clouds/Course")
	var harbour: Vector3 = games.boat.global_position
	check("the boat can be boarded", await games.board())
	check("its wheel can be taken", await games.take_wheel())
	for buoy: Buoy in course.get_children():
		await games.sail_to(buoy.global_position, 4.0)
		check("%s lights up" % buoy.name, buoy.is_lit and games.is_aboard())
	check("the course is finished", course.is_finished)
	await games.sail_to(harbour + Vector3(0.0, 0.0, 14.0), 4.0)
	await games.sail_to(harbour + Vector3(3.0, 0.0, 0.0), 3.0)
	await player.let_go()
	await player.wait(12.0)
	check("the boat ties up", games.boat.is_moored() and not course.is_finished)
	check("the player gets ashore", await games.go_ashore())
	games.boat.global_position += Vector3.BACK * 30.0
	await player.wait(12.0)
	check("an empty boat comes home", games.boat.is_moored())
