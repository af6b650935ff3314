extends "../benchmark.gd"
## Building floors, editing a village, and how both grow with its size.

const SPACING = 22.0


func run():
	# First, while there is no freed memory for it to fit into.
	var small = await village_costs(1)
	compare("the village in MiB, against the release", small.memory, release("memory"), 0.5)
	var csg = await best_of(csg_cost)
	var meshes = await best_of(floors_cost.bind(false))
	compare("200 floors with holes and trim in ms, against CSG discs", meshes, csg, 1.0 / 20)
	say("their collision: %.1f ms more" % (await best_of(floors_cost.bind(true)) - meshes))

	compare("moving a floor in ms, against a full build", small.move, small.build, 0.1)
	var large = await village_costs(10)
	compare("ten times the village in ms", large.build, small.build, 12.0)
	compare("ten times the village in MiB", large.memory, small.memory, 12.0)

	var grown = await grown_costs(100)
	say("laying out 100 by 100 m: %.0f ms" % grown.layout)
	compare("moving a house in ms, against a full build", grown.house, grown.build, 0.1)
	compare("moving a stair in ms, against a full build", grown.stair, grown.build, 0.1)
	var wide = await grown_costs(316)
	compare("ten times the area in ms", wide.layout + wide.build, grown.layout + grown.build, 12.0)


func run_on_release():
	note_release("memory", (await village_costs(1)).memory)


## Each house and each stair is dragged through four places, and their mean is its cost.
func grown_costs(side):
	var costs = {layout = INF, build = INF}
	for attempt in 3:
		var generator = add(root, MoriGenerator.new(), Vector3.ZERO)
		generator.auto_update = false
		costs.layout = minf(costs.layout, timed(generator.grow_village.bind(Vector2.ONE * side, 1)))
		costs.build = minf(costs.build, timed(generator.generate))
		if attempt == 0 and side == 100:
			costs.house = await drag_cost(generator, "*House", nudge_house)
			costs.stair = await drag_cost(generator, "*Stairs*", nudge_stair)
		generator.free()
	return costs


func nudge_house(house, _step):
	house.translate(Vector3.LEFT * 0.1)


func nudge_stair(stair, step):
	var end = stair.get_parent().get_bridge_points(stair)[0]
	var at = stair.from_floor.to_local(end).rotated(Vector3.UP, 0.06 if step < 2 else -0.06)
	stair.from_end = Vector2(at.x, at.z)
	stair.use_from_end = true


func drag_cost(generator, pattern, nudge):
	var moves = []
	for marker in generator.find_children(pattern):
		for step in 4:
			nudge.call(marker, step)
			moves.append(timed(generator.generate))
			await process_frame
	return mean(moves)


func best_of(measure):
	var costs = []
	for attempt in 3:
		costs.append(await measure.call())
	return costs.min()


func timed(work):
	var started = Time.get_ticks_usec()
	work.call()
	return (Time.get_ticks_usec() - started) / 1000.0


func place(index, count):
	var columns = ceili(sqrt(count))
	return Vector3(index % columns, index % 3 * 0.05, floorf(float(index) / columns)) * SPACING


func add(parent, node, at):
	node.position = at
	parent.add_child(node)
	return node


## Each disc is a shape of its own, with as many sides as Mori's disc and trunk have.
func csg_cost():
	var world = add(root, Node3D.new(), Vector3.ZERO)
	for index in 200:
		var disc = add(world, CSGCylinder3D.new(), place(index, 200))
		disc.radius = 4
		disc.height = 0.3
		disc.sides = 45
		var hole = add(disc, CSGCylinder3D.new(), Vector3.ZERO)
		hole.radius = 1
		hole.sides = 18
		hole.operation = CSGShape3D.OPERATION_SUBTRACTION
	var started = Time.get_ticks_usec()
	await process_frame
	var cost = (Time.get_ticks_usec() - started) / 1000.0
	if world.get_child(199).get_meshes().is_empty():
		push_error("the discs were not built")
	world.free()
	return cost


func floors_with_trunks(count, trunks):
	var generator = add(root, MoriGenerator.new(), Vector3.ZERO)
	generator.auto_update = false
	# The release has none, and nor have the CSG discs.
	generator.set("details", false)
	for index in count:
		add(generator, MoriFloor.new(), place(index, count))
	for index in trunks:
		var foot = add(
			generator, MoriJoint.new(), place(index * count / trunks, count) + Vector3.DOWN * 8
		)
		add(foot, MoriJoint.new(), Vector3.UP * 15)
	return generator


func floors_cost(has_collision):
	var generator = floors_with_trunks(200, 200)
	generator.railings = false
	generator.lamp_spacing = 0
	generator.use_collision = has_collision
	var cost = timed(generator.generate)
	generator.free()
	return cost


func village_costs(times):
	var costs = {build = INF}
	for attempt in 3:
		var generator = floors_with_trunks(200 * times, 20 * times)
		var floors = generator.find_children("*", "MoriFloor", false, false)
		var columns = ceili(sqrt(floors.size()))
		for index in floors.size():
			var bridge = add(generator, MoriBridge.new(), Vector3.ZERO)
			bridge.from_floor = floors[index]
			bridge.to_floor = floors[index - 1 if index % columns else absi(index - columns)]
		for foot in generator.find_children("*", "MoriJoint", false, false):
			add(foot.get_child(0), MoriCrown.new(), Vector3.UP * 3)
		var before = resident_mib()
		costs.build = minf(costs.build, timed(generator.generate))
		costs.get_or_add("memory", resident_mib() - before)
		var moves = []
		for index in range(0, 200, 7):
			floors[index].position.x += 0.5
			moves.append(timed(generator.generate))
			await process_frame
		costs.move = mean(moves)
		generator.free()
	return costs


## What the process holds, on Linux.
func resident_mib():
	var status = FileAccess.open("/proc/self/statm", FileAccess.READ)
	return status.get_line().get_slice(" ", 1).to_float() / 256 if status else NAN
