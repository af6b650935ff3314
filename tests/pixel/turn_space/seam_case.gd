extends PixelCase
## The camera looks past the axis at the seam. Turn 0 is on the left, and turn 1 on the right.

const AT_SEAM = Vector3(0, 0, 2)

var axis
var rooms


func before_each():
	super()
	axis = add(AngleAxis.new(), {viewer_initial_turn = 1, period = 3}, stage)
	# The viewer is at 1.25, so the seam is at 0.75 and at 1.75.
	camera.look_at_from_position(Vector3(0, 0, -1), AT_SEAM)
	camera.fov = 50
	rooms = range(3).map(func(turn): return add(AngleGroup.new(), {turn = turn}, axis))


func half(image, side):
	return image.get_region(Rect2i(0 if side < 0 else 81, 0, 79, 160))


## Checks that a node of turn 0 keeps one half exactly as it was, and loses the other.
func check_cut(node, what, tolerance = 0.002):
	axis.show_all = true
	var whole = await picture()
	node.hide()
	var nothing = await picture()
	node.show()
	axis.show_all = false
	var cut = await picture()
	check(difference(half(whole, -1), half(nothing, -1)) > 0.01, what + " is not in the picture")
	check_near(
		difference(half(cut, -1), half(whole, -1)), 0.0, tolerance, what + ", the present half:"
	)
	check_near(difference(half(cut, 1), half(nothing, 1)), 0.0, 0.0, what + ", the absent half:")
