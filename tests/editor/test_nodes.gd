@tool
extends EditorCase

const FAMILIES = ["Angle", "Cloud", "Conveyor", "Mori", "Shikake", "Throw"]
const INTERNAL = [
	"AngleProbe",
	"ConveyorCurveImporter",
	"MoriGizmos",
	"MoriToolbar",
	"ShikakeEditorPlugin",
	"ShikakeExporter",
	"ShikakeFrameTimer",
	"ShikakeGizmos",
	"ShikakeSunList"
]


func classes():
	var listed = Array(ClassDB.get_class_list()).filter(
		func(name): return ClassDB.class_get_api_type(name) == ClassDB.API_EXTENSION
	)
	return listed.filter(func(name): return FAMILIES.any(name.begins_with) and name not in INTERNAL)


func meshes_below(node):
	return node.find_children("*", "MeshInstance3D", true, false).filter(
		func(found): return found.mesh != null
	)


func test_every_class_has_an_icon():
	var extension = ConfigFile.new()
	extension.load("res://addons/shikake/shikake.gdextension")
	check(classes().size() >= 15)
	for name in classes():
		var icon = "res://addons/shikake".path_join(extension.get_value("icons", name, "none"))
		check(ResourceLoader.exists(icon), name + " has no icon")


func test_every_node_survives_its_defaults_and_saves_nothing_generated():
	var nodes = classes().filter(func(name): return ClassDB.is_parent_class(name, "Node"))
	for name in nodes:
		place(ClassDB.instantiate(name), {}, place(Node3D.new(), {name = name}))
	await frames(20)
	var text = await save_and_reopen()
	check_eq(text.count("[node "), nodes.size() * 2 + 1)
	check_eq(text.count("[sub_resource"), 0)
	for name in ["ConveyorBody", "CloudSea"]:
		check(meshes_below(scene.get_node(name)).size() > 0, name + " shows nothing")


func test_warnings_say_what_to_do():
	check("below a MoriGenerator" in await warning_of(place(MoriFloor.new())))
	check(
		"cannot be scaled" in await warning_of(place(ConveyorBody.new(), {scale = Vector3.ONE * 2}))
	)
	check("AngleAxis" in await warning_of(place(AngleTracker.new())))
	check_eq(await warning_of(place(CloudSea.new())), "")
