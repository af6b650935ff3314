// Tufts of cloud above a sea. rust/core/src/cloud_sea/wisps.rs describes the mesh.
shader_type spatial;
render_mode blend_mix, depth_draw_never, cull_disabled, specular_disabled;

#include "cloud_shape.gdshaderinc"
#include "cloud_shading.gdshaderinc"

const vec3 UP = vec3(0.0, 1.0, 0.0);
const float STIRRED_LIFE = 2.6;
// The finer square's cells, in metres, and the cells from a square's middle to its edge.
const float DRIFT_CELL = 0.8;
const float DRIFT_REACH = 6.5;
const float DRIFT_SIDE = 14.0;
const float ON_A_BANK = 64.0;

uniform float wisps;
// Whether this layer is drawn before the surface.
uniform bool is_behind;
// How far the wind has blown, how fast it blows, and the drifting wisps' clock, from 0 to 1.
uniform vec2 blown;
uniform vec2 wind;
uniform float wisp_phase;
// For each stirred wisp: where it was born and its age, then its heading and its curl.
uniform vec4 stirred[192];

varying vec2 puff_uv;
varying float strength;
// How far above the cloud a pixel is, in radii of its wisp.
varying float clearance;
varying float radius;

struct Wisp {
	vec3 middle;
	float size;
	float opacity;
	float spin;
	vec2 pattern;
	// The normal of the cloud that it belongs to.
	vec3 normal;
};

// How surely a crest lies between a point and the head.
float hidden_by_crests(vec3 point, vec3 head, float size) {
	float deepest = -size;
	for (float share = 0.2; share < 0.9; share += 0.15) {
		vec3 probe = mix(point, head, share);
		deepest = max(deepest, waves_at(probe.xz, 0.0).x - probe.y);
	}
	return smoothstep(-0.12, 0.03, deepest / size);
}

Wisp drifting(vec3 slot, vec3 head) {
	float cell_size = DRIFT_CELL * (slot.y > 0.5 ? 4.0 : 1.0);
	vec2 cell = round((head.xz - blown) / cell_size) + slot.xz;
	vec4 chance = lattice_layer(ivec3(int(cell.x), 7 + int(slot.y), int(cell.y)));
	float age = fract(wisp_phase + chance.z);
	vec2 position = (cell + chance.xy) * cell_size + blown;
	float size = cell_size * (0.45 + 0.35 * chance.w) * (0.75 + 0.5 * age);
	size = shore > 0.0 ? min(size, 0.5 * shore) : size;
	vec3 waves = waves_at(position, 0.0) + banks_at(position);
	vec3 middle = vec3(position.x, waves.x + size * (0.35 * age - (slot.y > 0.5 ? 0.12 : 0.0)), position.y);

	vec3 from_head = middle - head;
	float away = length(from_head) / cell_size;
	float opacity = sin(age * PI) * smoothstep(DRIFT_REACH, DRIFT_REACH - 2.0, away);
	vec3 normal = UP;
	if (slot.y > 0.5) {
		// The large ones hide the crests: they show only where the line of sight grazes a wave.
		normal = normalize(vec3(-waves.y, 1.0, -waves.z));
		vec3 top = vec3(position.x, waves.x, position.y);
		float dive = -dot(normalize(top - head), normal);
		opacity *= 2.0 * smoothstep(0.3, 0.12, dive) * smoothstep(0.6, 1.2, away) * min(wave_height * noise_scale * 5.0, 1.0);
		if (opacity > 0.0) {
			float hidden = hidden_by_crests(top, head, size);
			opacity *= is_behind ? hidden : 1.0 - hidden;
		}
	}
	// None hangs over a furrow, or beside a mound.
	opacity *= smoothstep(-1.2, -0.7, depth_in_cloud(middle, 0.0).x / size);
	return Wisp(middle, size, 0.8 * opacity, (chance.x - 0.5) * 2.0 * age, chance.wz, normal);
}

// These swell out of a mound's side, and hide its outline.
Wisp skirting(vec3 slot) {
	vec4 chance = lattice_layer(ivec3(slot));
	float age = fract(wisp_phase + chance.z);
	float turn = (slot.x + (slot.z + chance.x) / DRIFT_SIDE) / DRIFT_SIDE * TAU;
	vec2 way = vec2(cos(turn), sin(turn));
	vec2 place = way / max(abs(way.x), abs(way.y)) * half_size;
	vec2 outward = normalize(offshore_at(place) + 1e-6);
	vec2 inland = place - offshore_at(place);
	float latitude = (chance.y - 0.5) * 3.0;
	vec2 position = inland + outward * side_at(inland, outward).x * cos(latitude);
	vec3 waves = waves_at(position, 0.0);
	float rise = (latitude > 0.0 ? waves : underside_of(waves)).x - equator;
	vec3 middle = vec3(position.x, equator + rise * abs(sin(latitude)), position.y);
	float size = shore * (0.25 + 0.25 * chance.w) * (0.75 + 0.5 * age);
	vec3 normal = normalize(vec3(outward.x, 0.0, outward.y) * cos(latitude) * abs(rise) + UP * sin(latitude) * shore);
	return Wisp(middle, size, shore > 0.0 ? 1.3 * sin(age * PI) : 0.0, (chance.x - 0.5) * 2.0 * age, chance.wz, normal);
}

