shader_type spatial;
render_mode unshaded, fog_disabled;
// A wall that looks like the stars and a blue planet. See open_water.gdshader.

#include "stars.gdshaderinc"

uniform vec3 planet_direction = vec3(0.8, 0.42, -0.42);

const float PLANET_RADIUS = 0.24;

vec3 planet(vec3 normal) {
	float height = blotches(normal * 3.0) * 0.7 + blotches(normal * 9.0) * 0.3;
	vec3 ground = mix(vec3(0.1, 0.33, 0.75), vec3(0.35, 0.6, 0.3), smoothstep(0.53, 0.56, height));
	ground = mix(ground, vec3(1.0), smoothstep(0.55, 0.8, blotches(normal * vec3(5.0, 12.0, 5.0) + 9.0)));
	return ground * (0.1 + 0.9 * smoothstep(-0.15, 0.5, dot(normal, vec3(-0.3, 0.35, 0.85))));
}

void fragment() {
	vec3 way = mat3(INV_VIEW_MATRIX) * -VIEW;
	float galaxy = smoothstep(0.4, 0.0, abs(dot(way, vec3(0.3, 0.6, 0.74)))) * blotches(way * 6.0);
	vec3 color = vec3(0.01, 0.012, 0.04) + galaxy * vec3(0.13, 0.1, 0.22) + stars(way);
	vec3 toward = normalize(planet_direction);
	vec3 aside = (way - toward * dot(way, toward)) / PLANET_RADIUS;
	float out_ = dot(way, toward) > 0.0 ? length(aside) : 9.0;
	if (out_ < 1.0) {
		color = planet(aside - toward * sqrt(1.0 - out_ * out_));
	}
	color += vec3(0.1, 0.25, 0.5) * exp(-abs(out_ - 1.0) * 18.0);
	ALBEDO = OUTPUT_IS_SRGB ? color : pow(color, vec3(2.2));
}
