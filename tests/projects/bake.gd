extends SceneTree
## Bakes a small village both ways, into the folder that follows `--`.


func _initialize():
	var generator = MoriGenerator.new()
	var floors = [generator.add_floor(null), generator.add_floor(null)]
	generator.connect_floors(floors[0], floors[1], MoriBridge.KIND_BRIDGE)
	generator.add_tree(floors[0])
	generator.weather = MoriWeather.new()
	generator.trim_material = MoriMaterial.new()
	generator.trim_material.weather = generator.weather
	var folder = OS.get_cmdline_user_args()[0]
	var outcomes = [
		generator.bake_to_file(folder.path_join("village.tscn")),
		generator.bake_to_file(folder.path_join("standard.scn"), true)
	]
	generator.free()
	if outcomes == [OK, OK]:
		print("done")
	quit()
