extends SceneTree
## Writes every kind of file to the folder that it is given, and prints what each call returned.


func _initialize() -> void:
	var folder: String = OS.get_cmdline_user_args()[0]
	var generator: MoriGenerator = MoriGenerator.new()
	generator.add_floor(null)
	var estimator: ThrowEstimator = ThrowEstimator.new()
	for index: int in 40:
		estimator.add_sample(index / 90.0, Transform3D(Basis(), Vector3.ONE * index))
	var results: Array[Error] = [
		generator.save_layout(folder + "/layout.json"),
		estimator.save_swing(folder + "/swing.csv"),
		generator.bake_to_file(folder + "/bake.tscn"),
		generator.bake_to_file(folder + "/bake.scn"),
	]
	print("written: ", results.count(OK))
	generator.free()
	estimator.free()
	quit()
