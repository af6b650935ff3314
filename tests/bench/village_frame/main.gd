extends "../benchmark.gd"
## The time to draw a grown village, against a plain lit plane that fills the view.


func run():
	root.size = Vector2i(960, 960)
	var sun = DirectionalLight3D.new()
	sun.shadow_enabled = true
	sun.rotation.x = -0.6
	var camera = Camera3D.new()
	var plane = plain_plane()
	var village = MoriGenerator.new()
	var nodes = [sun, camera, plane, village]
	nodes.map(root.add_child)
	village.grow_village(Vector2(100, 100), 1)
	village.generate()
	var deck = village.find_children("*", "MoriFloor", true, false)[0].global_position
	var views = {
		"at eye height": [deck + Vector3(0, 1.6, 4), deck + Vector3(3, 0.5, 0)],
		"from a crown": [deck + Vector3(0, 15, 60), deck],
	}
	for view in views:
		var costs = {village: [], plane: []}
		# They take turns, so that a busy moment falls on both alike.
		for turn in 8:
			village.visible = turn % 2 == 0
			plane.visible = not village.visible
			var sight = views[view] if village.visible else [Vector3(0, 8, 0), Vector3(0, 0, -8)]
			camera.look_at_from_position(sight[0], sight[1])
			costs[village if village.visible else plane] += await frame_times()
		var label = "a village %s in ms, against a plain plane" % view
		compare(label, median(costs[village]), median(costs[plane]), 2.5)
	nodes.map(func(node): node.free())
