extends Node3D
## Keeps a ball on offer, and takes back the one that has been out longest. The balls are all made
## at the start, so that each has the same path for every player.

const BALL: PackedScene = preload("res://examples/swings/ball.tscn")
const BALLS: int = 8
## Spare balls wait here, out of sight.
const STORE: Vector3 = Vector3(0.0, -500.0, 0.0)


func _ready() -> void:
	for index: int in BALLS:
		var ball: RigidBody3D = BALL.instantiate()
		ball.name = "Ball%d" % index
		ball.freeze = true
		ball.position = STORE + Vector3.RIGHT * index
		add_child(ball)


func _physics_process(_delta: float) -> void:
	var balls: Array[Node] = find_children("Ball?", "RigidBody3D", false, false)
	if not multiplayer.is_server() or balls.any(_is_on_offer):
		return
	var oldest: RigidBody3D = balls[0]
	move_child(oldest, -1)
	if (oldest.get_node("Shared") as ShikakeShared).is_mine() and not _is_near_player(oldest):
		oldest.freeze = true
		oldest.transform = Transform3D.IDENTITY


func _is_on_offer(ball: RigidBody3D) -> bool:
	return ball.position.length() < 0.5


## It may well be in their hand.
func _is_near_player(ball: RigidBody3D) -> bool:
	var eye: Camera3D = get_viewport().get_camera_3d()
	return eye and eye.global_position.distance_to(ball.global_position) < 1.2
