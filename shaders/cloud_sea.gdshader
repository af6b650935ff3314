// A cloud sea as it is seen. DEPTH_FADE and PUFF_STEPS are defined in front of this.
shader_type spatial;
render_mode blend_mix, depth_draw_always, specular_disabled;

#include "cloud_surface.gdshaderinc"
#include "cloud_light.gdshaderinc"

// The picture of puffs covers this many waves, and its slopes reach this many heights per side.
const float PUFF_TILE = 16.0 / 3.0;
const float PUFF_STEEPEST = 48.0;
// The depth of the puffy layer below the surface, in sides of the picture.
const float PUFF_DEPTH = 0.05;

uniform sampler2D puffs : filter_linear_mipmap, repeat_enable;
uniform float puffiness;
uniform bool is_seen_from_below;

varying vec2 sea_position;
// Each is a height and its slopes.
varying vec3 waves;
varying vec3 dent;
// How deep the line of sight runs below the surface, how steeply it comes out again, and how far on.
varying vec3 crest;
varying float openness;
varying float thinness;

// How far a point is above the waves.
float clearance_at(vec3 point, float spacing) {
	return point.y - waves_at(point.xz, spacing).x;
}

// The dents' depth and its slopes.
vec3 sloping_dent_at(vec2 position, float spacing) {
	vec2 reach = vec2(max(DENT_CELL, spacing), 0.0);
	float depth = dent_at(position);
	if (depth <= 0.0) {
		return vec3(0.0);
	}
	vec2 ahead = vec2(dent_at(position + reach.xy), dent_at(position + reach.yx));
	vec2 behind = vec2(dent_at(position - reach.xy), dent_at(position - reach.yx));
	return vec3(depth, (ahead - behind) / (2.0 * reach.x));
}

vec3 crest_behind(vec3 point, vec3 sight, float spacing) {
	float stride = max(0.12 / max(noise_scale, 1e-4), spacing);
	float deepest = 0.0;
	float clearest = -1.0;
	vec2 weighted = vec2(stride, 1.0) * 1e-12;
	// A steep line of sight never comes out again.
	for (float along = stride; along < stride * 5.0 && sight.y > -0.5; along *= 2.0) {
		float clearance = clearance_at(point + sight * along, spacing) / along;
		deepest = max(deepest, clearest > 0.0 ? 0.0 : -clearance * along);
		clearest = max(clearest, clearance);
		weighted += vec2(along, 1.0) * exp(clamp(clearance * 30.0, -20.0, 20.0));
	}
	return vec3(deepest, clearest, weighted.x / weighted.y);
}

void vertex() {
	// Swapping X and Z turns the grids' faces down.
	sea_position = grid_position(is_seen_from_below ? VERTEX.zyx : VERTEX);
	VERTEX = vec3(sea_position.x, 0.0, sea_position.y);
	if (!is_out_of_view(sea_position, PROJECTION_MATRIX * MODELVIEW_MATRIX)) {
		float spacing = spacing_at(sea_position);
		dent = sloping_dent_at(sea_position, spacing);
		waves = waves_at(sea_position, spacing);
		VERTEX.y = waves.x - dent.x;
		crest = crest_behind(VERTEX, normalize(VERTEX - (world_to_sea * INV_VIEW_MATRIX[3]).xyz), spacing);
	}
}

// What the eye meets of the puffs, on a way that ends `travel` further on at the bottom of their layer.
vec4 puff_along(vec2 uv, vec2 travel, float blur) {
#if PUFF_STEPS > 1
	// Each puff's skin is soft, so the line of sight gathers a little of several.
	vec4 puff = vec4(0.0);
	float gathered = 0.0;
	float skin = max(0.12, 1.0 / float(PUFF_STEPS));
	float step_blur = max(blur, log2(max(length(travel) * 512.0 / float(PUFF_STEPS), 1e-3)) - 2.2);
	for (int index = 0; index < PUFF_STEPS; index++) {
		float sunk = (float(index) + 0.5) / float(PUFF_STEPS);
		vec4 here = textureLod(puffs, uv + travel * sunk, step_blur);
		float share = index == PUFF_STEPS - 1 ? 1.0 : smoothstep(-skin, skin * 1.5, sunk + here.r - 1.0);
		share *= 1.0 - gathered;
		puff += here * share;
		gathered += share;
		if (gathered > 0.995) {
			break;
		}
	}
	return puff;
#else
	return textureLod(puffs, uv, max(blur, 1.0));
#endif
}

