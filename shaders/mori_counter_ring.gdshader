// A magic circle whose rim shows a number in binary: the lowest bit at -Z, and on clockwise from above.
shader_type spatial;
render_mode unshaded, blend_add, depth_draw_never, cull_disabled, shadows_disabled, fog_disabled;

uniform int value;
uniform int bits;
uniform vec3 color : source_color;

float line(float gap, float width, float blur) {
	return (1.0 - smoothstep(0.0, width + blur, abs(gap))) * width / (width + blur) * 1.5;
}

// The distance to a regular polygon's sides.
float polygon(float angle, float radius, float sides, float size) {
	return radius * cos(mod(angle, TAU / sides) - PI / sides) - size * cos(PI / sides);
}

void fragment() {
	vec2 place = UV * 2.0 - 1.0;
	float blur = length(fwidth(place)) * 0.6;
	float radius = length(place);
	float angle = atan(place.x, -place.y + 1e-6);
	float turn = TIME * TAU / 60.0;
	float ink = line(radius - 0.97, 0.012, blur) + line(radius - 0.69, 0.012, blur) + line(radius - 0.64, 0.006, blur);
	ink += line(radius - 0.3, 0.008, blur) + line(polygon(angle - turn, radius, 4.0, 0.3), 0.006, blur);
	ink += line(polygon(angle + turn, radius, 3.0, 0.64), 0.008, blur) + line(polygon(angle + turn + PI, radius, 3.0, 0.64), 0.008, blur);

	float slot = round(angle / TAU * float(bits));
	vec2 bead = 0.83 * vec2(sin(slot * TAU / float(bits)), -cos(slot * TAU / float(bits)));
	float gap = distance(place, bead) - min(0.1, 2.2 / float(bits));
	bool is_set = ((value >> ((int(slot) + bits) % bits)) & 1) == 1;
	ink += line(gap, 0.008, blur) + (is_set ? 1.3 * (1.0 - smoothstep(-0.03, blur, gap)) : 0.0);
	ALBEDO = color * ink;
}
