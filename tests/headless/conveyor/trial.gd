extends Node3D
## A loop of two 12 m straights, 3 m bends and a 1 m hill, with no rails, and 30 boxes on it in
## three lanes, of 0.1 to 100 kg.

const BOX = Vector3(0.45, 0.25, 0.65)
const LANES = [0.0, -0.25, 0.25]

var belt = ConveyorBody.new()
var boxes = []
var worst_drift = 0.0
var _speed_sum = 0.0
var _speed_count = 0
var _age = 0.0
var _since_look = 0.0


## The place at `distance` round a loop with straights of that length, each with a hill every 24 m.
static func loop_point(distance, straight = 12.0):
	var half = straight + 3 * PI
	var side = 1 if distance < half else -1
	var along = fmod(distance, half)
	var bend = maxf(along - straight, 0) / 3
	var hill = (
		pow(sin(PI * clampf(fmod(along, 24) - 1, 0, 10) / 10), 2)
		if side == 1 and along < straight
		else 0.0
	)
	return Vector3(
		(minf(along, straight) - straight / 2 + 3 * sin(bend)) * side, hill, 3 * cos(bend) * side
	)


static func loop_curve(straight = 12.0, step = 0.2):
	var length = 2 * (straight + 3 * PI)
	var count = roundi(length / step)
	var rows = range(count + 1).map(
		func(index): return loop_point(index % count * length / count, straight)
	)
	var curve = ConveyorCurve.new()
	curve.load_text("\n".join(rows.map(func(at): return "%f %f %f" % [at.x, at.y, at.z])))
	return curve


static func make_box(shape, place):
	var box = RigidBody3D.new()
	var collision = CollisionShape3D.new()
	collision.shape = shape
	box.add_child(collision)
	box.transform = place
	return box


func _init(speed = 3.0):
	belt.curve = loop_curve()
	belt.speed = speed
	belt.rail_height = 0
	add_child(belt)
	var shape = BoxShape3D.new()
	shape.size = BOX
	for index in 30:
		var place = belt.curve.sample(belt.curve.get_length() * index / 30)
		boxes.append(make_box(shape, place.translated_local(Vector3(LANES[index % 3], 0.14, 0))))
		boxes[index].mass = pow(10, index % 4 - 1)
		boxes[index].linear_velocity = -place.basis.z * speed
		boxes[index].set_meta("lane", LANES[index % 3])
		add_child(boxes[index])


func _physics_process(delta):
	_age += delta
	_since_look += delta
	if _since_look < 0.1:
		return
	_since_look = 0.0
	for box in boxes.duplicate():
		var place = belt.curve.sample(belt.curve.get_closest_offset(box.position))
		var local = place.affine_inverse() * box.position
		if local.y < 0 or absf(local.x) > 0.6:
			boxes.erase(box)
			box.free()
		elif _age > 1.0:
			worst_drift = maxf(worst_drift, absf(local.x - box.get_meta("lane")))
			_speed_sum += -place.basis.z.dot(box.linear_velocity)
			_speed_count += 1


func speed_error():
	return absf(_speed_sum / _speed_count / belt.speed - 1)
