extends RefCounted
## Takes a PlayerBody up a ladder with its legs drawn up, and stands it on the deck at the top.

enum Phase { IDLE, CLIMBING, RISING, STRETCHING }

## In metres per second.
const FASTEST_CLIMB: float = 6.0
const RISE: float = 2.5
## A floor that is no further than this below the player's feet is stepped onto, in metres.
const STEP_DOWN: float = 0.3
## XR Tools takes these seconds to let the legs down. It would push them through a thin deck.
const STRETCH: float = 0.45

var _body: CharacterBody3D
var _phase: Phase = Phase.IDLE
## How high the eyes were above the feet as the climb began.
var _stature: float = 0.0
## The metres that are left to rise, or the seconds to stretch.
var _left: float = 0.0


func _init(body: CharacterBody3D) -> void:
	_body = body


## Returns whether it has moved the body in this tick.
func step(is_on_ladder: bool, pull: Vector3, delta: float) -> bool:
	if is_on_ladder:
		if _phase == Phase.IDLE:
			_stature = _eye_height()
		_enter(Phase.CLIMBING, 0.0)
		if delta > 0.0:
			_body.call(&"move_player", (pull / delta).limit_length(FASTEST_CLIMB))
	elif _phase == Phase.CLIMBING:
		_let_go()
	elif _phase == Phase.RISING:
		_body.move_and_collide(Vector3.UP * minf(_left, RISE * delta))
		_left -= RISE * delta
		if _left <= 0.0:
			_enter(Phase.STRETCHING, STRETCH)
	elif _phase == Phase.STRETCHING:
		_left -= delta
		_phase = Phase.STRETCHING if _left > 0.0 else Phase.IDLE
	return _phase != Phase.IDLE


func stop() -> void:
	if _phase != Phase.IDLE:
		_enter(Phase.IDLE, 0.0)


func _let_go() -> void:
	var legs: float = _stature - _eye_height()
	var ground: KinematicCollision3D = _body.move_and_collide(
		Vector3.DOWN * (legs + STEP_DOWN), true
	)
	if ground:
		_enter(Phase.RISING, maxf(legs - ground.get_travel().length(), 0.0))
	else:
		stop()


func _enter(phase: Phase, left: float) -> void:
	_phase = phase
	_left = left
	var is_drawn_up: bool = phase in [Phase.CLIMBING, Phase.RISING]
	_body.call(&"override_player_height", self, 0.0 if is_drawn_up else -1.0)


func _eye_height() -> float:
	var camera: Node3D = _body.get(&"camera_node")
	return camera.global_position.y - _body.global_position.y
