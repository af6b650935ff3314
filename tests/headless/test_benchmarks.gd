extends TestCase


func test_every_benchmark_compiles():
	for folder in DirAccess.get_directories_at("res://bench"):
		check(load("res://bench/%s/main.gd" % folder).can_instantiate(), folder)
