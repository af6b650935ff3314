extends SceneTree
## The base of every benchmark. `cargo xtask bench` shows what goes through `say`.


func _initialize():
	await process_frame
	if "--on-release" in OS.get_cmdline_user_args():
		await run_on_release()
	else:
		await run()
	await process_frame
	quit()


func run():
	pass


## It runs on the released library, and calls `note_release` for each figure.
func run_on_release():
	pass


func note_release(key, figure):
	print("--release:%s=%f" % [key, figure])


## A figure that `run_on_release` has just noted.
func release(key):
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--release:%s=" % key):
			return float(argument.get_slice("=", 1))
	return NAN


func say(text):
	print("result: ", text)


func compare(what, ours, baseline, target = null):
	var ratio = float(ours) / baseline
	var verdict = (
		""
		if target == null
		else " (at most %.3f: %s)" % [target, "met" if ratio <= target else "MISSED"]
	)
	say("%s: %.2f / %.2f = %.3f%s" % [what, ours, baseline, ratio, verdict])


func mean(values):
	return values.reduce(func(sum, value): return sum + value, 0.0) / values.size()


func median(values):
	values.sort()
	return values[values.size() / 2]


## The baseline for what it costs to draw something.
func plain_plane():
	var plane = MeshInstance3D.new()
	plane.mesh = PlaneMesh.new()
	plane.mesh.size = Vector2(400, 400)
	plane.material_override = StandardMaterial3D.new()
	return plane


## Eight frames in ms, after five in which shaders are compiled.
func frame_times():
	var times = []
	for frame in 13:
		var started = Time.get_ticks_usec()
		await process_frame
		times.append((Time.get_ticks_usec() - started) / 1000.0)
	return times.slice(5)
