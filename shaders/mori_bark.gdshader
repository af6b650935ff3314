// The wood of a tree that has a species. The vertex colour's red is its shade, and its alpha how still it is.
shader_type spatial;

#include "mori_weather.gdshaderinc"
#include "mori_wind.gdshaderinc"
#include "mori_detail.gdshaderinc"

uniform sampler2D colors : source_color, filter_linear_mipmap_anisotropic;
uniform sampler2D normals : hint_normal, filter_linear_mipmap;
uniform float moss = 0.0;

const vec3 MOSS = vec3(0.08, 0.12, 0.03);

varying float shade;
varying float growth;

void vertex() {
	vec3 place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	// Broad patches hide the texture's repeats.
	vec3 waves = sin(place * vec3(1.3, 0.6, 1.3) + 1.7 * sin(place.yzx * 0.9));
	shade = MORI_NATIVE(vec3(COLOR.r * (1.0 + 0.14 * waves.x * waves.y))).r;
	growth = moss > 0.0 ? moss - 0.55 + 0.45 * NORMAL.y + 0.2 * (waves.y + waves.x * waves.z) : -1.0;
	// A level that comes or goes grows out of its boughs' middles, or shrinks into them.
	float whole = wholeness(distance(MAIN_CAM_INV_VIEW_MATRIX[3].xyz, MODEL_MATRIX[3].xyz), UV2.x, INSTANCE_CUSTOM.r);
	VERTEX -= NORMAL * UV2.y * (1.0 - whole);
	if (mori_wind != vec3(0.0)) {
		VERTEX += wind_push(place, TIME) * (1.0 - COLOR.a) * mat3(MODEL_MATRIX) / length(MODEL_MATRIX[0].xyz);
	}
	VERTEX *= sign(whole);
}

void fragment() {
	vec3 color = texture(colors, UV).rgb;
	NORMAL_MAP = texture(normals, UV).rgb;
	float cover = smoothstep(0.0, 0.45, growth + 0.6 * (NORMAL_MAP.g - 0.5));
	ALBEDO = mix(color, MORI_NATIVE(MOSS) * (0.6 + 2.0 * MORI_LINEAR(color).g), 0.75 * cover) * shade;
	ROUGHNESS = 0.9;
	SPECULAR = 0.2;
	weather(ALBEDO, EMISSION, SPECULAR, NORMAL, VERTEX, EYE_OFFSET, INV_VIEW_MATRIX);
}
