extends "village_case.gd"
## Houses, and the props that stand about them.


func add_house(at, properties = {}):
	properties.position = at
	return add(MoriHouse.new(), properties, generator)


## Which of a default house's walls at the origin can be seen through at the waist.
func open_sides():
	generator.generate()
	await seconds(0.05)
	var sides = [Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]
	return sides.filter(func(side): return not cast_ray(Vector3.UP, Vector3.UP + side * 2.2))


func test_the_door_follows_the_bridge_unless_it_is_put_elsewhere():
	var other = add_floor(Vector3.ZERO)
	add_bridge(add_floor(Vector3.ZERO, {radius = 6}), other)
	var house = add_house(Vector3.ZERO, {size = Vector2(2.9, 2.9)})
	for side in [Vector3.LEFT, Vector3.BACK, Vector3.RIGHT]:
		other.position = side * 16
		check_eq(await open_sides(), [side])
	house.use_door = true
	house.door = Vector2(0, -3)
	check_eq(await open_sides(), [Vector3.FORWARD])


func test_a_house_that_fills_its_floor_is_walked_through():
	var deck = add_floor(Vector3.ZERO, {shape = MoriFloor.SHAPE_RECTANGLE, size = Vector2(5, 4)})
	add_house(Vector3.ZERO, {size = Vector2(4.6, 3.6)})
	for x in [-12, 12]:
		add_bridge(deck, add_floor(Vector3.RIGHT * x))
	generator.generate()
	await seconds(0.05)
	check_eq(await follow({through = [Vector3.LEFT * 10, Vector3.RIGHT * 10]}), [])


func test_a_sign_board_names_the_house_and_the_map_shows_it():
	add_floor(Vector3.ZERO, {radius = 8})
	var house = add_house(Vector3.RIGHT * 3, {shape = MoriHouse.SHAPE_CIRCLE, title = "Bakery"})
	var camera = add(Camera3D.new(), {position = Vector3(3, 1.6, 0), current = true})
	var board = add(MoriSignBoard.new())
	var map = add(MoriMap.new(), {}, generator)
	generator.generate()
	var labels = board.find_children("*", "Label3D", true, false)
	var names = func(): return labels.any(func(label): return label.text == "Bakery")
	await frames(3)
	labels.append_array(board.find_children("*", "Label3D", true, false))
	check(names.call() and house.get_building().drawing != null, "it is not named and drawn")
	camera.position += Vector3(2, 0, 2)
	await frames(3)
	check(not names.call(), "it is named from under its eaves")
	var roof = generator.find_child("Roof", true, false).mesh
	var shown = map.find_children("*", "MeshInstance3D", true, false)
	check(shown.any(func(instance): return instance.mesh == roof), "the map has no roof")


func test_no_snow_falls_inside():
	add_floor(Vector3.ZERO)
	add_house(Vector3.ZERO)
	generator.weather = MoriWeather.new()
	generator.weather.snow = 1
	generator.generate()
	var snow_on = func(part):
		var material = generator.find_child(part, true, false).mesh.surface_get_material(0)
		return material.get_shader_parameter("snow")
	check_eq(["Roof", "Interior"].map(snow_on), [1.0, 0.0])


func test_add_house_finds_room_beside_a_trunk_or_else_goes_round_it():
	for radius in [9.0, 4.5]:
		var deck = add_floor(Vector3.RIGHT * radius * 10, {radius = radius})
		add_trunk(deck.position, 1)
		check_eq(generator.add_house(deck).position.length() > 3, radius > 5)
	check(generator.generate())


func scattered(kind):
	generator.generate()
	var chunks = generator.find_children("Houses_*", "", false, false)
	var props = chunks.reduce(func(all, chunk): return all + chunk.get_children(), [])
	return props.filter(func(prop): return prop is Marker3D and prop.name.begins_with(kind))


func test_a_users_scenes_stand_for_props_which_follow_the_seed_and_keep_clear():
	var deck = add_floor(Vector3.ZERO, {radius = 14})
	add_bridge(deck, add_floor(Vector3.RIGHT * 24))
	var scene = PackedScene.new()
	scene.pack(add(Marker3D.new()))
	for kind in ["barrel", "bench", "pot", "banner"]:
		generator.set(kind + "_scene", scene)
	check_eq(scattered(""), [])
	generator.prop_density = 1
	for kind in ["Barrel", "Bench", "Pot", "Banner"]:
		check(not scattered(kind).is_empty(), "there is no " + kind)
	var places = func():
		var all = scattered("").map(func(prop): return prop.position)
		all.sort()
		return all
	var before = places.call()
	check(
		before.all(func(at): return at.distance_to(Vector3.RIGHT * 14) > 1.6), "one is in the gate"
	)
	var thing = add(MeshInstance3D.new(), {position = before[0]}, generator)
	check(places.call().all(func(at): return at.distance_to(before[0]) > 1.2))
	thing.free()
	check_eq(places.call(), before)
	generator.seed = 1
	check(places.call() != before)
	deck.props = false
	check(places.call().all(func(at): return at.length() > 15), "a floor without props has some")


func test_props_keep_clear_of_the_solid_parts_of_a_furnished_model():
	add_floor(Vector3.ZERO, {radius = 14})
	var scene = PackedScene.new()
	scene.pack(add(Marker3D.new()))
	generator.barrel_scene = scene
	generator.prop_density = 1
	var place = scattered("Barrel")[0].position
	var room = add(MeshInstance3D.new(), {}, generator)
	add_box(StaticBody3D.new(), Vector3.ONE, {position = place}, room)
	var barrels = scattered("Barrel")
	check(not barrels.is_empty())
	check(barrels.all(func(barrel): return barrel.position.distance_to(place) > 1.2))
