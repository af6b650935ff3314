// Darkens the edge of each eye's view during a ride.
shader_type spatial;
render_mode unshaded, depth_draw_never, depth_test_disabled, cull_disabled, shadows_disabled, fog_disabled;

uniform float strength;

// The tangent of the angle from straight ahead.
varying vec2 slant;

void vertex() {
	vec2 corner = VERTEX.xy * 2.0;
	POSITION = vec4(corner, 0.999, 1.0);
	slant = (corner + PROJECTION_MATRIX[2].xy) / vec2(PROJECTION_MATRIX[0][0], PROJECTION_MATRIX[1][1]);
}

void fragment() {
	float clear = mix(1.8, 0.35, strength);
	ALBEDO = vec3(0.0);
	ALPHA = smoothstep(clear, clear + 0.45, length(slant)) * min(strength * 5.0, 1.0);
}
