// Where there is cloud, in the sea's own space: rust/core/src/cloud_sea/shape.rs and hole.rs.

#include "cloud_surface.gdshaderinc"

const float UNDERSIDE_RELIEF = 0.35;

uniform float thickness;
// The width of a mound's rounded side, or 0 for an endless sea, and the height at which it is widest.
uniform float shore;
uniform float equator;
uniform int bank_count;
// The two columns of each bank's `to_unit`; then its offset, the bank's height and its seed.
uniform vec4 bank_axes[16];
uniform vec4 bank_places[16];
uniform int hole_count;
// The three rows of each hole's `to_unit`, and the axes along which it is round.
uniform vec4 hole_rows[24];
uniform vec4 hole_forms[8];

// In the plane where a bank is a circle of radius 1.
vec2 on_bank(int bank, vec2 position) {
	return bank_axes[bank].xy * position.x + bank_axes[bank].zw * position.y + bank_places[bank].xy;
}

vec2 from_bank(int bank, vec2 unit) {
	return inverse(mat2(bank_axes[bank].xy, bank_axes[bank].zw)) * (unit - bank_places[bank].xy);
}

// A bank's height and its slopes.
vec3 bank_at(int bank, vec2 position) {
	vec2 unit = on_bank(bank, position);
	float away = dot(unit, unit);
	if (away >= 1.0) {
		return vec3(0.0);
	}
	vec3 lump = noise_2d(unit * 2.6 + bank_places[bank].w) * 1.2 + vec3(1.0, 0.0, 0.0);
	float left = max(1.0 - away * lump.x, 0.0);
	vec2 slope = left * (4.5 * left - 5.0) * (2.0 * unit * lump.x + away * 2.6 * lump.yz);
	return bank_places[bank].z * vec3(left * left * (2.5 - 1.5 * left), dot(bank_axes[bank].xy, slope), dot(bank_axes[bank].zw, slope));
}

vec3 banks_at(vec2 position) {
	vec3 sum = vec3(0.0);
	for (int bank = 0; bank < bank_count; bank++) {
		sum += bank_at(bank, position);
	}
	return sum;
}

// The underside's height and its slopes, below waves that have these.
vec3 underside_of(vec3 waves) {
	return -waves * UNDERSIDE_RELIEF - vec3(thickness + wave_height * UNDERSIDE_RELIEF / 2.0, 0.0, 0.0);
}

// From the nearest place that is inland of a mound's side.
vec2 offshore_at(vec2 position) {
	return position - clamp(position, shore - half_size, half_size - shore);
}

// The width of a mound's side, and how fast it grows along X and Z.
vec3 side_at(vec2 inland, vec2 outward) {
	vec3 lump = noise_2d((inland / shore + outward) * 1.3) * 0.35;
	return vec3(shore * (1.0 - lump.x), -1.3 * lump.yz);
}

// How far below the top a point is, and the slopes of that. Near the underside, that counts instead.
vec4 depth_in_cloud(vec3 point, float spacing) {
	vec3 waves = waves_at(point.xz, spacing);
	vec3 top = waves + banks_at(point.xz) - vec3(dent_at(point.xz), 0.0, 0.0);
	vec3 bottom = underside_of(waves);
	vec2 offshore = offshore_at(point.xz);
	float outside = length(offshore);
	if (shore > 0.0 && outside > 0.0) {
		// The side is a quarter of an ellipse, and this is near to the distance from that.
		vec2 outward = offshore / outside;
		float rise = point.y - equator;
		vec2 radii = vec2(side_at(point.xz - offshore, outward).x, max(abs((rise > 0.0 ? top.x : bottom.x) - equator), 0.01));
		vec2 unit = vec2(outside, rise) / radii;
		vec2 normal = unit / radii / length(unit);
		return vec4(1.0 - length(unit), -outward.x * normal.x, -normal.y, -outward.y * normal.x) / length(normal);
	}
	if (top.x - point.y < point.y - bottom.x) {
		return vec4(top.x - point.y, top.y, -1.0, top.z);
	}
	return vec4(point.y - bottom.x, -bottom.y, 1.0, -bottom.z);
}

vec3 in_hole_space(int hole, vec4 point) {
	return vec3(dot(hole_rows[hole * 3], point), dot(hole_rows[hole * 3 + 1], point), dot(hole_rows[hole * 3 + 2], point));
}

vec3 half_size_of_hole(int hole) {
	return 1.0 / vec3(length(hole_rows[hole * 3].xyz), length(hole_rows[hole * 3 + 1].xyz), length(hole_rows[hole * 3 + 2].xyz));
}

// About how far inside a hole a point is. Negative outside it.
float depth_in_hole(int hole, vec3 point) {
	vec3 unit = in_hole_space(hole, vec4(point, 1.0));
	vec3 reach = half_size_of_hole(hole);
	vec3 to_sides = (1.0 - abs(unit)) * reach;
	vec3 rounded = unit * hole_forms[hole].xyz;
	float to_curve = (1.0 - length(rounded)) * (length(rounded) + 1e-3) / (length(rounded / reach) + 1e-6);
	return min(min(to_sides.x, to_sides.y), min(to_sides.z, to_curve));
}

// The same for the hole that it is deepest in, leaving out the one numbered `ignored`.
float depth_in_holes(vec3 point, int ignored) {
	float deepest = -1e9;
	for (int hole = 0; hole < hole_count; hole++) {
		deepest = max(deepest, hole == ignored ? -1e9 : depth_in_hole(hole, point));
	}
	return deepest;
}

// How much of a straight way, which is `way_length` long, lies in holes.
float length_in_holes(vec3 start, vec3 direction, float way_length) {
	float sum = 0.0;
	for (int hole = 0; hole < hole_count; hole++) {
		vec3 from = in_hole_space(hole, vec4(start, 1.0));
		vec3 along = in_hole_space(hole, vec4(direction, 0.0)) + 1e-9;
		vec3 enters = (-sign(along) - from) / along;
		vec3 leaves = (sign(along) - from) / along;
		from *= hole_forms[hole].xyz;
		along *= hole_forms[hole].xyz;
		float rate = max(dot(along, along), 1e-12);
		float nearest = -dot(from, along) / rate;
		from += along * nearest;
		float half_chord = sqrt(max(1.0 - dot(from, from), 0.0) / rate);
		float first = max(max(max(enters.x, enters.y), enters.z), max(nearest - half_chord, 0.0));
		float last = min(min(min(leaves.x, leaves.y), leaves.z), min(nearest + half_chord, way_length));
		sum += max(last - first, 0.0);
	}
	return sum;
}
