extends CloudSea
## A standalone headset gets the cheapest cloud. That draws whatever it fades a second time, so
## `fade_layers` has only the layer of the small things that sink, and not the village's.


func _ready() -> void:
	if OS.has_feature("mobile"):
		quality = QUALITY_LOW
