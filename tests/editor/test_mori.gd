@tool
extends EditorCase

var generator


func before_each():
	await super()
	generator = place(MoriGenerator.new())
	EditorInterface.set_main_screen_editor("3D")


func toolbar():
	return EditorInterface.get_base_control().find_children("*", "MoriToolbar", true, false)[0]


func history():
	var manager = EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(scene))


func select(nodes):
	EditorInterface.get_selection().clear()
	nodes.map(EditorInterface.get_selection().add_node)
	await frames(2)


## Selects the nodes, and presses one of the toolbar's buttons or menu items.
func press(text, nodes = [generator]):
	await select(nodes)
	var buttons = toolbar().get_children().filter(func(child): return child is Button)
	var menu = buttons[0].get_popup()
	for index in menu.item_count:
		if menu.get_item_text(index) == text and check(not menu.is_item_disabled(index)):
			menu.id_pressed.emit(menu.get_item_id(index))
	for button in buttons:
		if button.text == text and check(button.is_visible_in_tree() and not button.disabled, text):
			button.pressed.emit()
	await settle()
	return EditorInterface.get_selection().get_selected_nodes()[0]


func settle():
	await frames(3)
	while generator.is_busy():
		await frames()


## Every marker, and the size of what is shown.
func state():
	var markers = generator.find_children("*").map(
		func(node): return [generator.get_path_to(node), node.transform, node.owner == scene]
	)
	var meshes = generator.find_children("*", "MeshInstance3D", true, false)
	return [
		markers,
		meshes.reduce(func(sum, found): return sum + found.mesh.surface_get_array_len(0), 0)
	]


func drag_handle(node, from, to):
	await select([node])
	var view = EditorInterface.get_editor_viewport_3d()
	var surface = view.get_parent().get_parent().get_child(1)
	var pixels = [from, to].map(view.get_camera_3d().unproject_position)
	for step in 3:
		var event = InputEventMouseMotion.new() if step == 1 else InputEventMouseButton.new()
		event.position = pixels[mini(step, 1)]
		event.button_mask = MOUSE_BUTTON_MASK_LEFT if step < 2 else 0
		if step != 1:
			event.button_index = MOUSE_BUTTON_LEFT
			event.pressed = step == 0
		surface.gui_input.emit(event)
		await frames()
	await settle()


func test_a_village_is_made_with_buttons_and_every_step_is_undone_and_redone():
	await settle()
	var states = [state()]
	var floors = []
	for height in [0, 1, 5]:
		floors.append(await press("Floor"))
		floors[-1].position.y = height
		await settle()
		states.append(state())
	for step in [
		["Bridge", floors.slice(0, 2)],
		["Ladder", floors.slice(1)],
		["Tree", [floors[0]]],
		["Joints Under Floors", floors]
	]:
		await press(step[0], step[1])
		states.append(state())
	await press("Merge", generator.find_children("*Support"))
	states.append(state())
	await press("Grow Trunks")
	states.append(state())
	var crown = await press("Crown", [generator.find_child("*Support")])
	states.append(state())
	await press("Crown to Joints", [crown])
	states.append(state())

	for index in range(states.size() - 2, -1, -1):
		check(states[index] != states[index + 1], "step %d did nothing" % index)
		history().undo()
		await settle()
		check(state() == states[index], "undoing step %d" % index)
	while history().has_redo():
		history().redo()
	await settle()
	check(state() == states[-1], "redoing")

	check("ArrayMesh" not in await save_and_reopen())
	generator = scene.get_node("MoriGenerator")
	await settle()
	check_eq(state()[0].size(), states[-1][0].size())
	check_near(float(state()[1]) / states[-1][1], 1.0, 0.02)


func test_a_grown_village_and_what_is_added_to_it_are_undone():
	await settle()
	var bare = state()
	await press("Grow Village")
	check(generator.use_navigation and generator.find_children("*", "MoriHouse").size() >= 4)
	history().undo()
	await settle()
	check(state() == bare and not generator.use_navigation, "undoing the village")
	var floors = [await press("Floor"), await press("Floor")]
	floors[1].position.y = 4
	await settle()
	for step in [["Join", floors], ["House", [floors[0]]], ["Way to the Ground", [floors[1]]]]:
		var before = state()
		await press(step[0], step[1])
		check(state()[1] > before[1], step[0] + " built nothing")
		history().undo()
		await settle()
		check(state() == before, "undoing " + step[0])


func test_handles_size_a_house_and_place_its_door():
	place(MoriFloor.new(), {}, generator)
	var house = place(MoriHouse.new(), {size = Vector2(3, 2)}, generator)
	await drag_handle(house, Vector3.RIGHT * 1.5, Vector3.RIGHT * 2)
	check_near(house.size, Vector2(4, 2), 0.11)
	await drag_handle(house, Vector3.FORWARD * 1.6, Vector3.LEFT * 2)
	check(house.use_door and house.door.distance_to(Vector2.LEFT * 2) < 0.1, str(house.door))
	history().undo()
	check(not house.use_door)
	house.position.x = 9
	await settle()
	check("on a floor" in await warning_of(house))


func test_a_prop_that_is_too_large_for_its_room_gets_a_warning():
	place(MoriFloor.new(), {}, generator)
	var model = MeshInstance3D.new()
	model.name = "Model"
	model.mesh = BoxMesh.new()
	var packed = PackedScene.new()
	packed.pack(model)
	model.free()
	generator.barrel_scene = packed
	generator.generate()
	await settle()
	check("barrel_scene is 1.00 by 1.00 m" in await warning_of(generator))


