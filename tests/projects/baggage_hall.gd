extends SceneTree
## Runs the baggage hall example for ten simulated minutes.

const HALL: String = "res://examples/baggage_hall/baggage_hall.tscn"
const TICKS: int = 36000
## A bag that is on its way for longer than this has been in a jam.
const LONGEST_TRIP: int = 90 * 60
## The lowest belt is higher than this.
const FALLEN: float = 0.45

var _starts: Dictionary[RigidBody3D, int] = {}
var _arrived: int = 0
var _faults: Array[String] = []


func _initialize() -> void:
	var hall: Node = (load(HALL) as PackedScene).instantiate()
	hall.get_node("Visitor").free()
	root.add_child(hall)
	for desk: ConveyorSpawner in hall.find_children("*", "ConveyorSpawner"):
		desk.spawned.connect(_check_in)
	for flight: String in ["Blue", "Red"]:
		var exit: ConveyorSink = hall.get_node(flight + "Carousel/Exit")
		exit.consumed.connect(_claim.bind(flight.to_lower()))
	for tick: int in TICKS:
		await physics_frame
		if tick % 30 == 0:
			_inspect()
	print("%d bags arrived" % _arrived)
	print("done" if _arrived >= 500 and _faults.is_empty() else str(_faults.slice(0, 8)))
	quit()


func _check_in(bag: RigidBody3D) -> void:
	_starts[bag] = Engine.get_physics_frames()


func _claim(bag: RigidBody3D, flight: String) -> void:
	_arrived += 1
	_starts.erase(bag)
	if not bag.is_in_group(flight):
		_faults.append("a bag went astray to " + flight)


func _inspect() -> void:
	for bag: RigidBody3D in _starts.keys():
		if bag.position.y < FALLEN or Engine.get_physics_frames() - _starts[bag] > LONGEST_TRIP:
			_faults.append("%s is lost at %s" % [bag.scene_file_path.get_file(), bag.position])
			_starts.erase(bag)
