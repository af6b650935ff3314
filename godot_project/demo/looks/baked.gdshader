shader_type spatial;
render_mode unshaded, fog_disabled;
// A room whose light is baked into its vertices' colours. UV.x is how far a vertex sways.

#include "water.gdshaderinc"

uniform float sway_speed = 7.0;
uniform bool is_under_water = false;

varying vec3 place;
varying float upward;

void vertex() {
	VERTEX.xz += sin(TIME * sway_speed * vec2(1.0, 0.8) + VERTEX.zx * 2.0 + VERTEX.y * 1.5) * UV.x;
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	upward = max(NORMAL.y, 0.0);
}

void fragment() {
	vec3 color = COLOR.rgb;
	if (is_under_water) {
		vec3 sight = place - CAMERA_POSITION_WORLD;
		color *= vec3(0.88, 0.97, 1.0) + ripples(place.xz * 3.0, TIME) * upward * 0.4;
		color = mix(water_color(normalize(sight)), color, exp(-0.012 * dot(sight, sight)));
	}
	ALBEDO = OUTPUT_IS_SRGB ? color : pow(color, vec3(2.2));
}
