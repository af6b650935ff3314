extends TestCase


func test_a_list_of_resources_takes_an_untyped_array_and_stays_typed():
	for list in [[ConveyorSpawner, "scenes", PackedScene], [MoriForest, "species", MoriSpecies]]:
		var node = list[0].new()
		var resource = list[2].new()
		node[list[1]] = [resource, null]
		check_eq(node[list[1]], [resource, null])
		check_eq(node[list[1]].get_typed_class_name(), resource.get_class())
		var listed = node.get_property_list().filter(func(it): return it.name == list[1])
		check(resource.get_class() in listed[0].hint_string, "the inspector knows its type")
		expect_message("cannot convert")
		node.set(list[1], [resource, 7])
		check_eq(node[list[1]], [resource, null])
		node.free()
