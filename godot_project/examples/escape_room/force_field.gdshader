// An ordinary shader. It is cut at the seam with no include and no edit.
shader_type spatial;
render_mode unshaded, blend_add, cull_disabled, fog_disabled;

uniform vec3 glow : source_color = vec3(0.2, 0.8, 1.0);

varying vec3 place;

void vertex() {
	place = VERTEX;
}

void fragment() {
	float edge = pow(1.0 - abs(dot(NORMAL, VIEW)), 2.0);
	float band = smoothstep(0.75, 1.0, sin(place.y * 30.0 - TIME * 3.0));
	ALBEDO = glow * (0.06 + 0.7 * edge + 0.3 * band);
}
