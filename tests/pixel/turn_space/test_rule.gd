extends PixelCase
## Compares the picture with the core's rule, for flat things seen from above.

const COLORS = [
	Color.RED, Color.GREEN, Color.BLUE, Color.YELLOW, Color.CYAN, Color.MAGENTA, Color.GRAY
]

var axis
## Uppermost first: each a node, its colour, and its half size.
var layers = []


func build(period, parent = stage):
	axis = add(AngleAxis.new(), {period = period}, parent)
	layers.clear()
	for turn in period:
		var room = add(AngleGroup.new(), {turn = turn}, axis)
		layers.append(add_sheet(room, Vector3.ZERO, 3.5, COLORS[turn]))
		if turn == 0:
			layers.push_front(add_sheet(room, at_angle(0.6, 2, 0.05), 1.0, Color.WHITE))
			layers.push_front(add_sheet(room, at_angle(0.02, 2.5, 0.1), 0.6, Color.ORANGE))


func add_sheet(room, at, half_size, color):
	var mesh = PlaneMesh.new()
	mesh.size = Vector2.ONE * half_size * 2
	mesh.material = unlit(color)
	return [add(MeshInstance3D.new(), {mesh = mesh, position = at}, room), color, half_size]


func stand_at(turns, node = camera):
	var eye = axis.to_global(at_angle(turns, 3, 6))
	node.look_at_from_position(eye, axis.global_position, axis.global_basis.y)


func expected_color(eye, direction):
	for layer in layers:
		var sheet = layer[0]
		var point = Plane(sheet.global_basis.y, sheet.global_position).intersects_ray(
			eye, direction
		)
		if point != null:
			var local = sheet.to_local(point).abs()
			if maxf(local.x, local.z) < layer[2] and axis.is_point_present(sheet, point):
				return layer[1]
	return Color.BLACK


## Pixels next to an edge are skipped. `ray_at` gives the direction through a pixel.
func compare(image, eye, ray_at, what, stride = 9):
	var compared = 0
	var wrong = 0
	for y in range(2, image.get_height(), stride):
		for x in range(2 + y % 5, image.get_width(), stride):
			var center = Vector2(x + 0.5, y + 0.5)
			var expected = expected_color(eye, ray_at.call(center))
			var is_right = color_distance(image.get_pixel(x, y), expected) < 0.1
			var around = [] if is_right else [Vector2.LEFT, Vector2.RIGHT, Vector2.UP, Vector2.DOWN]
			var is_edge = around.any(
				func(side): return expected_color(eye, ray_at.call(center + side)) != expected
			)
			compared += int(expected != Color.BLACK and not is_edge)
			wrong += int(not is_right and not is_edge)
	check(wrong == 0 and compared > 30, "%s: %d of %d pixels are wrong" % [what, wrong, compared])


func compare_next_frame(what):
	compare(await next_picture(), camera.global_position, camera.project_ray_normal, what)


func test_every_period_in_both_directions():
	for period in [1, 2, 3, 7]:
		build(period)
		for direction in [1, -1]:
			for index in ceili(period / 0.36) + 1:
				stand_at(0.11 + direction * index * 0.36)
				if index == 0:
					axis.viewer_turns = 0.11
				await compare_next_frame("period %d at %.2f" % [period, axis.viewer_turns])
		axis.free()


func test_a_moving_tilted_and_spinning_axis():
	build(3)
	for index in 12:
		axis.position = Vector3(index * 7, -index, 100)
		axis.rotation = Vector3(0.1 * index, index * 1.3, 0.5)
		stand_at(index * 0.27)
		await compare_next_frame("step %d" % index)


func test_no_frame_flickers_as_the_viewer_crosses_the_doorway_or_faces_it():
	build(3)
	for line in [0.0, 0.5]:
		for offset in [-0.01, -1e-4, -1e-7, 0.0, 1e-7, 1e-4, 0.01, 0.0, -0.01, 0.01]:
			stand_at(line + offset)
			await compare_next_frame("%s from %s" % [offset, line])


func test_a_camera_that_moves_after_the_axis_has_run_is_not_lagged_behind():
	build(3)
	stand_at(0.1)
	await frames(15)
	for index in 6:
		await get_tree().process_frame
		stand_at.call_deferred(0.1 + index * 0.4)
		await compare_next_frame("jump %d" % index)


func test_both_eyes_in_stereo():
	var stereo = add(Stereo.new(), {environment = environment})
	stage.render_target_update_mode = SubViewport.UPDATE_DISABLED
	build(3, self)
	for index in 9:
		stand_at(0.1 + index * 0.36, stereo)
		for eye in await stereo.look():
			compare(eye.image, eye.position, eye.ray_at, "%s at step %d" % [eye.name, index], 5)
