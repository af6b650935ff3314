// A spray of leaves, cut out of a square card.
shader_type spatial;
render_mode cull_disabled, diffuse_lambert_wrap, specular_disabled;

#include "value_noise.gdshaderinc"

uniform vec3 dark_color : source_color = vec3(0.2, 0.4, 0.17);
uniform vec3 light_color : source_color = vec3(0.56, 0.7, 0.24);

varying float patch_tone;

void vertex() {
	patch_tone = noise_3d(VERTEX * 0.35).x;
}

void fragment() {
	// One pointed leaf in each cell, turned at random.
	vec2 grid = UV * 5.0;
	float character = lattice_value(ivec3(ivec2(grid), 2));
	float angle = character * TAU;
	vec2 leaf = mat2(vec2(cos(angle), sin(angle)), vec2(-sin(angle), cos(angle))) * (fract(grid) - 0.5) * 1.8;
	// Far away the leaves broaden, so that a crown does not thin out into sparkle.
	float breadth = 0.55 + min(length(fwidth(grid)) * 1.5, 1.0);
	if (abs(leaf.y) > breadth * (1.0 - leaf.x * leaf.x) || length(floor(grid) - 2.0) > 2.4) {
		discard;
	}
	ALBEDO = mix(dark_color, light_color, patch_tone * 0.75 + fract(character * 9.0) * 0.25);
	BACKLIGHT = light_color * 0.6;
	// The normal is the crown's, whichever side of the card is seen.
	NORMAL = FRONT_FACING ? NORMAL : -NORMAL;
}
