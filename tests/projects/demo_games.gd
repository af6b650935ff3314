extends RefCounted
## How each of the demo's games is played. Each function returns whether that went as it should.

const DemoPlayer := preload("demo_player.gd")
## The radius of the path round the hut's pillar.
const LAP: float = 2.4

var player: DemoPlayer
var hut: Hut
var boat: Boat
var hoops: HoopGame
var _world: Node


func _init(world: Node) -> void:
	_world = world
	player = DemoPlayer.new(world)
	hut = world.get_node("Hut")
	boat = world.get_node("Clouds/Boat")
	hoops = world.get_node("HoopGame")


func enter_hut() -> bool:
	player.body.teleport(_in_hut(7.0, 0.0))
	await player.wait(0.3)
	return await player.walk_to(_in_hut(LAP, 0.01))


func leave_hut() -> bool:
	await _walk_round_to(roundf(hut.viewer_turns))
	return await player.walk_to(_in_hut(7.0, 0.0))


## Fetches the thing that a room lacks, and carries it there.
func bring_home(room: String) -> bool:
	var home: Home = hut.get_node(room + "/Home")
	await _walk_round_to(hut.get_turns(home.thing))
	if not await player.take(home.thing):
		return false
	await _walk_round_to((home.get_parent() as AngleGroup).turn + 0.5)
	player.look_at(home.global_position)
	await player.wait(0.6)
	await player.let_go()
	await player.wait(1.0)
	return home.is_filled


func pull(lever_name: String) -> bool:
	var lever: Lever = _world.get_node("Sorting/" + lever_name)
	var was_on: bool = lever.is_on()
	player.body.teleport(lever.global_position + Vector3(1.0, -0.85, 0.0))
	await player.wait(0.4)
	await player.take(lever.get_node("Handle") as Node3D)
	await player.let_go()
	return lever.is_on() != was_on


## Winds up in full, and aims a little above the nearest hoop.
func score(ball_name: String) -> bool:
	var ball: Ball = hoops.get_node("Balls/" + ball_name)
	var before: int = hoops.scores[ball.team]
	player.body.teleport(ball.global_position + Vector3(0.0, -0.95, 1.0))
	await player.wait(0.3)
	await player.take(ball)
	player.look_at((hoops.get_node("Hoops/Near") as Hoop).get_middle() - Vector3.UP * 0.2)
	player.press(MOUSE_BUTTON_RIGHT, true)
	await player.wait(1.2)
	player.press(MOUSE_BUTTON_RIGHT, false)
	await player.wait(0.1)
	await player.let_go()
	return await player.wait_for(func() -> bool: return hoops.scores[ball.team] != before, 10.0)


func board() -> bool:
	player.body.teleport(boat.to_global(Vector3(3.0, 0.6, -0.15)))
	await player.wait(0.3)
	for place: Vector3 in [Vector3(-0.5, 0.0, -0.15), Vector3(-0.5, 0.0, 1.5), Vector3(0, 0, 1.5)]:
		if not await player.walk_to(boat.to_global(place)):
			return false
	return true


func go_ashore() -> bool:
	for place: Vector3 in [
		Vector3(-0.5, 0.0, 1.5), Vector3(-0.5, 0.0, -0.15), Vector3(3, 0.5, -0.15)
	]:
		if not await player.walk_to(boat.to_global(place)):
			return false
	return true


func take_wheel() -> bool:
	return await player.take(boat.get_node("Helm/Handle") as Node3D)


## Looks to the side that the goal is on, until it is `near`.
func sail_to(goal: Vector3, near: float) -> bool:
	var steer: Callable = func() -> bool:
		var way: Vector3 = boat.to_local(goal).slide(Vector3.UP)
		var side: float = clampf(atan2(way.x, -way.z), -0.5, 0.5)
		player.look_at(boat.to_global(Vector3(side, 1.05, 0.72)))
		return way.length() < near
	return await player.wait_for(steer, 40.0)


func is_aboard() -> bool:
	return boat.to_local(player.body.global_position).length() < 2.2


func _in_hut(radius: float, turns: float) -> Vector3:
	return hut.to_global(
		Vector3.RIGHT.rotated(Vector3.UP, TAU * turns) * radius + Vector3.UP * 0.05
	)


## The rooms repeat, so it goes the shorter way.
func _walk_round_to(turns: float) -> void:
	var from: float = hut.viewer_turns
	var way: float = wrapf(turns - from, -1.5, 1.5)
	var steps: int = ceili(absf(way) * 12.0)
	for step: int in steps:
		await player.walk_to(_in_hut(LAP, from + way * (step + 1.0) / steps))
