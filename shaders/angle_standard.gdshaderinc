// Stands in for a BaseMaterial3D at the seam. The library puts the render modes, SAMPLING and a
// define for each feature in front of this. Uniforms are named after the material's properties.

#include "angle_cull.gdshaderinc"

uniform vec4 albedo_color : source_color = vec4(1.0);
uniform sampler2D albedo_texture : source_color, SAMPLING;
uniform vec3 uv1_scale = vec3(1.0);
uniform vec3 uv1_offset;
uniform float metallic;
uniform float metallic_specular = 0.5;
uniform float roughness = 1.0;
uniform float grow_amount;
uniform float alpha_scissor_threshold;
uniform float alpha_hash_scale;
uniform float alpha_antialiasing_edge;

#ifdef ORM
uniform sampler2D orm_texture : hint_default_white, SAMPLING;
#else
uniform sampler2D metallic_texture : hint_default_white, SAMPLING;
uniform sampler2D roughness_texture : hint_default_white, SAMPLING;
uniform int metallic_texture_channel;
uniform int roughness_texture_channel;
#endif
#ifdef NORMAL_ENABLED
uniform sampler2D normal_texture : hint_normal, SAMPLING;
uniform float normal_scale;
#endif
#ifdef EMISSION_ENABLED
uniform sampler2D emission_texture : source_color, hint_default_black, SAMPLING;
uniform vec4 emission : source_color;
uniform float emission_energy_multiplier;
uniform int emission_operator;
#endif
#ifdef AO_ENABLED
uniform sampler2D ao_texture : hint_default_white, SAMPLING;
uniform int ao_texture_channel;
uniform float ao_light_affect;
#endif
#ifdef RIM_ENABLED
uniform sampler2D rim_texture : hint_default_white, SAMPLING;
uniform float rim;
uniform float rim_tint;
#endif
#ifdef CLEARCOAT_ENABLED
uniform sampler2D clearcoat_texture : hint_default_white, SAMPLING;
uniform float clearcoat;
uniform float clearcoat_roughness;
#endif
#ifdef BACKLIGHT_ENABLED
uniform sampler2D backlight_texture : hint_default_black, SAMPLING;
uniform vec4 backlight : source_color;
#endif
#ifdef ALBEDO_TEXTURE_MSDF
uniform float msdf_pixel_range;
uniform float msdf_outline_size;
#endif

#ifdef UV1_TRIPLANAR
uniform float uv1_triplanar_sharpness;
varying vec3 solid_uv;
varying vec3 plane_weights;

vec4 sample_planes(sampler2D map, vec3 at, vec3 weights) {
	return mat4(texture(map, vec2(-at.z, at.y)), texture(map, at.xz), texture(map, at.xy), vec4(0.0)) * vec4(weights, 0.0);
}
#define SAMPLE(map) sample_planes(map, solid_uv, plane_weights)
#else
#define SAMPLE(map) texture(map, UV)
#endif

float channel_of(vec4 texel, int channel) {
	return channel < 4 ? texel[channel] : (texel.r + texel.g + texel.b) / 3.0;
}

vec3 to_linear(vec3 srgb) {
	return mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
}

