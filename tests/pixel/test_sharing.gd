extends PixelCase

const Party = preload("res://runner/party.gd")


func build(world):
	world.size = Vector2i(160, 160)
	world.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var origin = add(XROrigin3D.new(), {name = "Rig", position = Vector3(5, 0, -1)}, world)
	add(XRCamera3D.new(), {position = Vector3.UP * 1.6, environment = environment}, origin)
	add(XRController3D.new(), {tracker = "right_hand", position = Vector3(0.4, 1.5, -0.3)}, origin)
	add(DirectionalLight3D.new(), {rotation = Vector3(-0.5, 0, 0)}, world)
	add(AngleAxis.new(), {name = "Axis", period = 3}, world)


func test_an_avatar_is_drawn_with_its_gloves_but_only_in_the_same_room():
	var party = add(Party.new())
	party.add_peer(build)
	stage = party.get_child(0)
	camera = stage.get_camera_3d()
	var empty = await picture()
	party.add_peer(build)
	party.all("Rig")[1].transform = Transform3D(Basis(Vector3.UP, PI), Vector3(5, 0, -2.2))
	await party.settle()
	var met = await picture()
	for place in [Vector3(5, 1.55, -2.2), Vector3(5, 1.2, -2.2), Vector3(4.6, 1.5, -1.9)]:
		check(color_at(met, place).v > 0.2, "nothing is at %s" % place)
	party.all("Axis")[1].viewer_turns += 1
	await seconds(1)
	check_eq(difference(await picture(), empty), 0.0)
