extends "demo_case.gd"
## Hosts the demo, and starts a second Godot with `--guest`, which joins and plays each game. The
## host checks what it sees of that. Both use the menu's buttons, and run in real time.

const PORT: int = 27721
## In seconds, for the other player to do one thing.
const PATIENCE: float = 120.0

var _frame_due: int = 0


func play() -> void:
	process_frame.connect(_keep_real_time)
	var session: ShikakeSession = node("Session")
	session.port = PORT
	session.bind_address = "127.0.0.1"
	session.timeout = PATIENCE
	if "--guest" in OS.get_cmdline_user_args():
		await _play_as_guest(session)
	else:
		await _watch_as_host()


func _watch_as_host() -> void:
	var climate: Climate = node("Climate")
	check("the host scores alone", await games.score("Red1"))
	var mooring: Vector3 = games.boat.global_position
	for place: Vector3 in [(node("Clouds/Course/Buoy2") as Buoy).global_position, mooring]:
		games.boat.global_position = place
		await player.wait(0.2)
	_press("%Host")
	var script: Script = get_script()
	var options: PackedStringArray = ["--headless", "--xr-mode", "off", "--fixed-fps", "60"]
	options.append_array(["--path", ProjectSettings.globalize_path("res://")])
	options.append_array(["--script", script.resource_path, "--", "--guest"])
	var guest: int = OS.create_process(OS.get_executable_path(), options)
	var ring: MoriCounterRing = node("Village/HeadCount")
	await _expect("a guest joins", func() -> bool: return ring.get_shown() == 2)
	await _expect("the guest scores", func() -> bool: return games.hoops.scores[1] == 1)
	await _expect("the guest pulls a lever", (node("Sorting/AppleLever") as Lever).is_on)
	var clam: Home = node("Hut/Reef/Home")
	await _expect("the guest brings the pearl home", func() -> bool: return clam.is_filled)
	check(
		"the host boards",
		await games.board() and await player.walk_to(games.boat.to_global(Vector3(-0.55, 0, 0.2)))
	)
	climate.choose_hour(3)
	var buoy: Buoy = node("Clouds/Course/Buoy1")
	await _expect("the guest sails to a buoy", func() -> bool: return buoy.is_lit)
	check("the host is carried along", games.is_aboard())
	check("the host takes the wheel over", await games.take_wheel())
	await _expect("the boat is the host's", (node("Clouds/Boat/Shared") as ShikakeShared).is_mine)
	await player.let_go()
	check("the pearl has stayed", clam.is_filled)
	await _expect("the guest has seen all it should", func() -> bool: return climate.hour == 0)
	check("the guest's weather is shared", climate.get_weather() == Climate.Weather.SNOW)
	OS.kill(guest)


func _play_as_guest(session: ShikakeSession) -> void:
	var climate: Climate = node("Climate")
	((node("Visitor/Menu") as Menu).settings.get_node("%Address") as LineEdit).text = "127.0.0.1"
	_press("%Join")
	await session.started
	await _expect("a late guest gets the best score", func() -> bool: return games.hoops.best == 1)
	var passed: Buoy = node("Clouds/Course/Buoy2")
	await _expect("a late guest sees what was lit", func() -> bool: return passed.is_lit)
	check("the guest hears of its score", await games.score("Blue1"))
	check("the guest's lever goes over", await games.pull("AppleLever"))
	check("the guest sees its pearl", await games.enter_hut() and await games.bring_home("Reef"))
	await games.leave_hut()
	await _expect("the host's hour is shared", climate.is_night)
	climate.choose_weather(Climate.Weather.SNOW)
	check("the guest takes the wheel", await games.board() and await games.take_wheel())
	await games.sail_to((node("Clouds/Course/Buoy1") as Buoy).global_position, 5.5)
	await _expect("the guest has to give up the wheel", func() -> bool: return not player.held())
	var sensor: ConveyorSensor = node("Sorting/AppleChute/Sensor")
	await player.let_go()
	await _expect("the guest sees apples counted", func() -> bool: return sensor.count > 0)
	if not _has_failed:
		climate.choose_hour(0)
	await player.wait(PATIENCE)


func _press(button: String) -> void:
	((node("Visitor/Menu") as Menu).settings.get_node(button) as Button).pressed.emit()


func _expect(fact: String, condition: Callable) -> void:
	check(fact, await player.wait_for(condition, PATIENCE))


func _keep_real_time() -> void:
	OS.delay_usec(maxi(_frame_due - Time.get_ticks_usec(), 0))
	_frame_due = Time.get_ticks_usec() + 16_667
