// The top of a cloud sea, or its underside. DEPTH_FADE, HOLES and PUFF_STEPS are defined in front of this.
shader_type spatial;
render_mode blend_mix, depth_draw_always, specular_disabled;

#include "cloud_grid.gdshaderinc"
#include "cloud_shading.gdshaderinc"

// The depth of the puffy layer below the surface, in sides of the picture of puffs.
const float PUFF_DEPTH = 0.022;

uniform float puffiness;
uniform bool is_underside;

#ifdef HOLES
varying vec3 sea_point;
#endif
// The rest have the world's axes. This is from between the eyes.
varying vec3 head_sight;
varying vec3 smooth_normal;
varying vec2 puff_uv;
// What is too large for the pixels to work out: a tilt, how open it is, and how churned by a mover.
varying vec4 heaps;
// How sure it is that the line of sight comes out of the cloud again, and how little it has met by then.
varying vec2 crest;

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

// The picture of puffs is laid on from above. To be round on a slope, they have to grow towards its top.
vec2 gathered_by_banks(vec2 position) {
	vec2 shift = vec2(0.0);
	for (int bank = 0; bank < bank_count; bank++) {
		float height = bank_at(bank, position).x;
		if (height > 0.0) {
			float steepness = height * length(bank_axes[bank]);
			shift += (from_bank(bank, vec2(0.0)) - position) * (1.0 - exp(-1.6 * steepness * steepness / (0.3 + steepness)));
		}
	}
	return shift;
}

// Follows the line of sight on from the surface, into which it has sunk at the rate of `dive`.
// The taller the waves and the bank there, the deeper they fray.
vec2 crest_behind(vec3 point, vec3 direction, float dive, float spacing, float bank_height) {
	float along = max(0.07 / max(noise_scale, 1e-4), spacing);
	float fuzz = softness * (0.25 + 0.05 * (wave_height + 1.5 * bank_height)) + 1e-4;
	float deepest = max(dive, 0.0) * along * 0.25;
	vec2 found = vec2(0.0);
	for (int probe = 0; probe < 4 && deepest < 1.3 * fuzz; probe++) {
		float depth = depth_in_cloud(point + direction * along, spacing).x;
		// The mesh is coarser than the waves, and must not be seen through where the two differ.
		float is_out = smoothstep(0.0, 0.04 + 0.02 * along, -depth - 0.2 * spacing);
		found = max(found, vec2(is_out, min(4.0 * is_out, 1.0) * (1.0 - deepest / fuzz)));
		deepest = max(deepest, depth);
		along *= 2.2;
	}
	return found;
}

void vertex() {
	// Swapping X and Z turns the grids' faces down.
	vec2 place = scaled_grid_position(is_underside ? VERTEX.zyx : VERTEX, finest_cell);
	float spacing = spacing_at(place);
	Drape drape = drape_at(place);
	VERTEX = resting_place(drape.position);
	if (!can_rest(drape.position, spacing, PROJECTION_MATRIX * MODELVIEW_MATRIX)) {
		vec3 waves = waves_at(drape.position, spacing);
		vec3 dent = vec3(0.0);
		vec3 banks = vec3(0.0);
		vec3 relief = underside_of(waves);
		if (!is_underside) {
			dent = sloping_dent_at(drape.position, spacing);
			banks = banks_at(drape.position);
			relief = waves + banks - dent;
			place += gathered_by_banks(drape.position);
		}
		float rise = relief.x - equator;
		VERTEX.y = equator + rise * drape.fullness;
		// Otherwise a mound's lower side would mirror its upper one.
		place += shore > 0.0 ? vec2(0.4, 0.55) * (rise - banks.x) * drape.fullness : vec2(0.0);
		vec2 tilt = drape.lean * rise - relief.yz * drape.fullness * drape.fullness;
		vec3 normal = normalize(vec3(tilt.x, drape.fullness + 1e-4, tilt.y)) * (is_underside ? -1.0 : 1.0);

		mat4 view_to_sea = world_to_sea * INV_VIEW_MATRIX;
		vec3 from_head = PROJECTION_MATRIX[3][3] == 1.0 ? -view_to_sea[2].xyz * 100.0 : VERTEX - view_to_sea[3].xyz;
		vec3 direction = normalize(from_head);
		float dive = -dot(direction, normal);
		// A steep line of sight never comes out again.
		crest = dive < 0.75 ? crest_behind(VERTEX, direction, dive, spacing, banks.x) * vec2(1.0, smoothstep(0.75, 0.55, dive)) : vec2(0.0);
		// The horizon is a crest too.
		crest = max(crest, smoothstep(vec2(0.06, 0.015), vec2(0.03, 0.004), abs(direction.yy)) * smoothstep(8.0, 24.0, spacing) * step(shore, 0.0));

		mat3 to_world = mat3(MODEL_MATRIX);
#ifdef HOLES
		sea_point = VERTEX;
#endif
		head_sight = to_world * from_head;
		smooth_normal = to_world * normal;
		// The waves bend the picture, which hides its repeats and makes it boil as they change.
		float swell = waves.x / max(wave_height, 1.0);
		puff_uv = (to_world * vec3(place.x, 0.0, place.y)).xz * puff_scale + swell * vec2(0.05, -0.035);
		vec2 large_uv = vec2(-puff_uv.y, puff_uv.x) * 0.25;
		vec4 large = textureLod(puffs, large_uv, max(log2(spacing * puff_scale * 128.0 + 1e-3), 1.5));
		float altitude = is_underside ? -0.1 : swell * drape.fullness;
		float churn = min(length(dent.yz) * 2.0, 1.0);
		heaps = vec4((large.bg - 0.5) * vec2(0.7, -0.7), altitude * 1.5 + (large.a - 0.5) * puffiness - 0.18 * dent.x + 0.2 * churn, churn);
	}
}

