shader_type spatial;
render_mode unshaded, fog_disabled;
// A wall that looks like endless water. Its colour depends only on the direction in which each eye
// looks, so in a headset it seems infinitely far away.

#include "water.gdshaderinc"

void fragment() {
	vec3 way = mat3(INV_VIEW_MATRIX) * -VIEW;
	float around = atan(way.z, way.x);
	vec3 color = water_color(way);
	float shafts = sin(around * 17.0 + sin(TIME * 0.4)) * sin(around * 7.0 - TIME * 0.15);
	color += max(shafts, 0.0) * smoothstep(-0.05, 0.5, way.y) * smoothstep(1.0, 0.7, way.y) * 0.1;
	color += ripples(way.xz / max(way.y, 0.1) * 5.0, TIME) * smoothstep(0.3, 0.9, way.y) * 0.25;
	float reefs = 0.05 + 0.04 * sin(around * 5.0) + 0.025 * sin(around * 13.0) + 0.008 * sin(around * 41.0);
	color *= mix(0.82, 1.0, smoothstep(-0.015, 0.015, way.y - reefs));
	ALBEDO = OUTPUT_IS_SRGB ? color : pow(color, vec3(2.2));
}
