// A spray of leaves, cut out of a square card with no texture. Saved scenes use it as a `leaf_material`.
shader_type spatial;
render_mode cull_disabled, diffuse_lambert_wrap, specular_disabled;

#include "value_noise.gdshaderinc"
#include "mori_weather.gdshaderinc"

uniform vec3 dark_color : source_color = vec3(0.11, 0.29, 0.16);
uniform vec3 light_color : source_color = vec3(0.5, 0.65, 0.22);

varying float patch_tone;

void vertex() {
	patch_tone = noise_3d(VERTEX * 0.22).x;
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
	// The vertex colour tells how open to the sky the spray is.
	ALBEDO = mix(dark_color, light_color, COLOR.r * COLOR.r * 0.55 + patch_tone * 0.3 + fract(character * 9.0) * 0.15);
	AO = mix(0.35, 1.0, COLOR.r);
	BACKLIGHT = ALBEDO * 0.9;
	// The normal is the crown's, whichever side of the card is seen.
	NORMAL = FRONT_FACING ? NORMAL : -NORMAL;
	weather(ALBEDO, EMISSION, SPECULAR, NORMAL, VERTEX, EYE_OFFSET, INV_VIEW_MATRIX);
}
