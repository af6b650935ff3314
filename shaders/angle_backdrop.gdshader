// Draws the next room's sky wherever that room is seen and nothing else has been drawn.
shader_type spatial;
render_mode unshaded, fog_disabled, cull_disabled, depth_draw_never, shadows_disabled;

#include "angle_cull.gdshaderinc"
#include "angle_air.gdshaderinc"

void vertex() {
	POSITION = vec4(VERTEX.xy, CLIP_SPACE_FAR, 1.0);
	ANGLE_CULL_VERTEX;
}

void fragment() {
	// Two points on the pixel's ray give its direction, for either eye and any projection.
	vec2 screen = SCREEN_UV * 2.0 - 1.0;
	vec3 near = angle_cull_unproject(INV_PROJECTION_MATRIX, vec4(screen, 1.0, 1.0));
	vec3 further = angle_cull_unproject(INV_PROJECTION_MATRIX, vec4(screen, 0.1, 1.0));
	vec3 direction = normalize(mat3(INV_VIEW_MATRIX) * (further - near));
	float angle = angle_cull_angle((mat3(angle_cull_world_to_axis) * direction).xz);
	int room = angle_air_room(angle, angle_cull_starts, angle_cull_view.y);
	if (room == 0) {
		discard;
	}
	vec4 background = angle_cull_air[room + 5];
	vec3 sky = background.w > 0.5 ? background.rgb : angle_air_sky(direction, 0.0, OUTPUT_IS_SRGB);
	vec3 color = angle_air_haze(room, direction, sky);
	vec3 encoded = mix(color * 12.92, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
	ALBEDO = OUTPUT_IS_SRGB ? encoded : color;
	ALPHA = 1.0;
}
