extends "../benchmark.gd"
## The cost of a frame with dents, and of a height query.

const ClassicDents = preload("classic_dents.gd")
const ScriptedWaves = preload("scripted_waves.gd")
const FRAMES = 30


func run():
	root.size = Vector2i(640, 360)
	queries()
	var classic = await frame_cost(16, true)
	var ours = await frame_cost(256, false)
	var bare = await frame_cost(0, false)
	compare("what the dents add in ms", ours - bare, classic - bare)
	compare("frame with 256 movers in ms, against the classic with 16", ours, classic, 0.5)
	say("frame with no movers: %.2f ms" % bare)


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
	var world = Node3D.new()
	root.add_child(world)
	var sea = CloudSea.new()
	sea.endless = true
	var sun = DirectionalLight3D.new()
	sun.shadow_enabled = true
	sun.rotation.x = -0.6
	var camera = Camera3D.new()
	camera.transform = Transform3D(Basis(Vector3.RIGHT, -0.4), Vector3(0, 9, 26))
	var movers = range(count).map(
		func(_index): return Node3D.new() if is_classic else CloudDent.new()
	)
	([sea, sun, camera] + movers).map(world.add_child)
	if is_classic:
		var dents = ClassicDents.new()
		dents.sea = sea
		dents.movers = movers
		world.add_child(dents)
	var started
	for frame in range(-10, FRAMES):
		if frame == 0:
			started = Time.get_ticks_usec()
		for index in count:
			var distance = 3.0 + 19.0 * index / count
			var angle = index * 2.4 + frame / 60.0 * 5.0 / distance
			movers[index].position = Vector3(cos(angle) * distance, -5, sin(angle) * distance)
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