void fragment() {
	vec2 along_x = dFdx(sea_position);
	vec2 along_y = dFdy(sea_position);
	vec2 slope = waves.yz - dent.yz;
	mat3 view_to_sea = mat3(world_to_sea) * mat3(INV_VIEW_MATRIX);
	vec3 sight = view_to_sea * -VIEW;
	// How fast the line of sight sinks below the surface.
	float dive = abs(dot(slope, sight.xz) - sight.y);

	float scale = max(noise_scale, 1e-4) / PUFF_TILE;
	float layer = PUFF_DEPTH / scale * puffiness;
	float altitude = (waves.x - dent.x) / max(wave_height, 1.0);
	// The waves bend the picture, which hides its repeats and makes it boil as they change.
	vec2 uv = sea_position * scale + drift.xz / PUFF_TILE + waves.x / max(wave_height, 1.0) * vec2(0.05, -0.035);
	// A glancing look passes through many puffs. Left sharp, they would be streaks, as on water.
	float smear = max(length(along_x), length(along_y)) * mix(5.0, 1.0, smoothstep(0.05, 0.45, dive));
	float blur = log2(max(smear * scale * 512.0, 1e-3));
	vec2 travel = sight.xz / (abs(sight.y) * 0.75 + 0.25) * layer;
	vec4 puff = puff_along(uv, travel * scale, blur);
	vec2 inside = travel * (1.0 - puff.r);
	// Larger heaps give shape to the distance, and smaller ones to what is within reach.
	vec4 heap = textureLod(puffs, mat2(vec2(0.0, 0.25), vec2(-0.25, 0.0)) * uv, max(blur - 2.0, 1.5));
	vec4 wisp = textureLod(puffs, (uv + inside * scale) * 5.0 + drift.y / PUFF_TILE, max(blur + 2.6, 1.0));
	vec2 relief = puff.gb - 0.5 + (heap.bg - 0.5) * vec2(0.8, -0.8) + (wisp.gb - 0.5) * 0.3;
	// Light that has spread through a wave hardly shows its slope, whereas a dent has to be seen.
	slope += (relief * PUFF_STEEPEST * PUFF_DEPTH * 1.1 - waves.yz * 0.3) * puffiness;
	NORMAL = normalize(vec3(-slope.x, 1.0, -slope.y) * view_to_sea);
	// Shadows fall on the puffs, and so bend with them.
	vec2 stray = inside * min(dive, 0.4);
	LIGHT_VERTEX = VERTEX + vec3(stray.x, dot(waves.yz - dent.yz, stray), stray.y) * view_to_sea;

	float heaped = ((puff.a - 0.52) * 2.2 + (heap.a - 0.5) * 1.3 + (wisp.a - 0.5) * 0.4) * puffiness;
	openness = smoothstep(-0.9, 0.8, altitude * 2.2 + heaped + 0.15 - 0.2 * dent.x);
	// A line of sight that only grazes a crest passes between its puffs and comes out again.
	float coverage = 1.0;
	if (crest.y > 0.0 && !is_seen_from_below) {
		// Unless this very pixel's line comes out, there is no cloud behind to show.
		vec3 beyond = vec3(sea_position.x, waves.x - dent.x, sea_position.y) + sight * crest.z;
		float clearance = min(crest.y, clearance_at(beyond, spacing_at(beyond.xz)) / crest.z);
		float gaps = layer * 0.8 * (1.1 - puff.r) * (1.5 - wisp.r) + 1e-6;
		float thinning = 1.0 - smoothstep(0.0, gaps, crest.x + dive * layer * 0.25);
		coverage -= thinning * smoothstep(0.025, 0.09, clearance);
	}
	float facing = clamp(dot(NORMAL, VIEW), 0.0, 1.0);
	thinness = pow(1.0 - facing, 3.0) * openness * openness * 0.7;

	ALBEDO = color;
	ROUGHNESS = 1.0;
	AO = mix(0.7, 1.0, openness);
	ALPHA = opacity_of(distance_to_scene(distance(VERTEX, EYE_OFFSET), FRAGCOORD.z, SCREEN_UV, PROJECTION_MATRIX));
	ALPHA *= coverage * inland_at(sea_position);
	if (ALPHA < 0.004) {
		discard;
	}
}

void light() {
	// Some light always finds a way round a shadow, through the cloud beside it.
	float reaching = LIGHT_IS_DIRECTIONAL ? mix(0.4, 1.0, ATTENUATION) : ATTENUATION;
	DIFFUSE_LIGHT += LIGHT_COLOR / PI * scattered(NORMAL, VIEW, LIGHT, openness, thinness) * reaching;
}
