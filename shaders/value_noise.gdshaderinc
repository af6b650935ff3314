// Value noise, bit for bit that of rust/core/src/cloud_sea/waves.rs.

float lattice_value(ivec3 corner) {
	uvec3 wrapped = uvec3(corner & ivec3(1023));
	uint bits = (wrapped.x | (wrapped.y << 10u) | (wrapped.z << 20u)) * 0x9E3779B1u;
	bits = (bits ^ (bits >> 15u)) * 0x85EBCA77u;
	bits = (bits ^ (bits >> 13u)) * 0xC2B2AE3Du;
	return float(bits >> 8u) / 16777216.0;
}

vec4 lattice_layer(ivec3 corner) {
	return vec4(
			lattice_value(corner), lattice_value(corner + ivec3(1, 0, 0)),
			lattice_value(corner + ivec3(0, 0, 1)), lattice_value(corner + ivec3(1, 0, 1)));
}

// The value between four corners, and its slopes along both axes.
vec3 blend_corners(vec4 corners, vec2 within) {
	vec2 weight = within * within * (3.0 - 2.0 * within);
	vec2 edges = mix(corners.xz, corners.yw, weight.x);
	vec2 rise = vec2(mix(corners.y - corners.x, corners.w - corners.z, weight.y), edges.y - edges.x);
	return vec3(mix(edges.x, edges.y, weight.y), rise * 6.0 * within * (1.0 - within));
}

// The value, from 0 to 1, and its slopes along X and Z.
vec3 noise_3d(vec3 point) {
	ivec3 cell = ivec3(floor(point));
	vec3 within = point - floor(point);
	vec4 corners = mix(lattice_layer(cell), lattice_layer(cell + ivec3(0, 1, 0)), smoothstep(0.0, 1.0, within.y));
	return blend_corners(corners, within.xz);
}

vec3 noise_2d(vec2 point) {
	ivec2 cell = ivec2(floor(point));
	return blend_corners(lattice_layer(ivec3(cell.x, 0, cell.y)), fract(point));
}
