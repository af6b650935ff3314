extends "../benchmark.gd"
## Rigid bodies that slide round the axis through three rooms, each with its own floor, and an area
## for every ten of them. There are as many to the square metre however many there are.

const Stopwatch = preload("../turn_space/stopwatch.gd")
const SQUARE_METRES_EACH = 1.5
const SPEED = 1.5
const WARM_UP = 60
const FRAMES = 300
const ROUNDS = 3


func run():
	var few = []
	var many = []
	# Taking turns evens out what else the machine is doing.
	for round in ROUNDS:
		few.append(await measure(150))
		many.append(await measure(1500))
	compare("CPU per tick in µs, 1,500 bodies against 150", mean(many), mean(few), 12.0)


func solid(node, size, place):
	var shape = CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	node.add_child(shape)
	node.position = place
	return node


## Returns the axis, and the bodies.
func build(count):
	seed(720)
	var radius = sqrt(count * SQUARE_METRES_EACH / PI + 4)
	var axis = AngleAxis.new()
	for turn in 3:
		var room = AngleGroup.new()
		room.turn = turn
		room.add_child(
			solid(StaticBody3D.new(), Vector3(3 * radius, 1, 3 * radius), Vector3.DOWN / 2)
		)
		axis.add_child(room)
	var anywhere = func():
		var distance = sqrt(randf_range(4, radius * radius))
		return Vector3(distance, 0.16, 0).rotated(Vector3.UP, randf() * TAU)
	var bodies = []
	for index in count:
		var body = solid(RigidBody3D.new(), Vector3.ONE * 0.3, anywhere.call())
		body.lock_rotation = true
		axis.get_child(index % 3).add_child(body)
		bodies.append(body)
	for index in count / 10:
		axis.get_child(index % 3).add_child(solid(Area3D.new(), Vector3(2, 1, 2), anywhere.call()))
	return [axis, bodies]


func measure(count):
	var built = build(count)
	var stopwatch = Stopwatch.new()
	var camera = Camera3D.new()
	root.add_child(stopwatch)
	stopwatch.add_child(camera)
	stopwatch.enclose(built[0])
	for frame in WARM_UP + FRAMES:
		if frame == WARM_UP:
			stopwatch.microseconds = 0
		await process_frame
		camera.position = Vector3(1.5, 1.6, 0).rotated(Vector3.UP, (0.1 + frame / 600.0) * TAU)
		for body in built[1]:
			body.linear_velocity = Vector3.UP.cross(body.position).normalized() * SPEED
	var microseconds = float(stopwatch.microseconds) / FRAMES
	stopwatch.free()
	return microseconds
