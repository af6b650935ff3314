@tool
class_name EditorCase
extends TestCase
## A test in the editor: `scene` is the root of a new scene that is open in it.

const PATH = "res://scratch/edited.tscn"

var scene


func before_each():
	DirAccess.make_dir_recursive_absolute(PATH.get_base_dir())
	var root = Node3D.new()
	root.name = "Edited"
	var packed = PackedScene.new()
	packed.pack(root)
	root.free()
	ResourceSaver.save(packed, PATH)
	await _open()


func after_each():
	EditorInterface.close_scene()
	await frames()
	DirAccess.remove_absolute(PATH)


## Adds a node as the scene dock does: in a step of the undo history.
func create(node, parent = scene):
	var history = EditorInterface.get_editor_undo_redo()
	history.create_action("Create Node", UndoRedo.MERGE_DISABLE, scene)
	history.add_do_method(parent, "add_child", node, true)
	history.add_do_method(node, "set_owner", scene)
	history.add_do_reference(node)
	history.add_undo_method(parent, "remove_child", node)
	history.commit_action()
	return node


## Adds a node that is saved with the scene.
func place(node, properties = {}, parent = scene):
	add(node, properties, parent).owner = scene
	return node


## Returns the text of the saved file.
func save_and_reopen():
	EditorInterface.save_scene_as(PATH, false)
	EditorInterface.close_scene()
	await frames()
	await _open()
	return FileAccess.get_file_as_string(PATH)


func press_inspector_button(node, text):
	EditorInterface.inspect_object(node)
	await frames(3)
	var buttons = EditorInterface.get_inspector().find_children("*", "Button", true, false)
	buttons = buttons.filter(func(button): return button.text == text)
	if check_eq(buttons.size(), 1, "buttons named " + text):
		buttons[0].pressed.emit()


## What the scene dock shows on the node's warning sign.
func warning_of(node):
	node.update_configuration_warnings()
	await seconds(1.0)
	var dock = (
		EditorInterface.get_base_control().find_children("*", "SceneTreeDock", true, false)[0]
	)
	var item = dock.find_children("*", "Tree", true, false)[0].get_root()
	while item and item.get_text(0) != node.name:
		item = item.get_next_in_tree()
	var theme = EditorInterface.get_editor_theme()
	var signs = ["NodeWarning", "NodeWarnings2"].map(theme.get_icon.bind("EditorIcons"))
	for button in item.get_button_count(0):
		if item.get_button(0, button) in signs:
			return item.get_button_tooltip_text(0, button).replace("\n", " ")
	return ""


func _open():
	EditorInterface.open_scene_from_path(PATH)
	await frames(2)
	scene = EditorInterface.get_edited_scene_root()
