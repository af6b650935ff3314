extends TestCase
## A server and two players, each a process of its own in real time, and each player behind a relay.

const Relay = preload("res://runner/relay.gd")


func start(arguments):
	var options = [
		"--headless", "--xr-mode", "off", "--path", ProjectSettings.globalize_path("res://")
	]
	options.append_array(["--script", "res://network/catcher.gd", "--"] + arguments)
	return OS.execute_with_pipe(OS.get_executable_path(), options, false)


func test_two_players_catch_98_of_100_throws_and_then_all_see_the_same():
	var folder = DirAccess.create_temp("catch")
	var files = range(3).map(func(it): return folder.get_current_dir().path_join(str(it)))
	var port = Relay.free_port()
	var relays = [Relay.new(port, 1), Relay.new(port, 2)]
	var processes = [
		start(["--server", "--bind=127.0.0.1", "--port=%d" % port, "--report=" + files[0]])
	]
	for index in 2:
		var arguments = ["--join=127.0.0.1", "--port=%d" % relays[index].port]
		arguments += ["--name=" + ["East", "West"][index], "--report=" + files[index + 1]]
		processes.append(start(arguments))
	var output = ""
	while (
		not files.all(FileAccess.file_exists)
		and processes.all(func(it): return OS.is_process_running(it.pid))
	):
		relays.map(func(relay): relay.poll(Time.get_ticks_usec() / 1e6))
		for process in processes:
			output += process.stderr.get_buffer(4096).get_string_from_utf8()
		OS.delay_msec(2)
	OS.delay_msec(200)
	processes.map(func(it): OS.kill(it.pid))
	if not check(files.all(FileAccess.file_exists), "the game did not end. " + output):
		return
	var reports = files.map(func(file): return FileAccess.open(file, FileAccess.READ).get_var())
	print("caught: ", reports[1].catches + reports[2].catches)
	check(reports[1].catches + reports[2].catches >= 98, str(reports))
	check_near(reports[0].bodies[-1][1], 1.25, 0.1, "the crate's turn")
	for report in reports:
		check_eq(report.errors, 0, output)
		for index in report.bodies.size():
			check_near(report.bodies[index][0], reports[0].bodies[index][0], 0.01)
			check_near(report.bodies[index][1], reports[0].bodies[index][1], 0.01)