vec3 to_srgb(vec3 linear) {
	return mix(linear * 12.92, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}

void vertex() {
#ifdef VERTEX_COLOR_IS_SRGB
	COLOR.rgb = OUTPUT_IS_SRGB ? COLOR.rgb : to_linear(COLOR.rgb);
#endif
	ROUGHNESS = roughness;

#ifdef UV1_TRIPLANAR
	vec3 facing = NORMAL;
	vec3 place = VERTEX;
	mat3 to_local = mat3(1.0);
#ifdef UV1_WORLD_TRIPLANAR
	facing = MODEL_NORMAL_MATRIX * NORMAL;
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	to_local = inverse(MODEL_NORMAL_MATRIX);
#endif
	facing = abs(facing);
	TANGENT = to_local * normalize(vec3(facing.y + facing.z, 0.0, -facing.x));
	BINORMAL = to_local * normalize(vec3(0.0, facing.x + facing.z, -facing.y));
	plane_weights = pow(facing, vec3(uv1_triplanar_sharpness));
	plane_weights /= plane_weights.x + plane_weights.y + plane_weights.z;
	solid_uv = (place * uv1_scale + uv1_offset) * vec3(1.0, -1.0, 1.0);
#else
	UV = UV * uv1_scale.xy + uv1_offset.xy;
#endif
#ifdef GROW
	VERTEX += NORMAL * grow_amount;
#endif

	mat4 model = MODEL_MATRIX;
#ifdef BILLBOARD
	mat3 turned = mat3(MAIN_CAM_INV_VIEW_MATRIX);
#ifdef BILLBOARD_UPRIGHT
	vec3 up = vec3(0.0, 1.0, 0.0);
	turned = mat3(normalize(cross(up, turned[2])), up, normalize(cross(turned[0], up)));
#endif
	for (int axis = 0; axis < 3; axis++) {
		float scale = 1.0;
#ifdef BILLBOARD_KEEP_SCALE
		scale = length(model[axis].xyz);
#endif
		model[axis] = vec4(turned[axis] * scale, 0.0);
	}
	MODELVIEW_MATRIX = VIEW_MATRIX * model;
	MODELVIEW_NORMAL_MATRIX = mat3(MODELVIEW_MATRIX);
#endif
	ANGLE_CULL_VERTEX_AT((model * vec4(VERTEX, 1.0)).xyz);
}

void fragment() {
	ANGLE_CULL_FRAGMENT;

	vec4 base = SAMPLE(albedo_texture);
#ifdef ALBEDO_TEXTURE_MSDF
	vec3 field = OUTPUT_IS_SRGB ? base.rgb : to_srgb(base.rgb);
	float inside = clamp(field.b, min(field.r, field.g), max(field.r, field.g)) - 0.5;
	vec2 range = msdf_pixel_range / vec2(textureSize(albedo_texture, 0)) / fwidth(UV);
	float pixels = max((range.x + range.y) / 2.0, 1.0);
	float outline = min(msdf_outline_size, msdf_pixel_range / 2.0 - 1.0) / msdf_pixel_range;
	float coverage = msdf_outline_size > 0.0 ? (min(inside, base.a - 0.5) + outline) * pixels : inside * pixels + 0.5;
	base = vec4(vec3(1.0), clamp(coverage, 0.0, 1.0));
#elif defined(ALBEDO_TEXTURE_FORCE_SRGB)
	base.rgb = to_linear(base.rgb);
#endif
#ifdef VERTEX_COLOR_USE_AS_ALBEDO
	base *= COLOR;
#endif
	base *= albedo_color;
	ALBEDO = base.rgb;

#ifdef TRANSPARENT
	ALPHA *= base.a;
#endif
#ifdef SCISSORED
	ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;
#endif
#ifdef HASHED
	ALPHA_HASH_SCALE = alpha_hash_scale;
#endif
#ifdef SMOOTH_CUTOUT
	ALPHA_ANTIALIASING_EDGE = alpha_antialiasing_edge;
	ALPHA_TEXTURE_COORDINATE = UV * vec2(textureSize(albedo_texture, 0));
#endif

#ifdef ORM
	vec3 orm = SAMPLE(orm_texture).rgb;
	ROUGHNESS = orm.g;
	METALLIC = orm.b;
#else
	ROUGHNESS = roughness * channel_of(SAMPLE(roughness_texture), roughness_texture_channel);
	METALLIC = metallic * channel_of(SAMPLE(metallic_texture), metallic_texture_channel);
	SPECULAR = metallic_specular;
#endif
#ifdef NORMAL_ENABLED
	NORMAL_MAP = SAMPLE(normal_texture).rgb;
	NORMAL_MAP_DEPTH = normal_scale;
#endif
#ifdef EMISSION_ENABLED
#ifdef EMISSION_ON_UV2
	vec3 glow = texture(emission_texture, UV2).rgb;
#else
	vec3 glow = SAMPLE(emission_texture).rgb;
#endif
	EMISSION = (emission_operator == 0 ? emission.rgb + glow : emission.rgb * glow) * emission_energy_multiplier;
#endif
#ifdef AO_ENABLED
#ifdef ORM
	AO = orm.r;
#elif defined(AO_ON_UV2)
	AO = channel_of(texture(ao_texture, UV2), ao_texture_channel);
#else
	AO = channel_of(SAMPLE(ao_texture), ao_texture_channel);
#endif
	AO_LIGHT_AFFECT = ao_light_affect;
#endif
#ifdef RIM_ENABLED
	vec2 rim_amounts = SAMPLE(rim_texture).xy * vec2(rim, rim_tint);
	RIM = rim_amounts.x;
	RIM_TINT = rim_amounts.y;
#endif
#ifdef CLEARCOAT_ENABLED
	vec2 coat = SAMPLE(clearcoat_texture).xy * vec2(clearcoat, clearcoat_roughness);
	CLEARCOAT = coat.x;
	CLEARCOAT_ROUGHNESS = coat.y;
#endif
#ifdef BACKLIGHT_ENABLED
	BACKLIGHT = backlight.rgb + SAMPLE(backlight_texture).rgb;
#endif
}
