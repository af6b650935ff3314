extends "../benchmark.gd"
## Each of Mori's limits, in a process of its own with 4 GB of address space. It needs Linux.

const Layouts = preload("layouts.gd")


func run():
	for kind in OS.get_cmdline_user_args() if OS.get_cmdline_user_args() else Layouts.KINDS.keys():
		try_limit(kind)
	compare("ten times the materials in one weather, in ms", wear(10000), wear(1000), 12.0)


func attempt(kind, count):
	var script = "ulimit -v 4000000; exec timeout 300 '%s' --headless --path '%s' -s %s -- %s %d"
	var project = ProjectSettings.globalize_path("res://")
	script %= [
		OS.get_executable_path(), project, "bench/limits/one.gd", kind.replace(" ", "_"), count
	]
	var output = []
	OS.execute("sh", ["-c", script], output, true)
	if "outcome:" not in output[0]:
		push_error("%d %s aborted or hung" % [count, kind])
		return {is_built = false, load = 0, build = 0, peak = 0}
	return JSON.parse_string(output[0].get_slice("outcome:", 1).get_slice("\n", 0))


## Comes down from the most that a file may hold, to the first count that is not refused.
func try_limit(kind):
	var count = Layouts.KINDS[kind]
	var outcome = attempt(kind, count)
	var slowest_refusal = 0
	while not outcome.is_built and count > 1:
		slowest_refusal = max(slowest_refusal, outcome.build)
		count = int(count * 0.8)
		outcome = attempt(kind, count)
	say(
		(
			"%d %s: %d ms to load, %d ms and %d MiB to build. More are refused in %d ms"
			% [count, kind, outcome.load, outcome.build, outcome.peak, slowest_refusal]
		)
	)
	if count >= 10 and kind != "crossing edges":
		var tenth = attempt(kind, count / 10)
		var per_tenth = (outcome.load + outcome.build) * 10.0 * (count / 10) / count
		compare("  against a tenth of them, in ms", per_tenth, tenth.load + tenth.build, 12.0)


func wear(count):
	var weather = MoriWeather.new()
	var materials = range(count).map(func(_index): return MoriMaterial.new())
	var started = Time.get_ticks_usec()
	for material in materials:
		material.weather = weather
	return (Time.get_ticks_usec() - started) / 1000.0
