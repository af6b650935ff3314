extends SceneTree
## Opens what bake.gd made in a project that has no extension, and takes it through glTF.


func _initialize():
	var village = load("res://village.tscn").instantiate()
	var standard = load("res://standard.scn").instantiate()
	var document = GLTFDocument.new()
	var written = GLTFState.new()
	document.append_from_scene(standard, written)
	var read = GLTFState.new()
	document.append_from_buffer(document.generate_buffer(written), "", read)
	var meshes = village.find_children("*", "MeshInstance3D")
	# Each collision shape is written as a mesh too.
	var bodies = village.find_children("*", "StaticBody3D")
	var facts = [
		not ClassDB.class_exists("MoriGenerator"),
		meshes.size() >= 7 and read.meshes.size() == meshes.size() + bodies.size(),
		meshes.all(func(found): return found.mesh.surface_get_material(0).shader.code != ""),
		bodies.size() > 0,
		read.get_images().size() >= 7
	]
	village.free()
	standard.free()
	print("done" if false not in facts else str(facts))
	quit()
