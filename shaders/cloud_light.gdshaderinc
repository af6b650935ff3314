// How cloud hides what is in it, and how it is lit.

uniform vec3 color : source_color;
uniform float density;
uniform float max_distance;
uniform float rim;
#ifdef DEPTH_FADE
uniform highp sampler2D scene_depth : hint_depth_texture, filter_nearest, repeat_disable;
#endif

// From a fragment, which is `from_eye` metres away, to the opaque scene behind it. It compares the two
// depths, since in stereo unprojecting one of them can be out by a fifth.
float distance_to_scene(float from_eye, float own_depth, vec2 screen_uv, mat4 projection) {
#ifdef DEPTH_FADE
	vec2 depths = vec2(own_depth, textureLod(scene_depth, screen_uv, 0.0).r);
	if (depths.y == 0.0) {
		return max_distance;
	}
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	depths = depths * 2.0 - 1.0;
#endif
	bool is_orthogonal = projection[3][3] == 1.0;
	float per_depth = is_orthogonal ? 1.0 / projection[2][2] : from_eye / (depths.y + projection[2][2]);
	return max((depths.x - depths.y) * per_depth, 0.0);
#else
	return max_distance;
#endif
}

float opacity_of(float passage_length) {
	return clamp(min(passage_length, max_distance) / max_distance * density, 0.0, 1.0);
}

// Light spreads inside cloud: it wraps round the heaps, and glows through whatever is thin.
float scattered(vec3 normal, vec3 view, vec3 light, float openness, float thinness) {
	float wrapped = smoothstep(-0.6, 1.0, dot(normal, light));
	float backlight = 0.5 - 0.5 * dot(view, light);
	backlight *= backlight;
	return wrapped * mix(0.3, 1.0, openness) + rim * thinness * (0.15 + backlight * backlight);
}