void fragment() {
	vec3 sight = head_sight - EYE_OFFSET * mat3(VIEW_MATRIX);
	float away = length(sight);
	vec3 direction = sight / away;
	float dive = -dot(direction, smooth_normal);
	// The puffs lie below the surface, so that each eye sees them in a place of its own.
	vec2 travel = (direction + smooth_normal * dive).xz / (abs(dive) * 0.7 + 0.3) * PUFF_DEPTH * puffiness;
	vec2 uv = puff_uv + puff_shift.xy;
	// A glancing look passes through many puffs. Left sharp, they would be streaks, as on water.
	float pixel = 2.0 * away / (VIEWPORT_SIZE.y * abs(PROJECTION_MATRIX[1][1]));
	float blur = log2(pixel * puff_scale * 512.0 / (dive * dive * 2.0 + 0.06));
	vec4 puff = textureLod(puffs, uv + travel * 0.3, max(blur, softness));
#if PUFF_STEPS > 1
	puff = mix(puff, textureLod(puffs, uv + travel * (1.1 - puff.r), max(blur, softness)), 0.65);
#endif
#if PUFF_STEPS > 8
	puff = mix(puff, textureLod(puffs, uv + travel * (1.1 - puff.r), max(blur, softness)), 0.65);
#endif
	vec4 tuft = vec4(0.5);
	float nearness = smoothstep(0.32, 0.12, away * puff_scale) + heaps.w + crest.y;
	if (nearness > 0.0) {
		vec2 fine_uv = (puff_uv + travel * 0.12) * 5.0 + puff_shift.zw;
		tuft = mix(tuft, textureLod(puffs, fine_uv, max(blur + 1.3, softness - 1.0)), min(nearness, 1.0));
	}

	vec2 tilt = (0.5 - puff.gb - heaps.xy + (0.5 - tuft.gb) * (0.7 + 0.5 * heaps.w)) * 2.2 * puffiness;
	vec3 normal = smooth_normal + vec3(tilt.x, -dot(tilt, smooth_normal.xz), tilt.y);
	NORMAL = normalize(mat3(VIEW_MATRIX) * normal);
	float heaped = (puff.a - 0.52) * 1.7 + (tuft.a - 0.5) * (1.1 + 0.5 * heaps.w);
	openness = smoothstep(-0.9, 0.7, heaps.z + heaped * puffiness + 0.15);

	// A line of sight that only grazes a crest passes between its puffs.
	float met = 1.0 - smoothstep(0.6, 1.0, crest.x) * max(crest.y, smoothstep(0.1, 0.0, dive));
#ifdef HOLES
	met = min(met, clamp(1.0 - depth_in_holes(sea_point, -1) / (0.2 * softness + 0.01), 0.0, 1.0));
	if (met <= 0.0) {
		discard;
	}
#endif
	float fraying = (puff.r + tuft.r - 1.05) * min(0.6 + 8.0 * abs(dive), 3.0) * puffiness;
	float coverage = smoothstep(0.0, 1.0, met + fraying * met * (1.0 - met));
	thinness = 1.0 - met * met + 0.5 * openness * smoothstep(0.35, 0.0, dive) + (is_underside ? openness : 0.0);

	ALBEDO = color;
	ROUGHNESS = 1.0;
	AO = ambient_share(openness);
	EMISSION = unshadowed_sun(ALBEDO, NORMAL, VIEW, VIEW_MATRIX, openness, thinness);
	ALPHA = coverage * opacity_of(distance_to_scene(distance(VERTEX, EYE_OFFSET), FRAGCOORD.z, SCREEN_UV, PROJECTION_MATRIX));
}
