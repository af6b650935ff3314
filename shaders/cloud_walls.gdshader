// The cloud round the holes in a sea. The mesh is a cube for each, with its number in U.
shader_type spatial;
render_mode blend_mix, depth_draw_always, specular_disabled;

#include "cloud_shape.gdshaderinc"
#include "cloud_shading.gdshaderinc"

uniform float puffiness;

varying vec3 sea_point;
varying flat int own_hole;

void vertex() {
	own_hole = int(UV.x + 0.5);
	vec3 rounded = VERTEX * hole_forms[own_hole].xyz;
	float on_cube = max(max(abs(rounded.x), abs(rounded.y)), abs(rounded.z));
	vec3 unit = VERTEX - rounded + rounded * on_cube / max(length(rounded), 1e-6);
	mat4 to_unit = transpose(mat4(hole_rows[own_hole * 3], hole_rows[own_hole * 3 + 1], hole_rows[own_hole * 3 + 2], vec4(0.0, 0.0, 0.0, 1.0)));
	VERTEX = own_hole < hole_count ? (inverse(to_unit) * vec4(unit, 1.0)).xyz : vec3(0.0);
	sea_point = VERTEX;
	// Cloud has no corners, and its light comes from above.
	NORMAL = normalize(normalize(-unit * mat3(to_unit) + 1e-6) + vec3(0.0, 0.9, 0.0));
}

void fragment() {
	float depth = depth_in_cloud(sea_point, 0.0).x;
	if (depth < -0.03 || depth_in_holes(sea_point, own_hole) > 0.0) {
		discard;
	}
	vec3 behind = mat3(MODEL_MATRIX) * sea_point - mat3(INV_VIEW_MATRIX) * VIEW * 0.3;
	vec2 uv = (behind.xz + behind.y * vec2(0.6, 0.8)) * puff_scale * 5.0 + puff_shift.zw;
	float heaped = texture(puffs, uv, softness).a + texture(puffs, uv.yx * 0.4 - behind.y * puff_scale * vec2(2.5, -1.0)).a - 1.0;
	openness = clamp(0.25 + 0.5 * exp(-max(depth, 0.0) / 2.0) + 0.7 * heaped * puffiness, 0.0, 1.0);
	thinness = 0.0;
	ALBEDO = color;
	ROUGHNESS = 1.0;
	AO = ambient_share(openness);
	EMISSION = unshadowed_sun(ALBEDO, NORMAL, VIEW, VIEW_MATRIX, openness, thinness);
	// Only a rising line of sight comes out of the cloud just behind the rim.
	float rim_width = 0.6 * softness * smoothstep(0.0, 0.3, -(mat3(INV_VIEW_MATRIX) * VIEW).y);
	ALPHA = smoothstep(-0.04, rim_width * (1.0 - heaped) - 0.03, depth) * opacity_of(distance_to_scene(distance(VERTEX, EYE_OFFSET), FRAGCOORD.z, SCREEN_UV, PROJECTION_MATRIX));
}
