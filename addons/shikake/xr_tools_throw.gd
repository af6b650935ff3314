extends ThrowEstimator
## Makes Godot XR Tools throw with this estimator. Add it as a child of a FunctionPickup.


func _ready() -> void:
	# It has to see each frame before the pickup lets go.
	process_priority = -1
	get_parent().connect(&"has_picked_up", _on_picked_up)


func _on_picked_up(pickable: Node3D) -> void:
	# A climbable is picked up too, but never thrown.
	if pickable.has_signal(&"dropped") and not pickable.is_connected(&"dropped", _on_dropped):
		pickable.connect(&"dropped", _on_dropped, CONNECT_ONE_SHOT)


func _on_dropped(pickable: RigidBody3D) -> void:
	var pickup: Node = get_parent()
	# It may have been passed to the other hand since.
	if pickup.get(&"picked_up_object") == pickable:
		var factor: float = pickup.get(&"impulse_factor") if &"impulse_factor" in pickup else 1.0
		var lever: Vector3 = get_lever_velocity(pickable.global_position)
		pickable.linear_velocity = (get_linear_velocity() + lever) * factor
		pickable.angular_velocity = get_angular_velocity()
