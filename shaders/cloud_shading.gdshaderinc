// The light on every part of a cloud sea. `fragment` has to set `openness` and `thinness`.

#include "cloud_light.gdshaderinc"

// The shares of a light that cloud gives back in full shade and in full light. With a sky's ambient
// light the latter is nearly white.
const float IN_SHADE = 0.16;
const float IN_LIGHT = 0.72;
// What a shadow takes from the sun in Compatibility. drawing/sun.rs has the same figure.
const float SHADOW_SHARE = 0.39;

uniform vec3 shade_color : source_color;
uniform float softness;
uniform sampler2D puffs : filter_linear_mipmap, repeat_enable;
// Sides of the picture of puffs to a metre.
uniform float puff_scale;
// How far the wind has moved the picture, at its own size and five times finer.
uniform vec4 puff_shift;
// Only in Compatibility: the way to the sun that has shadows, its light, and what to add for
// SHADOW_SHARE of that. See rust/core/src/cloud_sea/tone.rs.
uniform vec3 sun_direction;
uniform vec3 sun_light;
uniform vec3 sun_addition;
// The power by which the addition falls where less of the sun is scattered.
uniform vec3 sun_falloff;

// From 0 in a hollow to 1 on top of a heap.
varying float openness;
// How much light comes through from behind.
varying float thinness;

// Compatibility keeps a material's colours in sRGB until it lights them.
vec3 linear_color(vec3 given) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return given * (given * (given * 0.305306 + 0.682171) + 0.012523);
#else
	return given;
#endif
}

vec3 as_output(vec3 linear) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return max(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, 0.0);
#else
	return linear;
#endif
}

float ambient_share(float open) {
	return mix(0.62, 0.88, open);
}

vec3 returned_light(float scatter) {
	return mix(linear_color(shade_color) * IN_SHADE, vec3(IN_LIGHT), scatter);
}

// The part of the sun's light that no shadow takes away, which Compatibility has to get as emission.
vec3 unshadowed_sun(vec3 albedo, vec3 normal, vec3 view, mat4 world_to_view, float open, float thin) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	float scatter = scattered(normal, view, mat3(world_to_view) * sun_direction, open, thin);
	vec3 share = max(returned_light(scatter) - SHADOW_SHARE * min(scatter, 1.0), 0.0);
	return as_output(share * sun_light * linear_color(albedo));
#else
	return vec3(0.0);
#endif
}

void light() {
	float scatter = scattered(NORMAL, VIEW, LIGHT, openness, thinness);
	// Some light always finds a way round the sun's shadows, through the cloud beside them.
	vec3 share = LIGHT_IS_DIRECTIONAL ? returned_light(scatter * mix(0.35, 1.0, ATTENUATION)) : returned_light(scatter) * ATTENUATION;
	vec3 added = LIGHT_COLOR / PI * share;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	if (LIGHT_IS_DIRECTIONAL && dot(LIGHT, mat3(VIEW_MATRIX) * sun_direction) > 0.9999) {
		// This pass is added after tone mapping, where a little light counts for more than much does.
		float lit = ATTENUATION * min(scatter, 1.0);
		added = sun_addition * pow(vec3(lit), sun_falloff);
	}
#endif
	DIFFUSE_LIGHT += added;
}
