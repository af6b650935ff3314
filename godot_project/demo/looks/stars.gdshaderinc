float scatter(vec3 cell) {
	cell = fract(cell * vec3(0.1379, 0.1731, 0.1193));
	cell += dot(cell, cell.yzx + 23.7);
	return fract((cell.x + cell.y) * cell.z);
}

// Smooth noise from 0 to 1.
float blotches(vec3 at) {
	vec3 cell = floor(at);
	vec3 share = smoothstep(0.0, 1.0, fract(at));
	vec2 step_ = vec2(0.0, 1.0);
	vec4 near = vec4(scatter(cell), scatter(cell + step_.yxx), scatter(cell + step_.xyx), scatter(cell + step_.yyx));
	cell.z += 1.0;
	vec4 far = vec4(scatter(cell), scatter(cell + step_.yxx), scatter(cell + step_.xyx), scatter(cell + step_.yyx));
	vec4 square = mix(near, far, share.z);
	vec2 line = mix(square.xy, square.zw, share.y);
	return mix(line.x, line.y, share.x);
}

// How bright a star there is in a direction, from 0 to 1.
float stars(vec3 way) {
	vec3 cell = floor(way * 70.0);
	vec3 middle = 0.3 + 0.4 * vec3(scatter(cell + 7.0), scatter(cell + 19.0), scatter(cell + 31.0));
	float size = smoothstep(0.6, 1.0, scatter(cell));
	return smoothstep(0.1 + 0.14 * size, 0.02, distance(fract(way * 70.0), middle)) * size;
}
