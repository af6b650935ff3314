extends TestCase

const Mischief = preload("res://runner/mischief.gd")


func test_every_property_survives_extreme_values():
	allow_refusals()
	add(Camera3D.new())
	for name in Mischief.classes():
		var village = add(MoriGenerator.new(), {auto_update = false})
		var object = ClassDB.instantiate(name)
		if object is Node:
			var is_float = object is CloudFloat
			add(
				object,
				{},
				add_box(RigidBody3D.new(), Vector3.ONE, {}, village) if is_float else village
			)
		for property in ClassDB.class_get_property_list(name, true):
			var before = object.get(property.name)
			for value in Mischief.extremes_of(property):
				object.set(property.name, value)
				await frames(0)
				if name.begins_with("Mori"):
					village.generate()
				check(
					"nan" not in str(object.get(property.name)) or property.name == "polygon",
					property.name
				)
			if Mischief.extremes_of(property):
				object.set(property.name, before)
		village.free()


func test_nodes_survive_being_added_freed_duplicated_and_reparented():
	allow_refusals()
	add(Camera3D.new())
	var mischief = Mischief.new(720)
	var counts = []
	for batch in 2:
		for step in 400:
			mischief.act(self)
			await frames(0)
		mischief.tidy()
		await frames(3)
		counts.append(Performance.get_monitor(Performance.OBJECT_COUNT))
	check_near(counts[1], counts[0], 4, "objects")
