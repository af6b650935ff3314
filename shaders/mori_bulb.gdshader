// A fairy light: a soft billboard that never shrinks below a few pixels.
shader_type spatial;
render_mode unshaded, blend_add, skip_vertex_transform, depth_draw_never, cull_disabled, shadows_disabled, fog_disabled;

#include "mori_wind.gdshaderinc"

const float LEAST_PIXELS = 4.0;

uniform float radius;
uniform float energy;
uniform float time_scale;
uniform float time_offset;
uniform vec3 center;

varying vec3 glow;
varying float nearness;

vec3 hue(float turns) {
	return mix(vec3(1.0, 0.62, 0.28), 0.5 + 0.5 * cos(TAU * (turns - vec3(0.0, 0.33, 0.67))), 0.62);
}

// Scattered hues that twinkle, a wave from the centre, and for a few seconds a minute one colour for all.
vec3 color_at(vec3 place, float time) {
	float character = fract(sin(dot(floor(place * 16.0 + 0.5), vec3(0.731, 1.377, 2.113))) * 437.585);
	float twinkle = 0.7 + 0.3 * sin(TAU * (time * (0.2 + 0.1 * floor(character * 5.0)) + character * 7.0));
	float wave = pow(max(sin(TAU * (distance(place, center) / 60.0 - time / 10.0)), 0.0), 12.0);
	float unison = smoothstep(0.93, 0.98, -cos(TAU * time / 60.0));
	return mix(hue(character) * twinkle, hue(floor(time / 60.0) * 0.35), unison) * (1.0 + wave);
}

void vertex() {
	float sway = length(MODEL_MATRIX[0].xyz) / length(MODEL_MATRIX[2].xyz) - 1.0;
	vec3 middle = MODELVIEW_MATRIX[3].xyz + mat3(VIEW_MATRIX) * wind_push(MODEL_MATRIX[3].xyz, TIME) * sway;
	float per_pixel = 2.0 * (PROJECTION_MATRIX * vec4(middle, 1.0)).w / abs(PROJECTION_MATRIX[1][1]) / VIEWPORT_SIZE.y;
	float size = max(radius, per_pixel * LEAST_PIXELS);
	// It is drawn a little nearer, so that its own rope does not cut it.
	VERTEX = middle + vec3(VERTEX.xy * 2.0 * size, min(radius, -0.2 * middle.z));
	glow = color_at(MODEL_MATRIX[3].xyz, TIME * time_scale + time_offset) * energy * mix(0.25, 1.0, radius / size);
	nearness = smoothstep(1.0, 3.0, radius / per_pixel / LEAST_PIXELS);
	// In turn space each bulb comes and goes whole.
	vec3 angle_cull_point = MODEL_MATRIX[3].xyz;
}

void fragment() {
	float away = min(length(UV * 2.0 - 1.0), 1.0);
	float halo = pow(1.0 - away * away, 3.0);
	ALBEDO = glow * mix(halo, 0.3 * halo * halo + 2.5 * (1.0 - smoothstep(0.12, 0.2, away)), nearness);
}