// These do the same for a bank. They lie in a spiral, from its top down.
Wisp crowning(int bank, float number) {
	if (bank >= bank_count) {
		return Wisp(vec3(0.0), 1.0, 0.0, 0.0, vec2(0.0), UP);
	}
	vec4 chance = lattice_layer(ivec3(int(number), 3, int(bank_places[bank].w)));
	float age = fract(wisp_phase + chance.z);
	float turn = number * 2.4 + chance.x;
	vec2 position = from_bank(bank, vec2(cos(turn), sin(turn)) * 0.78 * sqrt((number + chance.y) / ON_A_BANK));
	vec3 top = waves_at(position, 0.0) + banks_at(position);
	float width = 1.0 / length(bank_axes[bank]);
	float size = min(0.55 * bank_places[bank].z, 0.3 * width + 0.1 * bank_places[bank].z) * (0.6 + 0.4 * chance.w) * (0.75 + 0.5 * age) + 1e-3;
	vec3 normal = normalize(vec3(-top.y, 1.0, -top.z));
	float opacity = length(offshore_at(position)) > 0.5 * shore ? 0.0 : 1.6 * sin(age * PI);
	return Wisp(vec3(position.x, top.x, position.y), size, opacity, (chance.x - 0.5) * 2.0 * age, chance.wz, normal);
}

// It rolls up and outwards round the mover's path, and comes to rest on the furrow's rim.
Wisp stirred_up(int number) {
	vec4 birth = stirred[number * 2];
	vec3 motion = stirred[number * 2 + 1].xyz;
	vec4 chance = lattice_layer(ivec3(birth.xyz * 64.0));
	float age = birth.w / STIRRED_LIFE;
	float reach = max(abs(motion.z), 0.12) * (0.8 + 0.5 * chance.x);
	float progress = 1.0 - pow(1.0 - min(age, 1.0), 3.0);
	float turn = progress * (3.2 + 1.5 * chance.y);
	vec2 aside = vec2(-motion.y, motion.x) * sign(motion.z);
	vec2 position = birth.xz + (aside * (0.7 + progress - 0.5 * cos(turn) + 0.5) + motion.xy * progress * 0.6) * reach + wind * birth.w * 0.5;
	float top = waves_at(position, 0.0).x + banks_at(position).x;
	float size = reach * (0.7 + 0.8 * progress) + 0.05;
	float height = top + reach * (0.35 * sin(turn) + progress * (0.2 + 0.5 * chance.z));
	float opacity = smoothstep(0.0, 0.06, age) * smoothstep(1.0, 0.35, age);
	return Wisp(vec3(position.x, height, position.y), size, opacity, -sign(motion.z) * turn * 0.7, chance.zw, UP);
}

void vertex() {
	vec3 head = (world_to_sea * MAIN_CAM_INV_VIEW_MATRIX[3]).xyz;
	bool is_fleece = VERTEX.y > 0.5;
	Wisp wisp;
	if (VERTEX.y < -0.5) {
		wisp = stirred_up(int(VERTEX.x + 0.5));
	} else if (VERTEX.y > 2.5) {
		wisp = crowning(int(VERTEX.x + 0.5), VERTEX.z);
	} else if (VERTEX.y > 1.5) {
		wisp = skirting(VERTEX);
	} else {
		wisp = drifting(VERTEX, head);
	}
	// It faces where the head is, not the way it looks, so it stands still as the head turns.
	vec3 facing = normalize(head - wisp.middle);
	vec3 level = vec3(UV.x, 0.0, UV.y);
	vec3 across = level - (facing + UP) * dot(facing, level) / max(1.0 + facing.y, 0.05);
	across.y *= 0.7;

	strength = wisp.opacity * wisps * smoothstep(0.25, 0.9, distance(head, wisp.middle) / wisp.size);
	strength *= smoothstep(0.0, -0.7 * wisp.size, depth_in_holes(wisp.middle, -1));
	// The far side's fleece would show a gap where the frayed outline hides it.
	strength *= is_fleece && !is_behind ? smoothstep(-0.35, -0.05, dot(wisp.normal, facing)) : 1.0;
	radius = strength > 0.003 ? wisp.size : 0.0;
	VERTEX = wisp.middle + across * radius;
	clearance = radius > 0.0 && !is_fleece ? -depth_in_cloud(VERTEX, 0.0).x / radius : 1.0;
	NORMAL = normalize(wisp.normal + across * 0.5);
	if (is_fleece) {
		// It comes forward, clear of the slope that it lies on.
		VERTEX = mix(VERTEX, head, min(1.6 * radius / distance(head, wisp.middle), 0.5));
		clearance = 0.5 * dot(VERTEX - wisp.middle, wisp.normal) / wisp.size + 0.4;
		NORMAL = normalize(wisp.normal * 0.6 + UP * 0.7 + across * 1.2);
	}
	vec2 spin = vec2(cos(wisp.spin), sin(wisp.spin));
	puff_uv = wisp.pattern + mat2(spin, vec2(-spin.y, spin.x)) * UV * 0.09;
}

void fragment() {
	vec4 puff = texture(puffs, puff_uv + drift.y * 0.25);
	float body = 1.0 - dot(UV, UV);
	ALPHA = min(smoothstep(0.0, 1.1, body * (1.9 * puff.a + 0.2) - 0.15) * strength, 1.0) * smoothstep(0.0, 0.25, clearance);
#ifdef DEPTH_FADE
	ALPHA *= min(distance_to_scene(distance(VERTEX, EYE_OFFSET), FRAGCOORD.z, SCREEN_UV, PROJECTION_MATRIX) / min(radius, max_distance), 1.0);
#endif
	if (ALPHA < 0.004) {
		discard;
	}
	// Godot turns the normal round on the back of a face.
	NORMAL *= FRONT_FACING ? 1.0 : -1.0;
	openness = 0.45 + 0.7 * puff.a;
	thinness = 0.7 - 0.5 * body;
	ALBEDO = color;
	ROUGHNESS = 1.0;
	AO = ambient_share(openness);
	EMISSION = unshadowed_sun(ALBEDO, NORMAL, VIEW, VIEW_MATRIX, openness, thinness);
}
