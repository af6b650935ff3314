@tool
extends EditorCase
## Bakes two rooms as the manual says, for `lightmaps/play`. A red lamp lights the first. The second
## has a green one, and a slab that would shade the first room's floor if the bakes met.

const BAKED = "res://scratch/lightmaps.tscn"


func add_room(axis, turn, lamp_color, lamp_height):
	var room = place(AngleGroup.new(), {turn = turn, name = "Room%d" % turn}, axis)
	var ground = PlaneMesh.new()
	ground.size = Vector2(10, 10)
	ground.add_uv2 = true
	ground.material = StandardMaterial3D.new()
	place(MeshInstance3D.new(), {mesh = ground}, room)
	var lamp = {
		light_color = lamp_color,
		light_bake_mode = Light3D.BAKE_STATIC,
		omni_range = 30,
		omni_attenuation = 0,
		position = Vector3.UP * lamp_height
	}
	place(OmniLight3D.new(), lamp, room)
	var quickly = {quality = LightmapGI.BAKE_QUALITY_LOW, bounces = 1, use_denoiser = false}
	var lightmap = place(LightmapGI.new(), quickly.merged({name = "Lightmap"}), room)
	lightmap.texel_scale = 0.3
	lightmap.environment_mode = LightmapGI.ENVIRONMENT_MODE_DISABLED
	lightmap.generate_probes_subdiv = LightmapGI.GENERATE_PROBES_SUBDIV_4
	return room


func add_slab(room, size, height):
	var slab = BoxMesh.new()
	slab.size = size
	slab.add_uv2 = true
	slab.material = StandardMaterial3D.new()
	place(MeshInstance3D.new(), {mesh = slab, position = Vector3.UP * height}, room)


## The editor imports only from folders that it has seen.
func scan():
	var files = EditorInterface.get_resource_filesystem()
	files.scan()
	while files.is_scanning():
		await frames(1)


func bake(lightmap, file):
	EditorInterface.edit_node(lightmap)
	await frames(2)
	for button in EditorInterface.get_base_control().find_children("*", "Button", true, false):
		if button.text == "Bake Lightmaps":
			button.get_child(0).file_selected.emit(file)
	check(lightmap.light_data != null, "%s was baked" % file)


func test_each_room_is_baked_by_itself():
	await scan()
	var axis = place(AngleAxis.new(), {name = "Axis"})
	var rooms = [add_room(axis, 0, Color.RED, 6), add_room(axis, 1, Color.GREEN, 3)]
	# Probes go only as high as the room's meshes do.
	add_slab(rooms[0], Vector3(10, 0.1, 10), 7)
	add_slab(rooms[1], Vector3(10, 0.1, 10), 4)
	for room in rooms:
		# The other room is absent meanwhile, or cut.
		await bake(room.get_node("Lightmap"), "res://scratch/%s.lmbake" % room.name)
		check_eq(room.get_node("Lightmap").light_data.get_user_count(), 2)
	EditorInterface.save_scene_as(BAKED, false)
