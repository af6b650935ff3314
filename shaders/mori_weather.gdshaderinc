// Snow and height fog, which a MoriWeather sets. Include it to give a shader of your own the same weather.
// Local names end in an underscore, since Godot takes one for any later uniform of the same name.

uniform float snow = 0.0;
uniform float fog_density = 0.0;
uniform float fog_level = 0.0;
uniform vec3 fog_color : source_color = vec3(0.8);

// The mean of max(0, 1 - exp(0.1 y)) between two heights.
float mean_fog(float from_, float to_) {
	// On a level line the closed form is 0 / 0.
	float rise_ = to_ - from_;
	rise_ = abs(rise_) < 0.01 ? 0.01 : rise_;
	float start_ = min(from_, 0.0);
	float end_ = min(from_ + rise_, 0.0);
	return clamp((end_ - start_ - 10.0 * (exp(0.1 * end_) - exp(0.1 * start_))) / rise_, 0.0, 1.0);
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
void weather(inout vec3 surface_tint_, inout vec3 surface_glow_, inout float surface_shine_, vec3 normal_, vec3 vertex_, vec3 eye_, mat4 to_world_) {
	if (snow > 0.0) {
		float cover_ = smoothstep(0.0, 1.0, (to_world_ * vec4(normal_, 0.0)).y) * 0.5 * snow;
		surface_tint_ = MORI_NATIVE(mix(MORI_LINEAR(surface_tint_), vec3(0.8), min(cover_, 1.0)));
	}
	if (fog_density > 0.0) {
		float mean_ = mean_fog((to_world_ * vec4(eye_, 1.0)).y - fog_level, (to_world_ * vec4(vertex_, 1.0)).y - fog_level);
		float half_clear_ = exp(-0.5 * fog_density * mean_ * distance(vertex_, eye_));
		float clear_ = half_clear_ * half_clear_;
		surface_tint_ = MORI_NATIVE(MORI_LINEAR(surface_tint_) * clear_);
		surface_shine_ *= half_clear_;
		surface_glow_ = MORI_NATIVE(mix(MORI_LINEAR(fog_color), MORI_LINEAR(surface_glow_), clear_));
	}
}
