extends Node3D
## Tags each bag for a flight, and counts those that arrive. The belts need no script.

## Each is a group. The sorter sends one of them down its branch.
const FLIGHTS: Dictionary[StringName, Color] = {
	&"blue": Color(0.15, 0.45, 1.0), &"red": Color(1.0, 0.2, 0.15)
}

var _random: RandomNumberGenerator = RandomNumberGenerator.new()


func _ready() -> void:
	_random.seed = 16
	for desk: ConveyorSpawner in find_children("*", "ConveyorSpawner"):
		desk.spawned.connect(_tag)
	for carousel: Node in [$BlueCarousel, $RedCarousel]:
		var counter: ConveyorSensor = carousel.get_node("Counter")
		var board: Label3D = carousel.get_node("Board")
		counter.cargo_entered.connect(
			func(_bag: Node3D) -> void: board.text = "%d bags" % counter.count
		)


func _tag(bag: Node3D) -> void:
	var flight: StringName = FLIGHTS.keys()[_random.randi() % FLIGHTS.size()]
	bag.add_to_group(flight)
	var paint: StandardMaterial3D = StandardMaterial3D.new()
	paint.albedo_color = FLIGHTS[flight]
	var strap: MeshInstance3D = bag.get_node("Strap")
	strap.material_override = paint
