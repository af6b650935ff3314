extends SceneTree
## The base of the scripts that play the demo. Each fact that is checked is printed, as progress.

const DemoGames := preload("demo_games.gd")
const DemoPlayer := preload("demo_player.gd")

var games: DemoGames
var player: DemoPlayer
var _has_failed: bool = false
## So that using the menu does not change the preferences of whoever runs the tests.
var _scratch: DirAccess = DirAccess.create_temp("shikake")


func _initialize() -> void:
	Preferences.path = _scratch.get_current_dir().path_join("preferences.cfg")
	await start()
	await play()
	print("failed" if _has_failed else "done")
	Quitting.quit(self)


func start() -> void:
	change_scene_to_file("res://demo/world.tscn")
	await scene_changed
	await create_timer(1.0).timeout
	games = DemoGames.new(current_scene)
	player = games.player


func play() -> void:
	await process_frame


func check(fact: String, is_so: bool) -> void:
	print("ok   " if is_so else "FAIL ", fact)
	_has_failed = _has_failed or not is_so


func node(path: String) -> Node:
	return current_scene.get_node(path)
