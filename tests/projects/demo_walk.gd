extends RefCounted
## Takes the demo's player to every part of the world, and does there what is done there.

var _world: Node3D
var _player: ShikakePlayer
var _steps: int


## Each stretch of the way takes `steps` frames.
func _init(world: Node3D, steps: int) -> void:
	_world = world
	_player = world.get_node("Visitor")
	_steps = steps


func play() -> void:
	_player.process_mode = Node.PROCESS_MODE_DISABLED
	_world.get_node("Rescue").process_mode = Node.PROCESS_MODE_DISABLED
	for kind: String in ["MoriBuilding", "MoriSignBoard", "MoriGallery", "MoriMap", "MoriLift"]:
		for node: Node3D in _world.find_children("*", kind, true, false):
			await _go(node.global_position + Vector3(0.0, -1.0, 0.8), node.global_position)
	for game: String in ["Sorting/AppleLever", "Clouds/Boat/Helm"]:
		var place: Vector3 = (_world.get_node(game) as Node3D).global_position
		await _go(place + Vector3(1.0, -1.0, 0.0), place)
	await _circle(_world.get_node("Hut") as AngleAxis)
	var sea: CloudSea = _world.get_node("Clouds/CloudSea")
	var dive: Vector3 = Vector3(14.0, 0.0, 22.0)
	dive.y = sea.get_height(dive)
	var ball: RigidBody3D = _world.get_node("HoopGame/Balls/Red1")
	ball.global_position = dive + Vector3.FORWARD * 3.0
	for depth: float in [-1.0, 3.0, 30.0]:
		await _go(dive + Vector3.DOWN * depth, ball.global_position)
	await _hover()


func _go(to: Vector3, sight: Vector3) -> void:
	print("going to ", to)
	var from: Vector3 = _player.global_position
	for step: int in _steps:
		await _stand(from.lerp(to, (step + 1.0) / _steps), sight)


func _stand(at: Vector3, sight: Vector3) -> void:
	_player.global_position = at
	if not _player.get_head().global_position.is_equal_approx(sight):
		_player.get_head().look_at(sight + Vector3.RIGHT * 0.01)
	await _world.get_tree().process_frame


func _circle(axis: AngleAxis) -> void:
	var sight: Vector3 = axis.to_global(Vector3.UP * 1.25)
	await _go(axis.to_global(Vector3.RIGHT * 3.3), sight)
	for step: int in _steps * 12:
		var outward: Vector3 = Vector3.RIGHT.rotated(Vector3.UP, TAU * step / (_steps * 4.0))
		await _stand(axis.to_global(outward * 3.3), sight)


## A hand lights up a ball, and calls the railway's.
func _hover() -> void:
	var hand: ThrowHand = ThrowHand.new()
	_world.add_child(hand)
	var railway: MoriRailway = _world.find_children("*", "MoriRailway")[0]
	railway.call_ball(0)
	var stand: Node3D = _world.get_node("HoopGame/Balls/Blue1")
	for place: Vector3 in [stand.global_position, railway.to_global(railway.sample(0.0).origin)]:
		hand.global_position = place
		await _go(place + Vector3(0.0, -1.4, 1.0), place)
	hand.queue_free()
