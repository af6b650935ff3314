// A photo, which may fade in over its thumbnail.
shader_type spatial;
render_mode unshaded;

uniform sampler2D photo : source_color, filter_linear_mipmap_anisotropic, repeat_disable;
uniform sampler2D atlas : source_color, filter_linear_mipmap, repeat_disable;
// The thumbnail's corner and size in the atlas.
uniform vec4 cell = vec4(0.0, 0.0, 1.0, 1.0);
uniform float sharpness = 0.0;

void fragment() {
	ALBEDO = mix(texture(atlas, cell.xy + UV * cell.zw).rgb, texture(photo, UV).rgb, sharpness);
}
