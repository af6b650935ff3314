// Goes into a copy of the material of anything that is in a cloud sea, with a prefix on every name.
// See rust/core/src/cloud_sea/fade_text.rs.

#include "cloud_shape.gdshaderinc"
#include "cloud_light.gdshaderinc"

// Whether the sea's fog is being drawn, and how deep in cloud the camera is.
uniform bool has_fog;
uniform float eye_immersion;
// No cloud is above this.
uniform float highest;

// How much of the way from a point to the eye is through cloud.
float passage_to_eye(vec3 point, vec3 to_eye, float from_eye) {
	if (point.y > highest && !has_fog) {
		return 0.0;
	}
	vec4 depth = depth_in_cloud(point, spacing_at(point.xz));
	float passage = 0.0;
	if (eye_immersion > 0.0) {
		passage = from_eye * eye_immersion / (eye_immersion + max(-depth.x, 0.0));
	} else if (depth.x > -0.03) {
		// The mesh may lie a little above the waves.
		passage = clamp(depth.x / max(-dot(depth.yzw, to_eye), 0.08), 2e-3, max(from_eye, 2e-3));
	}
	return passage - length_in_holes(point, to_eye, passage);
}

// The share of a pixel that shows, and its depth. The sea has been drawn by now, so what lies in it
// has to be brought in front of its surface.
vec2 sinking(vec3 in_view, vec3 eye, float own_depth, vec2 screen_uv, mat4 view_to_world, mat4 projection, bool is_see_through) {
	bool is_orthogonal = projection[3][3] == 1.0;
	float from_eye = distance(in_view, eye);
	vec3 to_eye = is_orthogonal ? vec3(0.0, 0.0, 1.0) : (eye - in_view) / from_eye;
	vec3 point = (world_to_sea * (view_to_world * vec4(in_view, 1.0))).xyz;
	float passage = passage_to_eye(point, mat3(world_to_sea) * (mat3(view_to_world) * to_eye), from_eye);
	if (passage < 1e-3 && (is_see_through || !has_fog)) {
		return vec2(is_see_through ? 1.0 : 0.0, own_depth);
	}
#ifdef DEPTH_FADE
	if (distance_to_scene(from_eye, own_depth, screen_uv, projection) <= 0.0) {
		return vec2(0.0);
	}
#endif
	float pull = 0.01 * from_eye + (eye_immersion > 0.0 ? 0.0 : 1.2 * passage + 0.05);
	float depth = own_depth;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	depth = depth * 2.0 - 1.0;
#endif
	depth += is_orthogonal ? pull * projection[2][2] : (depth + projection[2][2]) * pull / max(from_eye - pull, 1e-3);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	depth = depth * 0.5 + 0.5;
#endif
	return vec2(1.0 - opacity_of(passage), min(depth, 1.0));
}
