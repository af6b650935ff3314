extends "../benchmark.gd"
## What a frame and a tick cost with 1,000 idle nodes of each class, against as many Node3Ds.

const Mischief = preload("res://runner/mischief.gd")
const COUNT = 1000
## These follow something that changes without notice: a hand, the viewer, the waves, or cargo.
const WATCHERS = [
	"AngleAxis",
	"AngleCollider",
	"CloudFloat",
	"CloudSea",
	"CloudWalker",
	"ConveyorBody",
	"ShikakeHolder",
	"ShikakePlayer",
	"ThrowHand",
	"ThrowHandModel",
]
const SETTINGS = {
	"ConveyorSpawner": {running = false},
	"MoriForest": {count = 0},
	"ThrowEstimator": {auto_sample = false},
}


func run():
	var camera = Camera3D.new()
	camera.position.x = 100
	root.add_child(camera)
	var classes = Mischief.classes().filter(func(it): return ClassDB.is_parent_class(it, "Node"))
	for type in classes.filter(func(it): return it not in WATCHERS):
		# A forest takes a second to grow.
		var count = 20 if type == "MoriForest" else COUNT
		var baseline = await cost("Node3D", count, type)
		compare("%d %s, in µs" % [count, type], await cost(type, count), baseline, 2.0)
	say("1000 plain Area3D with a box each: %d µs" % await cost("Area3D", COUNT))
	for type in WATCHERS:
		var extra = await cost(type, 10) - await cost("Node3D", 10)
		say("%s is never idle: %.1f µs each" % [type, extra / 10])
	camera.free()
	print("judged")


## `like` is the class whose surroundings they have.
func cost(type, count, like = type):
	var home = home_for(like)
	root.add_child(home)
	for index in count:
		var node = ClassDB.instantiate(type)
		for property in SETTINGS.get(type, {}):
			node.set(property, SETTINGS[type][property])
		if node is Node3D:
			node.position.z = index * 3.0
		if type == "Area3D":
			node.shape_owner_add_shape(node.create_shape_owner(node), BoxShape3D.new())
		home.add_child(node)
	await create_timer(4.0).timeout
	var times = []
	for frame in 600:
		var started = Time.get_ticks_usec()
		await process_frame
		times.append(Time.get_ticks_usec() - started)
	home.free()
	return median(times)


func home_for(type):
	var homes = {
		"CloudFloat": RigidBody3D,
		"CloudWalker": CharacterBody3D,
		"ConveyorGate": ConveyorBody,
		"ConveyorSensor": ConveyorBody
	}
	var home = homes.get(type, Node3D).new()
	if type == "AngleCullMaterial":
		home.add_child(AngleTracker.new())
	return home
