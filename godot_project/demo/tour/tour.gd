extends Node
## With `-- --tour=FOLDER` on the command line, visits every part of the world and saves pictures.
## `--only=A,B` leaves out the other pictures. `--time=N` times the drawing of N frames at each.

const EYE: Vector3 = Vector3.UP * 1.6
## The camera's net angle at each stop in the hut, and the angle of what it looks at.
const IN_ROOMS: Dictionary[String, Vector2] = {
	"library": Vector2(0.15, 0.42),
	"library_hearth": Vector2(0.65, 0.38),
	"turn_space": Vector2(1.0, 0.5),
	"reef": Vector2(1.2, 0.47),
	"reef_back": Vector2(1.65, 0.38),
	"reef_and_moon": Vector2(2.0, 0.5),
	"moon": Vector2(2.18, 0.45),
	"moon_back": Vector2(2.65, 0.38),
}
## In each house's own space: the X and Z of where the camera stands, and of what it looks at.
const IN_HOUSES: Dictionary[String, Vector4] = {
	"cottage": Vector4(1.4, 0.8, -1.5, -0.6),
	"roundhouse": Vector4(-2.2, 0.6, 1.0, 2.7),
	"tea_house": Vector4(-1.3, 1.2, 1.5, -0.5),
	"boathouse": Vector4(-0.9, -1.1, 1.4, 0.6),
}

var _photographer: Photographer

@onready var _world: Node = get_parent()


func _ready() -> void:
	if _option("--tour="):
		_play.call_deferred()


static func _option(prefix: String) -> String:
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with(prefix):
			return argument.trim_prefix(prefix)
	return ""


func _play() -> void:
	_photographer = Photographer.new(_option("--tour="), _option("--only=").split(",", false))
	_photographer.timed_frames = _option("--time=").to_int()
	add_child(_photographer)
	(_world.get_node("Visitor/Help") as Label).hide()
	await _wait(20.0)
	await _see_village()
	await _see_houses()
	await _see_games()
	await _see_rooms()
	await _see_menu()
	Quitting.quit(get_tree())


func _see_village() -> void:
	await _photographer.shoot("mori", Vector3(17.0, 2.5, 38.0), Vector3(-1.0, 2.8, -3.0))
	await _stand("first_view", Vector3(1.5, 0.0, 10.0), Vector3(1.2, 2.2, 0.0))
	await _stand("market", Vector3(-0.6, 0.0, 2.6), Vector3(-4.0, 1.3, 3.4))
	await _stand("mori_deck", Vector3(-12.5, -0.5, 1.1), Vector3(8.0, 3.2, -1.0))
	await _stand("mori_house", Vector3(-14.4, 2.2, -14.4), Vector3(-20.0, 3.8, -16.2))
	await _stand("furnishings", Vector3(-4.0, 1.0, -20.8), Vector3(-8.0, 2.4, -18.4))
	await _stand("railway", Vector3(-24.0, -0.4, 10.6), Vector3(-10.0, 2.2, 15.0))
	await _stand("pavilion", Vector3(11.0, 0.0, 0.2), Vector3(23.0, 3.8, 0.0))


func _see_houses() -> void:
	for house: MoriHouse in _world.find_children("*", "MoriHouse", true, false):
		var title: String = house.name.to_snake_case()
		if title in IN_HOUSES:
			var stop: Vector4 = IN_HOUSES[title]
			var feet: Vector3 = house.to_global(Vector3(stop.x, 0.0, stop.y))
			await _stand(title, feet, house.to_global(Vector3(stop.z, 1.0, stop.w)))


func _see_games() -> void:
	await _stand("conveyor", Vector3(-17.2, -0.4, 4.2), Vector3(-23.5, 0.5, 1.6))
	await _stand("harbour", Vector3(-0.4, -4.4, 24.6), Vector3(5.5, -2.9, 27.0))
	await _throw()
	await _sail()


func _throw() -> void:
	var game: HoopGame = _world.get_node("HoopGame")
	var ball: Ball = game.get_node("Balls/Red1")
	var way: Vector3 = (game.get_node("Hoops/Near") as Hoop).get_middle() - ball.global_position
	var seconds: float = 0.8
	ball.linear_velocity = way / seconds - ball.get_gravity() * seconds / 2.0
	await _wait(seconds + 0.2)
	await _stand(
		"throwing", game.to_global(Vector3(0.3, 0.0, 2.6)), game.to_global(Vector3(-0.5, 2.3, -5.0))
	)


## A hand with no controller takes the wheel.
func _sail() -> void:
	var boat: Boat = _world.get_node("Clouds/Boat")
	var wheel: Node3D = boat.get_node("Helm/Handle")
	var hand: ThrowHand = ThrowHand.new()
	wheel.add_child(hand)
	hand.grab(wheel)
	await _wait(4.0)
	hand.position.x = 0.05
	await _wait(3.0)
	await _stand(
		"helm", boat.to_global(Vector3(0.0, 0.0, 1.6)), boat.to_global(Vector3(0.0, 1.2, -5.0))
	)
	await _photographer.shoot(
		"cloud_sea",
		boat.to_global(Vector3(-4.0, 4.0, -9.0)),
		boat.to_global(Vector3(1.5, 2.0, 3.0))
	)
	hand.queue_free()


## Three laps, which lead through the three rooms.
func _see_rooms() -> void:
	var hut: Hut = _world.get_node("Hut")
	_photographer.fov = 75.0
	var turns: float = 0.025
	_photographer.global_position = _round(hut, turns, 2.9) + EYE
	await get_tree().process_frame
	hut.viewer_turns = turns
	for title: String in IN_ROOMS:
		var stop: Vector2 = IN_ROOMS[title]
		# A jump would count as the shorter way round, so the camera goes in steps.
		while turns < stop.x:
			turns = minf(turns + 0.05, stop.x)
			_photographer.global_position = _round(hut, turns, 2.9) + EYE
			await get_tree().process_frame
		await _stand(title, _round(hut, turns, 2.9), _round(hut, stop.y, 3.5) + Vector3.UP * 1.3)


func _round(axis: AngleAxis, turns: float, radius: float) -> Vector3:
	return axis.to_global(Vector3.RIGHT.rotated(Vector3.UP, TAU * turns) * radius)


func _see_menu() -> void:
	var climate: Climate = _world.get_node("Climate")
	var menu: Menu = _world.get_node("Visitor/Menu")
	var start: Vector3 = Vector3(1.5, 0.0, 10.0)
	var weathers: Dictionary[String, Array] = {
		"autumn_morning": [0, Climate.Weather.AUTUMN],
		"snowy_noon": [1, Climate.Weather.SNOW],
		"night": [3, Climate.Weather.CALM],
	}
	for title: String in weathers:
		var hour: int = weathers[title][0]
		var weather: Climate.Weather = weathers[title][1]
		climate.choose_hour(hour)
		climate.choose_weather(weather)
		await _stand(title, start, Vector3(1.2, 3.2, 0.0))
	menu.set_open(true, true)
	(menu.get_node("Beam") as Node3D).hide()
	await _stand("menu", start, Vector3(1.3, 0.8, 0.0))


func _stand(title: String, feet: Vector3, sight: Vector3) -> void:
	await _photographer.shoot(title, feet + EYE, sight)


func _wait(seconds: float) -> void:
	await get_tree().create_timer(seconds).timeout
