// Laid over what a hand could grab.
shader_type spatial;
render_mode unshaded, blend_add, depth_draw_never, shadows_disabled, fog_disabled;

void fragment() {
	ALBEDO = vec3(1.0, 0.85, 0.5) * (0.12 + 0.7 * pow(1.0 - abs(dot(NORMAL, VIEW)), 2.0));
}
