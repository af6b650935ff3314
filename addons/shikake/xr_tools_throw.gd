extends ThrowEstimator
## Makes Godot XR Tools throw with this estimator. Add it as a child of a FunctionPickup.


func _ready() -> void:
	# It has to see each frame before the pickup lets go.
	process_priority = -1
	get_parent().connect(&"has_picked_up", _on_picked_up)


func _on_picked_up(pickable: Node3D) -> void:
	if not pickable.is_connected(&"dropped", _on_dropped):
		pickable.connect(&"dropped", _on_dropped, CONNECT_ONE_SHOT)


func _on_dropped(pickable: RigidBody3D) -> void:
	# It may have been passed to the other hand since.
	if get_parent().get(&"picked_up_object") == pickable:
		pickable.linear_velocity = get_linear_velocity()
		pickable.angular_velocity = get_angular_velocity()
