extends PixelCase
## The rooms that `lightmaps/bake` has baked, with their lamps taken out.

var axis


func before_each():
	super()
	camera.fov = 90
	var level = load("res://scratch/lightmaps.tscn").instantiate()
	for lamp in level.find_children("*", "OmniLight3D"):
		lamp.free()
	axis = add(level, {}, stage).get_node("Axis")


func look_from(turns, target):
	camera.look_at_from_position(at_angle(turns, 2) + Vector3.UP * 2, target)
	axis.viewer_turns = turns
	# The light of probes is eased in.
	await frames(30)
	return await picture()


func check_lit(image, point, turn):
	var color = color_at(image, point)
	var own = [color.r, color.g][turn]
	var other = [color.g, color.r][turn]
	check(own > 0.2 and other < 0.1, "%s at %s is lit as room %d" % [color, point, turn])


func test_each_floor_keeps_its_light_on_both_sides_of_the_doorway():
	for turns in [0.99, 1.01]:
		var image = await look_from(turns, Vector3.RIGHT * 4)
		check_lit(image, at_angle(0.96, 4), 0)
		check_lit(image, at_angle(0.04, 4), 1)


func test_what_moves_is_lit_by_the_probes_of_the_viewers_room():
	var place = at_angle(0.5, 4) + Vector3.UP
	var ball = add_block(Vector3.ONE * 0.5, StandardMaterial3D.new(), place)
	ball.gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC
	for turn in [0, 1, 0]:
		check_lit(await look_from(turn + 0.5, place), place + Vector3.UP * 0.25, turn)
