extends CharacterBody3D
## Follows the first player who comes near. Nothing here knows of turns: an ordinary
## NavigationAgent3D takes it round the pillar.

const SPEED: float = 2.6

var is_parked: bool = false
var _leader: Node3D

@onready var _agent: NavigationAgent3D = $Agent
@onready var _shell: Node3D = $Shell


func _physics_process(delta: float) -> void:
	var way: Vector3 = Vector3.ZERO
	if _leader and not is_parked:
		_agent.target_position = _leader.global_position
		var next: Vector3 = _agent.get_next_path_position()
		if not _agent.is_navigation_finished():
			way = (next - global_position).slide(Vector3.UP).normalized()
	if way:
		_shell.basis = _shell.basis.slerp(Basis.looking_at(way), 8.0 * delta).orthonormalized()
	velocity = way * SPEED + Vector3.DOWN
	move_and_slide()


func _on_hearing_body_entered(body: Node3D) -> void:
	if body is ShikakePlayer:
		_leader = body
