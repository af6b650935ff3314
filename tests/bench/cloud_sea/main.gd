extends "../benchmark.gd"
## The cost of drawing the sea, of its movers, and of a height query.

const ClassicDents = preload("classic_dents.gd")
const ScriptedWaves = preload("scripted_waves.gd")
const FRAMES = 30


class Stopwatch:
	extends Node
	var time = 0

	func _process(_delta):
		time = Time.get_ticks_usec()


func run_on_release():
	note_release("movers", await processing_cost(256))


func run():
	var movers = await processing_cost(256)
	compare("CPU for 256 movers in ms, against the release", movers, release("movers"), 0.25)
	await surface()
	root.size = Vector2i(640, 360)
	queries()
	var classic = await frame_cost(16, true)
	var ours = await frame_cost(256, false)
	var bare = await frame_cost(0, false)
	compare("what the dents add in ms", ours - bare, classic - bare)
	compare("frame with 256 movers in ms, against the classic with 16", ours, classic, 0.5)
	say("frame with no movers: %.2f ms" % bare)


## The three take turns, so that a busy moment falls on all alike.
func surface():
	root.size = Vector2i(960, 960)
	var world = add_world()
	world.get_node("Camera").look_at_from_position(Vector3(0, 8, 0), Vector3(0, 0, -8))
	var subjects = [plain_plane(), CloudSea.new(), CloudSea.new()]
	subjects[1].endless = true
	subjects[2].endless = true
	subjects[2].depth_fade = false
	subjects[2].cast_shadow = false
	subjects[2].puff_steps = 1
	var costs = [[], [], []]
	for turn in 12:
		world.add_child(subjects[turn % 3])
		costs[turn % 3] += await frame_times()
		world.remove_child(subjects[turn % 3])
	compare("defaults in ms, against a plain plane", median(costs[1]), median(costs[0]), 1.5)
	compare("low quality in ms, against a plain plane", median(costs[2]), median(costs[0]), 1.0)
	(subjects + [world]).map(func(node): node.free())


## All that nodes do in a frame, uploads included, with nothing drawn.
func processing_cost(count):
	root.size = Vector2i(64, 64)
	var world = add_world()
	var sea = CloudSea.new()
	sea.endless = true
	var movers = range(count).map(func(_index): return CloudDent.new())
	var watches = [Stopwatch.new(), Stopwatch.new()]
	watches[0].process_priority = -10000
	watches[1].process_priority = 10000
	([sea] + movers + watches).map(world.add_child)
	world.get_node("Camera").cull_mask = 0
	var costs = []
	for frame in 300:
		circle(movers, frame)
		await process_frame
		costs.append((watches[1].time - watches[0].time) / 1000.0)
	world.free()
	return median(costs)


func add_world():
	var world = Node3D.new()
	root.add_child(world)
	var sun = DirectionalLight3D.new()
	sun.shadow_enabled = true
	sun.rotation.x = -0.6
	var camera = Camera3D.new()
	camera.name = "Camera"
	camera.transform = Transform3D(Basis(Vector3.RIGHT, -0.4), Vector3(0, 9, 26))
	[sun, camera].map(world.add_child)
	return world


## Each goes round at 5 m/s.
func circle(movers, frame):
	for index in movers.size():
		var distance = 3.0 + 19.0 * index / movers.size()
		var angle = index * 2.4 + frame / 60.0 * 5.0 / distance
		movers[index].position = Vector3(cos(angle) * distance, -5, sin(angle) * distance)


func queries():
	var sea := CloudSea.new()
	root.add_child(sea)
	var scripted := ScriptedWaves.new()
	scripted.height = sea.wave_height
	scripted.scale = sea.noise_scale
	var points := PackedVector3Array()
	for index in 50000:
		points.append(Vector3(index % 223, 0, index / 223.0) * 0.37)
	if absf(scripted.get_height(points[999]) - sea.get_height(points[999])) > 1e-3:
		push_error("the baseline's waves are not the sea's")
	var costs = [0, 0]
	var started = Time.get_ticks_usec()
	for point in points:
		sea.get_height(point)
	costs[0] = float(Time.get_ticks_usec() - started) / points.size()
	started = Time.get_ticks_usec()
	for point in points:
		scripted.get_height(point)
	costs[1] = float(Time.get_ticks_usec() - started) / points.size()
	compare("get_height in µs, against GDScript", costs[0], costs[1], 0.1)
	started = Time.get_ticks_usec()
	sea.get_heights(points)
	compare("get_heights", float(Time.get_ticks_usec() - started) / points.size(), costs[1])
	sea.free()


func frame_cost(count, is_classic):
	var world = add_world()
	var sea = CloudSea.new()
	sea.endless = true
	var movers = range(count).map(
		func(_index): return Node3D.new() if is_classic else CloudDent.new()
	)
	([sea] + movers).map(world.add_child)
	if is_classic:
		var dents = ClassicDents.new()
		dents.sea = sea
		dents.movers = movers
		world.add_child(dents)
	var started
	for frame in range(-10, FRAMES):
		if frame == 0:
			started = Time.get_ticks_usec()
		circle(movers, frame)
		await process_frame
	var cost = (Time.get_ticks_usec() - started) / 1000.0 / FRAMES
	if count > 0 and not is_classic:
		report(sea)
	world.free()
	return cost


func report(sea):
	var passes = {
		Surface = Viewport.RENDER_INFO_TYPE_VISIBLE, Shadow = Viewport.RENDER_INFO_TYPE_SHADOW
	}
	for layer in passes:
		var calls = root.get_render_info(passes[layer], Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME)
		var vertices = sea.get_node(str(layer)).mesh.surface_get_array_len(0)
		say("%s: %d draw calls of %d vertices" % [layer, calls, vertices])
	say(
		"dents: %d bytes uploaded a frame, %d kept" % [sea.get_dent_upload(), sea.get_dent_memory()]
	)
