extends MeshInstance3D
## The baseline: each object follows its own angle, and sets its own uniforms every frame.

## Worked out once a frame for all objects.
static var world_to_axis: Transform3D
static var viewer_turns: float

var turns: float
var clipping: ShaderMaterial


func _process(_delta: float) -> void:
	var local: Vector3 = world_to_axis * global_position
	turns += wrapf(atan2(-local.z, local.x) / TAU - turns, -0.5, 0.5)
	clipping.set_shader_parameter(&"angle_cull_anchor", fposmod(turns, 3.0))
	clipping.set_shader_parameter(&"angle_cull_view", Vector3(viewer_turns, 3.0, 1.0))
