extends TestCase

const BOX = Vector3(0.45, 0.25, 0.65)


func add_cargo(belt, offset, properties = {}):
	properties.transform = (
		belt.transform * belt.curve.sample(offset).translated_local(Vector3.UP * 0.16)
	)
	return add_box(RigidBody3D.new(), BOX, properties)


func straight_belt(properties = {}, rise = 0.0):
	return belt_through([Vector3.ZERO, Vector3(0, 30 * rise, -30)], properties)


func belt_through(points, properties = {}):
	properties.curve = ConveyorCurve.new()
	properties.curve.load_text(
		"\n".join(points.map(func(at): return "%f %f %f" % [at.x, at.y, at.z]))
	)
	return add(ConveyorBody.new(), properties)


## Cargo at even steps from an offset on.
func add_row(belt, first, count, spacing = 1.0):
	return range(count).map(func(index): return add_cargo(belt, first + index * spacing))


func add_shaped(belt, offset, shape, lift, properties = {}):
	var body = add_cargo(belt, offset, properties)
	body.get_child(0).shape = shape
	body.position.y += lift - 0.15
	return body


func ball_of(radius):
	var shape = SphereShape3D.new()
	shape.radius = radius
	return shape


func add_device(device, belt, offset, properties = {}):
	properties.position = belt.curve.sample(offset).origin
	return add(device, properties, belt)


## The arguments that a signal has been emitted with so far.
func heard(emitted):
	var arguments = []
	emitted.connect(arguments.append)
	return arguments
