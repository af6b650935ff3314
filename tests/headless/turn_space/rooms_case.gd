extends TestCase
## An axis with three empty rooms, and a viewer a quarter of the way into the first.

var axis
var viewer
var rooms


func before_each():
	viewer = add(Node3D.new(), {position = at_angle(0.25, 2)})
	axis = add(AngleAxis.new(), {viewer = viewer})
	rooms = range(3).map(func(turn): return add(AngleGroup.new(), {turn = turn}, axis))
	await frames()


## Moves a node round the axis, a twentieth of a turn each frame, to the net angle `goal`.
func walk_to(goal, node = viewer):
	var start = axis.viewer_turns if node == viewer else axis.get_turns(node)
	var radius = Vector2(node.global_position.x, node.global_position.z).length()
	var steps = ceili(absf(goal - start) * 20)
	for index in steps:
		node.global_position = at_angle(
			lerpf(start, goal, (index + 1.0) / steps), radius, node.global_position.y
		)
		await get_tree().physics_frame
	await frames()


func add_mesh(at, parent, size = Vector3.ONE * 0.3):
	var mesh = BoxMesh.new()
	mesh.size = size
	return add(MeshInstance3D.new(), {mesh = mesh, position = at}, parent)
