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

// Call it last in fragment(). The fog is mixed into the surface, and so adds to the environment's own.
void weather(inout vec3 albedo, inout vec3 emission, inout float specular, vec3 normal, vec3 vertex, vec3 eye, mat4 to_world) {
	float upward = (to_world * vec4(normal, 0.0)).y;
	albedo = mix(albedo, vec3(0.8), min(smoothstep(0.0, 1.0, upward) * 0.5 * snow, 1.0));
	if (fog_density > 0.0) {
		float mean = mean_fog((to_world * vec4(eye, 1.0)).y - fog_level, (to_world * vec4(vertex, 1.0)).y - fog_level);
		float clear = exp(-fog_density * mean * distance(vertex, eye));
		albedo *= clear;
		specular *= sqrt(clear);
		emission = mix(fog_color, emission, clear);
	}
}
