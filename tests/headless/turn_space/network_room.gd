extends Node3D
## What both players run: an axis, and an avatar for each whose turn is replicated.

signal answered(turns, is_present)

var axis = AngleAxis.new()
var avatars = {}


func join(peer):
	name = "NetworkRoom"
	axis.period = 3
	add_child(axis)
	multiplayer.multiplayer_peer = peer
	multiplayer.peer_connected.connect(_add_avatar)
	axis.viewer = _add_avatar(peer.get_unique_id())


func other():
	return avatars.values().back()


## Takes the local player round the pillar, and then tells what it sees of the other.
@rpc("any_peer", "reliable")
func walk(goal, other_turns):
	while absf(goal - axis.viewer_turns) > 1e-4:
		var angle = move_toward(axis.viewer_turns, goal, 0.1) * TAU
		axis.viewer.position = Vector3.RIGHT.rotated(Vector3.UP, angle) * 3
		await get_tree().process_frame
	while absf(axis.get_turns(other()) - other_turns) > 1e-3:
		await get_tree().process_frame
	answer.rpc(axis.get_turns(other()), other().get_node("Tracker").is_present())


@rpc("any_peer", "reliable")
func answer(turns, is_present):
	answered.emit(turns, is_present)


func _add_avatar(id):
	var avatar = MeshInstance3D.new()
	avatar.name = str(id)
	avatar.mesh = CapsuleMesh.new()
	avatar.position = Vector3.FORWARD * 3
	var tracker = AngleTracker.new()
	tracker.name = "Tracker"
	var synchronizer = MultiplayerSynchronizer.new()
	synchronizer.name = "Synchronizer"
	synchronizer.replication_config = SceneReplicationConfig.new()
	for path in [".:position", "Tracker:net_turns"]:
		synchronizer.replication_config.add_property(path)
	for child in [tracker, AngleCullMaterial.new(), synchronizer]:
		avatar.add_child(child)
	avatar.set_multiplayer_authority(id)
	add_child(avatar)
	avatars[id] = avatar
	return avatar
