class_name HoopGame
extends Node3D
## Red against blue, for a minute from the first hit. The host keeps the score.

const ROUND: float = 60.0

## Its clock, which all players share, swings the hoops.
@export var sea: CloudSea

var scores: Array[int] = [0, 0]
var best: int = 0
var seconds_left: float = 0.0

@onready var _hoops: Array[Node] = $Hoops.get_children()
@onready var _labels: Array[Label3D] = [$Board/Red, $Board/Blue]
@onready var _clock: Label3D = $Board/Clock


func _ready() -> void:
	for ball: Ball in $Balls.get_children():
		ball.flew.connect(_on_ball_flew.bind(ball.team))
	multiplayer.peer_connected.connect(_on_peer_connected)


func _process(delta: float) -> void:
	for hoop: Hoop in _hoops:
		hoop.swing_to(sea.time)
	if seconds_left > 0.0 and seconds_left <= delta:
		($Fanfare as AudioStreamPlayer3D).play()
	seconds_left = maxf(seconds_left - delta, 0.0)
	_clock.text = "%d s" % ceili(seconds_left) if seconds_left > 0.0 else "Best: %d" % best


func _on_ball_flew(from: Vector3, to: Vector3, team: int) -> void:
	for hoop: Hoop in _hoops:
		if hoop.is_passed(from, to) and Hosting.can_ask(self):
			_claim.rpc_id(Hosting.HOST, team, hoop.get_index())


func _on_peer_connected(peer: int) -> void:
	if multiplayer.is_server():
		_show_score.rpc_id(peer, scores, best, seconds_left)


@rpc("any_peer", "call_local", "reliable")
func _claim(team: int, hoop_index: int) -> void:
	if not multiplayer.is_server() or team not in [0, 1] or hoop_index not in range(_hoops.size()):
		return
	if seconds_left == 0.0:
		scores = [0, 0]
		seconds_left = ROUND
	scores[team] += (_hoops[hoop_index] as Hoop).points
	_show_score.rpc(scores, maxi(best, scores[team]), seconds_left)
	_celebrate.rpc(hoop_index)


@rpc("call_local", "reliable")
func _show_score(new_scores: Array[int], new_best: int, new_seconds_left: float) -> void:
	scores = new_scores
	best = new_best
	seconds_left = new_seconds_left
	for team: int in _labels.size():
		_labels[team].text = str(scores[team])


@rpc("call_local", "reliable")
func _celebrate(hoop_index: int) -> void:
	(_hoops[hoop_index] as Hoop).celebrate()
