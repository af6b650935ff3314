extends TestCase
## A file that cannot be written whole leaves the old one.

var folder = ProjectSettings.globalize_path("user://saves_%d" % OS.get_process_id())


func before_each():
	DirAccess.make_dir_recursive_absolute(folder)


func after_each():
	PhotoFolder.remove(folder)


## A limit on the size of files, in blocks of 512 bytes, fails writes as a full disk does.
func save_all(blocks):
	var project = ProjectSettings.globalize_path("res://")
	var script = "trap '' XFSZ; ulimit -f %s; "
	script += "exec timeout 60 '%s' --headless --path '%s' -s %s -- '%s'"
	var program = OS.get_executable_path()
	var output = []
	script %= [blocks, program, project, "projects/save_all.gd", folder]
	OS.execute("sh", ["-c", script], output, true)
	return output[0]


func contents():
	var names = Array(DirAccess.get_files_at(folder))
	return names.map(func(name): return [name, FileAccess.get_md5(folder.path_join(name))])


func test_a_full_disk_is_reported_and_loses_nothing():
	if not check(OS.has_feature("pc")) or OS.has_feature("windows"):
		return
	check("written: 4" in save_all("unlimited"))
	var before = contents()
	check_eq(before.size(), 4)
	for blocks in [0, 1]:
		var output = save_all(blocks)
		check("written: 0" in output and output.count("cannot be written") >= 4, output)
		check_eq(contents(), before)
	# Only the last few bytes of a bake are lost.
	var size = FileAccess.get_size(folder + "/bake.scn")
	check("written: 2" in save_all((size >> 9) - 1))
	check_eq(contents(), before)
