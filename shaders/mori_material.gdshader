// A standard lit material with weather. CULLING is defined in front of this.
shader_type spatial;
render_mode CULLING;

#include "mori_weather.gdshaderinc"

uniform vec3 albedo_color : source_color = vec3(1.0);
uniform sampler2D albedo_texture : source_color, filter_linear_mipmap_anisotropic, hint_default_white;
uniform sampler2D normal_texture : filter_linear_mipmap_anisotropic, hint_normal;
uniform vec2 uv_scale = vec2(1.0);
uniform float roughness = 1.0;
uniform float metallic = 0.0;
uniform vec3 emission : source_color = vec3(0.0);

void fragment() {
	ALBEDO = albedo_color * texture(albedo_texture, UV * uv_scale).rgb;
	NORMAL_MAP = texture(normal_texture, UV * uv_scale).rgb;
	ROUGHNESS = roughness;
	METALLIC = metallic;
	EMISSION = emission;
	weather(ALBEDO, EMISSION, SPECULAR, NORMAL, VERTEX, EYE_OFFSET, INV_VIEW_MATRIX);
}
