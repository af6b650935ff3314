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
