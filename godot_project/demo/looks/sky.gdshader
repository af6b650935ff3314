shader_type sky;

#include "stars.gdshaderinc"

uniform vec3 top_color : source_color = vec3(0.2, 0.4, 0.8);
uniform vec3 horizon_color : source_color = vec3(0.9, 0.8, 0.7);
uniform float starlight = 0.0;

void sky() {
	float height = max(EYEDIR.y, 0.0);
	float to_sun = max(dot(EYEDIR, LIGHT0_DIRECTION), 0.0);
	// Mixed as sRGB, so that the gradient is the same in all renderers.
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	float gamma = 1.0;
#else
	float gamma = 2.2;
#endif
	vec3 color = mix(pow(top_color, vec3(1.0 / gamma)), pow(horizon_color, vec3(1.0 / gamma)), exp(-3.5 * height));
	color += LIGHT0_COLOR * (0.2 * pow(to_sun, 24.0) * smoothstep(0.0, 0.08, height) + smoothstep(0.9992, 0.9995, to_sun));
	if (starlight > 0.0) {
		color += stars(EYEDIR) * starlight * smoothstep(0.03, 0.25, height);
	}
	COLOR = pow(color, vec3(gamma));
}
