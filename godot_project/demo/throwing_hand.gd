class_name ThrowingHand
extends Node3D
## Throws balls at the velocity that its ThrowEstimator gives.
## Under a controller, squeezing the grip makes a ball. Anywhere else, `swing` acts out a throw.

signal thrown(ball: RigidBody3D)

const BALL: PackedScene = preload("res://demo/ball.tscn")
const ARM_LENGTH: float = 0.6
const SWING_SECONDS: float = 0.22

var _ball: RigidBody3D

@onready var _estimator: ThrowEstimator = $ThrowEstimator
@onready var _controller: XRController3D = get_parent() as XRController3D


func _ready() -> void:
	_estimator.released.connect(_let_go)
	# The estimator has to have seen this frame's pose before the ball leaves.
	process_priority = 1


func _process(_delta: float) -> void:
	if _controller and not _ball and _controller.get_float("grip") > 0.95:
		_take_ball()
	if _ball:
		_ball.global_transform = _estimator.global_transform


func swing() -> void:
	if _ball:
		return
	_reach(0.0)
	_estimator.reset()
	_take_ball()
	var tween: Tween = create_tween()
	tween.tween_method(_reach, 0.0, 1.0, SWING_SECONDS).set_trans(Tween.TRANS_QUAD).set_ease(
		Tween.EASE_IN
	)
	await tween.finished
	await get_tree().process_frame
	_let_go.call_deferred()


## An overhand arc, which ends while it is still rising.
func _reach(progress: float) -> void:
	var angle: float = lerpf(2.0, 0.15, progress)
	_estimator.position = Vector3(0.0, cos(angle), sin(angle) - 1.0) * ARM_LENGTH


func _take_ball() -> void:
	_ball = BALL.instantiate()
	_ball.freeze = true
	_ball.top_level = true
	_ball.add_collision_exception_with(owner)
	add_child(_ball)
	_ball.global_transform = _estimator.global_transform


func _let_go() -> void:
	if _ball:
		_ball.reparent(owner.get_parent())
		_ball.freeze = false
		_ball.linear_velocity = _estimator.get_linear_velocity()
		_ball.angular_velocity = _estimator.get_angular_velocity()
		thrown.emit(_ball)
		_ball = null
