extends Node
## The original design: each frame redraws a 2048² float texture, 50 m wide, for 16 movers. A sea
## then draws its surface from that, with its own shaders.

const SIDE = 2048
const STAMP = """
shader_type canvas_item;
render_mode blend_disabled, unshaded;
uniform sampler2D before : filter_nearest;
uniform vec3 movers[16];
void fragment() {
	float depth = texture(before, UV).r * 0.994;
	for (int index = 0; index < 16; index++) {
		depth += smoothstep(0.0, 1.0, movers[index].z / distance(UV * 50.0 - 25.0, movers[index].xy));
	}
	COLOR = vec4(min(depth, 1.0), 0.0, 0.0, 1.0);
}
"""
const LOOKUP = """
uniform sampler2D classic_dents : filter_linear, repeat_disable;
float dent_at(vec2 position) {
	return textureLod(classic_dents, position / 50.0 + 0.5, 0.0).r * 1.5;
}
float unused_dent_at("""

var sea
var movers
var _targets = []
var _materials = []


func _ready():
	var stamp = Shader.new()
	stamp.code = STAMP
	for index in 2:
		var target = SubViewport.new()
		target.size = Vector2i(SIDE, SIDE)
		target.use_hdr_2d = true
		target.disable_3d = true
		target.render_target_clear_mode = SubViewport.CLEAR_MODE_ONCE
		var sheet = ColorRect.new()
		sheet.size = target.size
		sheet.material = ShaderMaterial.new()
		sheet.material.shader = stamp
		target.add_child(sheet)
		add_child(target)
		_targets.append(target)
	for layer in ["Surface", "Shadow"]:
		var material = sea.get_node(layer).material_override
		var shader = Shader.new()
		shader.code = material.shader.code.replace("float dent_at(", LOOKUP)
		material.shader = shader
		_materials.append(material)


func _process(_delta):
	_targets.reverse()
	var places = movers.map(func(mover): return Vector3(mover.position.x, mover.position.z, 0.1))
	var stamp = _targets[0].get_child(0).material
	stamp.set_shader_parameter("before", _targets[1].get_texture())
	stamp.set_shader_parameter("movers", places)
	_targets[0].render_target_update_mode = SubViewport.UPDATE_ONCE
	_targets[1].render_target_update_mode = SubViewport.UPDATE_DISABLED
	for material in _materials:
		material.set_shader_parameter("classic_dents", _targets[0].get_texture())
