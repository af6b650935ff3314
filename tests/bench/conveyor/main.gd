extends "../benchmark.gd"
## Searching a curve, and the cost of a physics tick.

const Trial = preload("res://headless/conveyor/trial.gd")
const SPEED = 0.6
const SPACING = 1.4
## That of the trial's loop in 100 pieces.
const SEGMENT = 0.43


func run():
	search()
	var segments = await tick_cost(1000, true)
	var ours = await tick_cost(1000, false)
	compare("tick with 1,000 boxes in ms, against segments", ours, segments, 1.0)
	var all = await tick_cost(10000, false)
	compare("tick with 10,000 boxes in ms, against 1,000", all, ours, 12.0)
	compare("tick with 1,000 boxes in ms, against the release", ours, release("1000"), 1.0)
	compare("tick with 10,000 boxes in ms, against the release", all, release("10000"), 1.0)
	var far = await tick_cost(10000, false, 200)
	compare("tick with 200 of 10,000 near in ms, against the release", far, release("10000"), 0.05)


func run_on_release():
	for count in [1000, 10000]:
		note_release(str(count), await tick_cost(count, false))


func search():
	seed(720)
	var theirs = Curve3D.new()
	var rows = []
	for index in 10000:
		var point = Vector3(
			cos(index * 0.003) * (30 + index * 0.007),
			sin(index * 0.01) * 4,
			sin(index * 0.003) * (30 + index * 0.007)
		)
		theirs.add_point(point)
		rows.append("%f %f %f" % [point.x, point.y, point.z])
	# So that it searches the same 10,000 points, and no more.
	theirs.bake_interval = 10
	var ours = ConveyorCurve.new()
	ours.load_text("\n".join(rows))
	var targets = PackedVector3Array()
	for index in 5000:
		var scatter = Vector3(randf_range(-1, 1), randf(), randf_range(-1, 1))
		targets.append(theirs.get_point_position(randi() % 10000) + scatter)
	var costs = []
	for curve in [ours, theirs]:
		curve.get_closest_offset(Vector3.ZERO)
		var started = Time.get_ticks_usec()
		for target in targets:
			curve.get_closest_offset(target)
		costs.append(float(Time.get_ticks_usec() - started) / targets.size())
	compare(
		(
			"get_closest_offset in µs, against Curve3D's on %d points"
			% theirs.get_baked_points().size()
		),
		costs[0],
		costs[1],
		1.0 / 50
	)


## The trial's loop, with straights long enough for all the boxes.
func tick_cost(count, is_segmented, near = 0):
	var world = Node3D.new()
	var curve = Trial.loop_curve(ceili(count * SPACING / 48) * 24.0, SEGMENT)
	if is_segmented:
		add_segments(world, curve)
	else:
		var belt = ConveyorBody.new()
		belt.curve = curve
		belt.speed = SPEED
		belt.rail_height = 0
		world.add_child(belt)
		if near:
			# The player stands half way along the straights, and has half of them on each.
			belt.simulation_distance = near * SPACING / 4
			var player = Camera3D.new()
			player.position = curve.sample(curve.get_length() / 4).origin
			world.add_child(player)
	var shape = BoxShape3D.new()
	shape.size = Trial.BOX
	var boxes = range(count).map(
		func(index):
			return Trial.make_box(
				shape, curve.sample(index * SPACING).translated_local(Vector3.UP * 0.14)
			)
	)
	boxes.map(world.add_child)
	root.add_child(world)
	for tick in 90:
		await physics_frame
	var started = Time.get_ticks_usec()
	for tick in 240:
		await physics_frame
	var cost = (Time.get_ticks_usec() - started) / 240000.0
	var riding = boxes.filter(
		func(box): return absf(box.linear_velocity.length() / SPEED - 1) < 0.2
	)
	say(
		(
			"%d of %d boxes are riding on %s"
			% [riding.size(), count, "the segments" if is_segmented else "the belt"]
		)
	)
	if near:
		var is_simulated = func(box):
			return PhysicsServer3D.body_get_space(box.get_rid()).is_valid()
		say("%d of them are simulated" % boxes.filter(is_simulated).size())
	world.free()
	return cost


func add_segments(world, curve):
	var count = curve.get_point_count()
	var shape = BoxShape3D.new()
	shape.size = Vector3(1.2, 0.14, curve.get_length() / count + 0.02)
	for index in count:
		var segment = StaticBody3D.new()
		var collision = CollisionShape3D.new()
		collision.shape = shape
		segment.add_child(collision)
		segment.transform = (
			curve
			. sample(curve.get_length() * (index + 0.5) / count)
			. translated_local(Vector3.DOWN * 0.07)
		)
		segment.constant_linear_velocity = -segment.basis.z * SPEED
		world.add_child(segment)
