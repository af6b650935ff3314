// What an eye sees from inside a cloud sea. The mesh is a grid from -1 to 1, laid over the screen.
shader_type spatial;
render_mode blend_mix, skip_vertex_transform, depth_draw_never, depth_test_disabled, cull_disabled, specular_disabled, shadows_disabled;

#include "cloud_shape.gdshaderinc"
#include "cloud_shading.gdshaderinc"

const int STEPS = 6;

// The fog thickens from this far above the surface to as far below it.
uniform float mist;

// How far the line of sight runs through cloud, and how deep in cloud it starts.
varying float passage;
varying float immersion;
varying vec2 puff_uv;

// Negative in the open.
float immersion_at(vec3 point) {
	return min(depth_in_cloud(point, 0.0).x, -depth_in_holes(point, -1));
}

// The fog that lies above a point of this depth, in metres of full cloud.
float fog_above(float depth) {
	float misty = clamp(depth + mist, 0.0, 2.0 * mist);
	return misty * misty / (4.0 * mist) + max(depth - mist, 0.0);
}

void vertex() {
	// This is a little beyond the near plane, whichever range the renderer's depth has.
	mat4 unproject = inverse(PROJECTION_MATRIX);
	vec4 near = unproject * vec4(VERTEX.xz * 1.02, 0.999, 1.0);
	vec4 further = unproject * vec4(VERTEX.xz * 1.02, 0.5, 1.0);
	VERTEX = near.xyz / near.w;
	mat4 view_to_sea = world_to_sea * INV_VIEW_MATRIX;
	vec3 start = (view_to_sea * vec4(VERTEX, 1.0)).xyz;
	vec3 sight = mat3(view_to_sea) * normalize(further.xyz / further.w - VERTEX);
	NORMAL = vec3(0.0, 1.0, 0.0) * mat3(view_to_sea);
	vec3 ahead = mat3(MODEL_MATRIX) * (start + sight * 1.5);
	puff_uv = (ahead.xz + ahead.y * vec2(0.6, 0.8)) * puff_scale * 5.0 + puff_shift.zw;

	immersion = immersion_at(start);
	passage = 0.0;
	float stride = 1.5 * max_distance / float(STEPS);
	float before = immersion;
	for (int index = 1; index <= STEPS; index++) {
		float after = immersion_at(start + sight * stride * float(index));
		float shallower = min(before, after);
		float descent = max(abs(after - before), 0.01 * mist);
		passage += stride * (shallower > mist ? 1.0 : (fog_above(shallower + descent) - fog_above(shallower)) / descent);
		before = after;
	}
	// In turn space the fog is there while the eye is on its turn.
	vec3 angle_cull_point = INV_VIEW_MATRIX[3].xyz;
}

void fragment() {
	float daylight = exp(-max(immersion, 0.0) / 3.0);
	openness = 0.75 * daylight + 0.3 * (textureLod(puffs, puff_uv, 3.0).a - 0.5);
	thinness = 0.0;
	ALBEDO = color;
	ROUGHNESS = 1.0;
	AO = ambient_share(openness);
	EMISSION = unshadowed_sun(ALBEDO, NORMAL, VIEW, VIEW_MATRIX, openness, thinness);
	float through = min(passage, distance_to_scene(distance(VERTEX, EYE_OFFSET), FRAGCOORD.z, SCREEN_UV, PROJECTION_MATRIX));
	// It is whole a little above the surface, to cover the cut that the near plane makes in that.
	ALPHA = opacity_of(through) * smoothstep(-mist - 0.04, -0.02, immersion);
}
