// Snow and height fog, which a MoriWeather sets. Include it to give a shader of your own the same weather.

uniform float snow = 0.0;
uniform float fog_density = 0.0;
uniform float fog_level = 0.0;
uniform vec3 fog_color : source_color = vec3(0.8);

// The mean of max(0, 1 - exp(0.1 y)) between two heights.
float mean_fog(float from, float to) {
	float low = min(min(from, to), 0.0);
	float high = min(max(from, to), 0.0);
	float half_rise = 0.05 * (high - low);
	// On a level line the closed form is 0 / 0.
	float mean_exp = half_rise < 0.01 ? exp(0.05 * (low + high)) : (exp(0.1 * high) - exp(0.1 * low)) / (2.0 * half_rise);
	float share_below = max(from, to) <= 0.0 ? 1.0 : (high - low) / max(abs(to - from), 1e-6);
	return (1.0 - mean_exp) * share_below;
}

// Compatibility takes a fragment's colours as sRGB, and the others as linear.
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
#define MORI_LINEAR(color) pow(max(color, vec3(0.0)), vec3(2.2))
#define MORI_NATIVE(color) pow(color, vec3(1.0 / 2.2))
#else
#define MORI_LINEAR(color) (color)
#define MORI_NATIVE(color) (color)
#endif

// Call it last in fragment(). The fog is mixed into the surface, and so adds to the environment's own.
void weather(inout vec3 surface_tint, inout vec3 surface_glow, inout float surface_shine, vec3 normal, vec3 vertex, vec3 eye, mat4 to_world) {
	if (snow > 0.0) {
		float cover = smoothstep(0.0, 1.0, (to_world * vec4(normal, 0.0)).y) * 0.5 * snow;
		surface_tint = MORI_NATIVE(mix(MORI_LINEAR(surface_tint), vec3(0.8), min(cover, 1.0)));
	}
	if (fog_density > 0.0) {
		float mean = mean_fog((to_world * vec4(eye, 1.0)).y - fog_level, (to_world * vec4(vertex, 1.0)).y - fog_level);
		float clear = exp(-fog_density * mean * distance(vertex, eye));
		surface_tint = MORI_NATIVE(MORI_LINEAR(surface_tint) * clear);
		surface_shine *= sqrt(clear);
		surface_glow = MORI_NATIVE(mix(MORI_LINEAR(fog_color), MORI_LINEAR(surface_glow), clear));
	}
}
