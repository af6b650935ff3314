extends SceneTree
## After `--` come `record` or `compare`, and a folder. Run on two processors, it shows whether a
## layout, and a seed, give the same village on both.

## In metres. The processors round differently.
const TOLERANCE = 0.001

var step = OS.get_cmdline_user_args()[0]
var folder = OS.get_cmdline_user_args()[1]


func _initialize():
	await process_frame
	check_village("released", func(village): village.load_layout("res://released/layout-1.json"))
	for number in 3:
		var layout = folder.path_join("%d.json" % number)
		var grow = func(village):
			village.grow_village(Vector2(100, 100), number)
			village.species = MoriSpecies.named(["oak", "willow", "pine"][number])
			if step == "record":
				village.save_layout(layout)
		check_village("seed %d" % number, grow)
		check_village("layout %d" % number, func(village): village.load_layout(layout))
	print("done")
	quit()


func check_village(title, fill):
	var village = MoriGenerator.new()
	root.add_child(village)
	fill.call(village)
	village.generate()
	var surfaces = {}
	gather(village, "", surfaces)
	village.free()
	var path = folder.path_join(title)
	if surfaces.is_empty():
		push_error("%s has no mesh" % title)
	elif step == "record":
		FileAccess.open(path, FileAccess.WRITE).store_var(surfaces)
	else:
		compare(title, FileAccess.open(path, FileAccess.READ).get_var(), surfaces)


func gather(node, path, surfaces):
	if node is MeshInstance3D and node.mesh:
		for index in node.mesh.get_surface_count():
			var vertices = node.mesh.surface_get_arrays(index)[Mesh.ARRAY_VERTEX]
			surfaces["%s:%d" % [path, index]] = node.global_transform * vertices
	for child in node.get_children(true):
		var is_named = not child.name.begins_with("@")
		gather(child, "%s/%s" % [path, child.name if is_named else child.get_index(true)], surfaces)


func compare(title, recorded, own):
	var differing = recorded.merged(own).keys().filter(
		func(path): return not is_same_surface(recorded.get(path, []), own.get(path, []))
	)
	if differing:
		var counts = [title, differing.size(), recorded.size(), differing]
		push_error("%s differs in %d of %d surfaces: %s" % counts)


func is_same_surface(first, second):
	if first.size() != second.size():
		return false
	for index in first.size():
		if first[index].distance_to(second[index]) > TOLERANCE:
			return false
	return true
