extends "../benchmark.gd"
## Levels of detail, the forest, and the cost of near leaves.

const SPECIES = ["oak", "camphor", "pine", "cedar", "birch", "willow", "cherry", "maple"]
const HEADINGS = 6

var camera
var world


func run():
	for kind in ["", "oak", "camphor", "cedar"]:
		var what = "near leaves of %s in ms, against the release" % (kind if kind else "no species")
		compare(what, await near_leaves_cost(kind), release("leaves"), 1.0)
		compare(
			"their shimmer from 30 m, against the release", await shimmer(kind), release("shimmer")
		)
	await forest()
	for kind in SPECIES:
		await levels(kind)


func run_on_release():
	note_release("leaves", await near_leaves_cost(""))
	note_release("shimmer", await shimmer(""))


func add(node, properties = {}, parent = world):
	for key in properties:
		node.set(key, properties[key])
	parent.add_child(node)
	return node


func begin(has_shadows):
	if world:
		world.free()
	root.size = Vector2i(960, 960)
	root.transparent_bg = true
	world = add(Node3D.new(), {}, root)
	camera = add(Camera3D.new())
	add(DirectionalLight3D.new(), {shadow_enabled = has_shadows, rotation = Vector3(-0.7, 0.5, 0)})


## A crown with the default settings, on a trunk of 6 m, in a strong wind.
func add_tree(kind):
	var generator = add(MoriGenerator.new(), {auto_update = false, weather = MoriWeather.new()})
	generator.weather.set("wind_strength", 1)
	if kind:
		generator.species = ClassDB.class_call_static("MoriSpecies", "named", kind)
	var foot = add(MoriJoint.new(), {scale = Vector3.ONE * 0.5}, generator)
	var top = add(MoriJoint.new(), {position = Vector3.UP * 12, scale = Vector3.ONE * 0.8}, foot)
	add(MoriCrown.new(), {position = Vector3.UP * 8}, top)
	generator.generate()
	return generator


func picture():
	await process_frame
	await RenderingServer.frame_post_draw
	return root.get_texture().get_image()


func drawn(kind):
	return [Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_TYPE_SHADOW].map(
		func(type): return root.get_render_info(type, kind)
	)


## From half a metre outside the leaves, towards the middle of the crown.
func near_leaves_cost(kind):
	begin(true)
	var leaves = add_tree(kind).find_children("Near" if kind else "Leaves", "", true, false)[0]
	var arrays = leaves.mesh.surface_get_arrays(leaves.mesh.get_surface_count() - 1)
	var corners = Array(leaves.global_transform * arrays[Mesh.ARRAY_VERTEX])
	var middle = corners.reduce(func(sum, corner): return sum + corner) / corners.size()
	var costs = []
	for heading in HEADINGS:
		var way = Vector3.BACK.rotated(Vector3.UP, heading * TAU / HEADINGS)
		var ahead = corners.filter(func(it): return (it - middle).slide(way).length() < 1.2)
		var reach = ahead.map(func(it): return (it - middle).dot(way)).max()
		camera.look_at_from_position(middle + way * (reach + 0.5), middle)
		await picture()
		var best = INF
		for frame in 5:
			var started = Time.get_ticks_usec()
			await picture()
			best = minf(best, (Time.get_ticks_usec() - started) / 1000.0)
		costs.append(best)
	return mean(costs)


## How far pixels stray from a steady change, in 255ths, as the view creeps aside without MSAA.
func shimmer(kind):
	begin(false)
	add_tree(kind).weather.set("wind_strength", 0)
	var images = []
	for step in 3:
		camera.position = Vector3(step * 0.015, 10, 30)
		images.append(await picture())
	var used = images[1].get_used_rect()
	var strays = []
	for y in range(used.position.y, used.end.y):
		for x in range(used.position.x, used.end.x):
			if images[1].get_pixel(x, y).a > 0.5:
				var greens = images.map(func(image): return image.get_pixel(x, y).g8)
				strays.append(absf(greens[1] - (greens[0] + greens[2]) / 2.0))
	return mean(strays)


## The worst frame of a run from the clearing into the trees, and of a view from above.
func forest():
	begin(true)
	root.size = Vector2i(160, 160)
	add(ClassDB.instantiate("MoriForest"))
	var worst = [0, 0]
	for frame in 900:
		camera.look_at_from_position(Vector3(frame * 4.0 / 60 + 45, 1.6, 0), Vector3.RIGHT * 999)
		if frame == 899:
			camera.look_at_from_position(Vector3(0, 90, 200), Vector3.ZERO)
		RenderingServer.render_loop_enabled = frame % 20 == 19
		await process_frame
		var kinds = [
			Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME
		]
		for index in 2:
			worst[index] = maxi(worst[index], drawn(kinds[index])[0] + drawn(kinds[index])[1])
	compare("the forest's draw calls, with shadows", worst[0], 30, 1.0)
	compare("the forest's triangles, with shadows", worst[1], 200000, 1.0)


## The pixels that are covered, from each heading.
func outlines(distance):
	var pixels = {}
	for heading in HEADINGS:
		var way = Vector3.BACK.rotated(Vector3.UP, heading * TAU / HEADINGS)
		camera.look_at_from_position(way * distance + Vector3.UP * 10, Vector3.UP * 10)
		var image = await picture()
		var used = image.get_used_rect()
		for y in range(used.position.y, used.end.y):
			for x in range(used.position.x, used.end.x):
				if image.get_pixel(x, y).a > 0.5:
					pixels[Vector3i(x, y, heading)] = true
	return pixels


func levels(kind):
	for target in [[100, 0.1], [400, 0.01]]:
		begin(false)
		var generator = add_tree(kind)
		generator.weather.wind_strength = 0
		var coarse = await outlines(target[0])
		var triangles = drawn(Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME)[0]
		for level in generator.find_children("*", "MeshInstance3D", true, false):
			level.visible = level.name == "Near"
			level.visibility_range_end = 0
			for surface in level.mesh.get_surface_count():
				level.mesh.surface_get_material(surface).set_shader_parameter(
					"detail_range", Vector2.ZERO
				)
		var fine = await outlines(target[0])
		var near = drawn(Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME)[0]
		var what = "%s at %d m" % [kind, target[0]]
		compare(what + ", triangles", triangles, near, target[1])
		var lost = fine.keys().filter(func(pixel): return pixel not in coarse).size()
		compare(what + ", pixels lost from its outline", lost, fine.size(), 0.1)
		compare(what + ", pixels in all", coarse.size(), fine.size())
