extends Label
## Names the keys, unless there is a headset.


func _process(_delta: float) -> void:
	if get_viewport().use_xr:
		hide()
