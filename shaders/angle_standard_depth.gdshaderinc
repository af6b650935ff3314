// The features of angle_standard.gdshaderinc that look into a surface, or at what is behind it.

#ifdef HEIGHTMAP_ENABLED
uniform sampler2D heightmap_texture : hint_default_black, SMOOTH_SAMPLING;
uniform float heightmap_scale;
uniform int heightmap_min_layers;
uniform int heightmap_max_layers;
uniform bool heightmap_flip_tangent;
uniform bool heightmap_flip_binormal;
uniform bool heightmap_flip_texture;

// How far the relief lies below the surface, from 0 to 1.
float relief_depth(vec2 at) {
	float height = texture(heightmap_texture, at).r;
	return heightmap_flip_texture ? height : 1.0 - height;
}

// Where the line of sight meets the relief. `to_eye` is in the surface's tangent space.
vec2 parallax(vec2 start, vec3 to_eye) {
	vec2 flips = vec2(heightmap_flip_tangent ? -1.0 : 1.0, heightmap_flip_binormal ? 1.0 : -1.0);
	vec2 slide = -to_eye.xy * flips * heightmap_scale / 100.0;
#ifdef HEIGHTMAP_DEEP_PARALLAX
	float stride = 1.0 / mix(float(heightmap_max_layers), float(heightmap_min_layers), abs(to_eye.z));
	float sunk = 0.0;
	float clearance = relief_depth(start);
	float last_clearance = clearance + stride;
	while (clearance > 0.0) {
		sunk += stride;
		last_clearance = clearance;
		clearance = relief_depth(start + slide * sunk) - sunk;
	}
	return start + slide * (sunk - stride * clearance / (clearance - last_clearance));
#else
	return start + slide * relief_depth(start);
#endif
}
#endif

#if defined(REFRACTION_ENABLED) || defined(PROXIMITY_FADE_ENABLED)
uniform sampler2D depth_behind : hint_depth_texture, repeat_disable, filter_nearest;

// In view space, the Z of what has been drawn at `probed`, if it lay along the pixel at `screen`.
float z_behind(vec2 screen, vec2 probed, mat4 inverse_projection, float far) {
	float depth = mix(far, 1.0, textureLod(depth_behind, probed, 0.0).r);
	return angle_cull_unproject(inverse_projection, vec4(screen * 2.0 - 1.0, depth, 1.0)).z;
}
#define GAP_BEHIND(probed) (VERTEX.z - z_behind(SCREEN_UV, probed, INV_PROJECTION_MATRIX, CLIP_SPACE_FAR))
#endif

#ifdef REFRACTION_ENABLED
uniform sampler2D color_behind : hint_screen_texture, repeat_disable, filter_linear_mipmap;
uniform sampler2D refraction_texture : SAMPLING;
uniform float refraction_scale;
uniform int refraction_texture_channel;
#endif
#ifdef PROXIMITY_FADE_ENABLED
uniform float proximity_fade_distance;
#endif

#ifdef DISTANCE_FADE
uniform float distance_fade_min_distance;
uniform float distance_fade_max_distance;

float distance_fade(float distance_away) {
	return smoothstep(distance_fade_min_distance, distance_fade_max_distance, distance_away);
}

// Jimenez's interleaved gradient noise, which the engine dithers with too.
float dither_at(vec2 pixel) {
	return max(fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715)))), 0.001);
}
#endif