func test_the_preview_follows_a_moved_floor():
	await press("Starter Village")
	var bridge = generator.get_node("BridgeToEast")
	var before = generator.get_bridge_points(bridge)[-1]
	bridge.to_floor.position.y += 1
	await settle()
	check_near(generator.get_bridge_points(bridge)[-1], before + Vector3.UP, 1e-3)
	bridge.to_floor.position = Vector3.ZERO
	await settle()
	check("nothing to span" in await warning_of(bridge))


func test_handles_size_a_floor_and_are_undone():
	var deck = place(MoriFloor.new(), {radius = 1.5, position = Vector3(0, 0, 0.3)}, generator)
	await drag_handle(deck, deck.to_global(Vector3.RIGHT * 1.5), deck.to_global(Vector3.RIGHT * 2))
	check_near(deck.radius, 2.0, 0.06)
	history().undo()
	check_eq(deck.radius, 1.5)
	deck.shape = MoriFloor.SHAPE_POLYGON
	var middle = (deck.polygon[0] + deck.polygon[1]) / 2
	await drag_handle(
		deck, deck.to_global(Vector3(middle.x, 0, middle.y)), deck.to_global(Vector3(1.5, 0, 1))
	)
	if check_eq(deck.polygon.size(), 6):
		check_near(deck.polygon[1], Vector2(1.5, 1), 0.06)


func test_baking_shows_a_scene_with_lightmap_uvs_and_levels_of_detail():
	var deck = await press("Floor")
	await press("Tree", [deck])
	# A tree of a species has levels of its own, in place of the engine's.
	generator.species = null
	await press("Bake...")
	var dialog = toolbar().find_children("*", "EditorFileDialog", false, false)[0]
	dialog.file_selected.emit("res://scratch/baked.scn")
	await settle()
	var baked = generator.get_node("BakedVillage")
	check(not generator.enabled and baked.owner == scene)
	var bark = baked.get_node("Chunk_0_0/Bark").mesh
	check(bark.surface_get_format(0) & Mesh.ARRAY_FORMAT_TEX_UV2 and bark.lightmap_size_hint.x > 0)
	check(bark._surfaces[0].has("lods"), "no levels of detail")
	history().undo()
	check(generator.enabled and not generator.has_node("BakedVillage"))
	DirAccess.remove_absolute("res://scratch/baked.scn")


func test_handles_size_a_rectangle_a_sector_and_a_crown():
	var deck = place(
		MoriFloor.new(), {shape = MoriFloor.SHAPE_RECTANGLE, size = Vector2(3, 2)}, generator
	)
	await drag_handle(deck, Vector3.RIGHT * 1.5, Vector3.RIGHT * 2)
	check_near(deck.size, Vector2(4, 2), 0.11)
	deck.shape = MoriFloor.SHAPE_SECTOR
	deck.radius = 2
	await drag_handle(deck, at_angle(0.5, 1.6), at_angle(0.4, 1.6))
	check_near(deck.angle, 0.4 * TAU, 0.05)
	var foot = place(MoriJoint.new(), {position = Vector3.DOWN * 3}, generator)
	var tip = place(MoriJoint.new(), {position = Vector3.UP * 2}, foot)
	var crown = place(MoriCrown.new(), {size = Vector3.ONE * 3, position = Vector3.UP}, tip)
	deck.free()
	await drag_handle(crown, Vector3.LEFT * -1.5, Vector3.LEFT * -2)
	check_near(crown.size, Vector3(4, 3, 3), 0.11)
	history().undo()
	check_eq(crown.size, Vector3.ONE * 3)


func test_the_end_of_a_bridge_is_dragged_along_its_floor():
	var floors = [-2.5, 2.5].map(
		func(x):
			return place(MoriFloor.new(), {radius = 1.2, position = Vector3.RIGHT * x}, generator)
	)
	var bridge = place(MoriBridge.new(), {from_floor = floors[0], to_floor = floors[1]}, generator)
	# Narrow enough that neither side overhangs where it is dragged to, which would move it back.
	bridge.width = 0.8
	await settle()
	var before = generator.get_bridge_points(bridge)[0]
	var goal = floors[0].position + at_angle(0.04, 1.2)
	await drag_handle(bridge, before, goal)
	check_near(generator.get_bridge_points(bridge)[0], goal + Vector3.UP * 0.09, 0.08)
	history().undo()
	await settle()
	check_near(generator.get_bridge_points(bridge)[0], before, 1e-4)


func test_crowns_can_be_hidden_from_the_preview():
	await press("Starter Village")
	check(generator.find_child("Leaves", true, false) != null)
	generator.preview_crowns = false
	await settle()
	check_eq(generator.find_children("Crowns*", "", false, false), [])
	var baked = generator.bake(true)
	check(baked.find_child("Leaves") != null, "a bake has lost its crowns")
	baked.free()


func test_long_work_shows_a_progress_bar():
	await select([generator])
	var bar = toolbar().find_children("*", "ProgressBar", false, false)[0]
	check(not bar.visible)
	for index in 12:
		var foot = place(MoriJoint.new(), {position = Vector3.RIGHT * 20 * index}, generator)
		place(
			MoriCrown.new(),
			{attractors = 40_000},
			place(MoriJoint.new(), {position = Vector3.UP * 3}, foot)
		)
	var shown = []
	await frames(2)
	while generator.is_busy():
		shown.append_array([bar.value] if bar.visible else [])
		await frames(0)
	await frames(2)
	check(shown and shown.min() < 100 and not bar.visible, "it showed %s" % [shown])
