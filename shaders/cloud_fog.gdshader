// What an eye sees from inside a cloud sea. The mesh is a grid from -1 to 1, laid over the screen.
shader_type spatial;
render_mode blend_mix, skip_vertex_transform, depth_draw_never, depth_test_disabled, cull_disabled, specular_disabled, shadows_disabled;

#include "cloud_surface.gdshaderinc"
#include "cloud_light.gdshaderinc"

const int STEPS = 6;
// The fog starts a little above the surface, to overlap the cut that the near plane makes in it.
const float OVERLAP = 0.04;

uniform float thickness;

// How far the line of sight runs through cloud, and how deep in cloud it starts.
varying float passage;
varying float immersion;

// Negative in the open.
float immersion_at(vec3 point) {
	float below_top = waves_at(point.xz, 0.0).x - dent_at(point.xz) - point.y;
	vec2 to_edge = half_size - abs(point.xz);
	return min(min(below_top, point.y + thickness), min(to_edge.x, to_edge.y));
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

	immersion = immersion_at(start);
	passage = 0.0;
	float stride = max_distance / float(STEPS);
	float before = immersion + OVERLAP;
	for (int index = 1; index <= STEPS; index++) {
		float after = immersion_at(start + sight * stride * float(index));
		passage += stride * clamp(max(before, after) / max(abs(after - before), 1e-5), 0.0, 1.0);
		before = after;
	}
	passage *= inland_at(start.xz);
	// In turn space the fog is there while the eye is on its turn.
	vec3 angle_cull_point = INV_VIEW_MATRIX[3].xyz;
}

void fragment() {
	ALBEDO = color;
	ROUGHNESS = 1.0;
	AO = 0.85;
	float through = min(passage, distance_to_scene(distance(VERTEX, EYE_OFFSET), FRAGCOORD.z, SCREEN_UV, PROJECTION_MATRIX));
	ALPHA = opacity_of(through) * smoothstep(-OVERLAP, -OVERLAP / 2.0, immersion);
}

void light() {
	float reaching = mix(0.35, 1.0, exp(-max(immersion, 0.0) / 3.0));
	DIFFUSE_LIGHT += LIGHT_COLOR / PI * scattered(NORMAL, VIEW, LIGHT, 0.5, 0.15) * reaching * ATTENUATION;
}
