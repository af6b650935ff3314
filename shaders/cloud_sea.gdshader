// A cloud sea as it is seen.
shader_type spatial;
render_mode blend_mix, depth_draw_always, cull_disabled, specular_disabled;

#include "cloud_surface.gdshaderinc"

uniform vec3 color : source_color;
uniform float density;
uniform float max_distance;
uniform highp sampler2D scene_depth : hint_depth_texture, filter_nearest, repeat_disable;

varying vec2 sea_position;
// Its depth, and its slopes.
varying vec3 dent;
// From 0 in the creases between puffs to 1 on their tops.
varying float exposure;

void vertex() {
	sea_position = place_vertex(VERTEX, MODEL_MATRIX);
	vec2 reach = vec2(max(DENT_CELL, spacing_at(sea_position)), 0.0);
	vec2 ahead = vec2(dent_at(sea_position + reach.xy), dent_at(sea_position + reach.yx));
	vec2 behind = vec2(dent_at(sea_position - reach.xy), dent_at(sea_position - reach.yx));
	dent = vec3(dent_at(sea_position), (ahead - behind) / (2.0 * reach.x));
}

// Rounded heaps with creases between them, too fine for the mesh: a height about 0, and its slopes.
vec3 puffs_at(vec2 position, float footprint) {
	// A rotation that maps whole numbers to whole numbers, so that the drift still wraps unseen.
	const mat2 TURN = mat2(vec2(2.0, 1.0), vec2(-1.0, 2.0));
	mat2 frame = TURN;
	vec2 point = position * noise_scale + drift.xz;
	vec3 sum = vec3(0.0);
	float strength = 1.0;
	for (int octave = 0; octave < 4; octave++) {
		float frequency = length(frame[0]);
		vec2 at = frame * point;
		vec3 noise = noise_3d(vec3(at.x, drift.y * float(octave + 2), at.y));
		float fold = noise.x * 2.0 - 1.0;
		float heap = sqrt(fold * fold + 0.02);
		float weight = strength * (1.0 - smoothstep(0.1, 0.4, footprint * frequency * noise_scale));
		sum += vec3(heap - 0.42, (noise.yz * frame) / frequency * fold / heap) * weight;
		frame = TURN * frame;
		strength *= 0.62;
	}
	return sum;
}

void fragment() {
	float footprint = sqrt(length(dFdx(sea_position)) * length(dFdy(sea_position)));
	vec3 waves = waves_at(sea_position, footprint * 2.0);
	vec3 puffs = puffs_at(sea_position, footprint);
	vec2 slope = waves.yz - dent.yz + puffs.yz * 0.42;
	NORMAL = normalize(mat3(VIEW_MATRIX) * (vec3(-slope.x, 1.0, -slope.y) * mat3(world_to_sea)));

	float altitude = (waves.x - dent.x) / max(wave_height, 1.0);
	exposure = smoothstep(-1.1, 0.7, altitude * 2.4 + puffs.x * 0.9);
	ALBEDO = color;
	ROUGHNESS = 1.0;
	AO = mix(0.62, 1.0, exposure);

	float depth = textureLod(scene_depth, SCREEN_UV, 0.0).r;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	depth = depth * 2.0 - 1.0;
#endif
	vec4 behind = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, depth, 1.0);
	float thickness = distance(behind.xyz / behind.w, VERTEX);
	vec2 to_edge = (half_size - abs(sea_position)) / min(half_size * 0.2, vec2(8.0));
	ALPHA = clamp(min(thickness, max_distance) / max_distance * density, 0.0, 1.0);
	ALPHA *= smoothstep(0.0, 1.0, min(to_edge.x, to_edge.y));
}

void light() {
	// Light spreads inside cloud: it wraps round the heaps, and glows through their rims.
	float wrapped = smoothstep(-0.7, 0.9, dot(NORMAL, LIGHT));
	float rim = pow(1.0 - abs(dot(NORMAL, VIEW)), 3.0);
	float towards_light = pow(max(dot(-VIEW, LIGHT), 0.0), 3.0);
	float scattered = wrapped * mix(0.35, 1.05, exposure) + rim * exposure * (0.15 + 0.7 * towards_light);
	DIFFUSE_LIGHT += LIGHT_COLOR / PI * scattered * ATTENUATION;
}
