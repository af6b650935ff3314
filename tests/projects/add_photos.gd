extends SceneTree
## Fills the exported game's gallery.


func _initialize():
	load(get_script().resource_path.path_join("../../runner/photo_folder.gd")).fill("res://photos")
	for name in ["4 broken.jpg", "5 cut short.png", "._1 wide.JPG"]:
		DirAccess.remove_absolute("res://photos".path_join(name))
	print("done")
	quit()
