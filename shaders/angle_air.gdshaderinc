// Gives each pixel the fog and the ambient light of the room that it is in. The axis adds this to
// the twins of materials when rooms have environments. Its macros need angle_cull.gdshaderinc.

// The rows of one room, as `Air::rows` in the core writes them. The viewer's room comes first, and
// then the one that is seen through the doorway.
#define ANGLE_AIR_ROWS 17
uniform vec4 angle_cull_air[34];
// The turn of the viewer's room, modulo the period.
uniform float angle_cull_air_turn;
// The other room's sky, and how a direction in the world is turned to look it up.
uniform samplerCube angle_cull_air_sky : filter_linear_mipmap, hint_default_black;
uniform mat3 angle_cull_air_to_sky;

// The first row of the room that is seen at an angle.
int angle_air_room(float angle, vec4 starts, float period) {
	float turn = starts.x + float(angle < starts.y);
	bool is_other = mod(turn - angle_cull_air_turn + 0.5, max(period, 1.0)) > 1.0;
	return is_other ? ANGLE_AIR_ROWS : 0;
}

// The sky's light on a surface that faces along `n`.
vec3 angle_air_sky_light(int room, vec3 n) {
	int first = room + 8;
	vec4 light = angle_cull_air[first];
	light += angle_cull_air[first + 1] * n.x + angle_cull_air[first + 2] * n.y + angle_cull_air[first + 3] * n.z;
	light += angle_cull_air[first + 4] * n.x * n.y + angle_cull_air[first + 5] * n.y * n.z + angle_cull_air[first + 6] * n.x * n.z;
	light += angle_cull_air[first + 7] * (n.x * n.x - n.y * n.y) + angle_cull_air[first + 8] * (3.0 * n.z * n.z - 1.0);
	return max(light.rgb, 0.0) * angle_cull_air[room + 7].x;
}

// The other room's sky. Compatibility draws skies in sRGB, and gives them their energy there too.
vec3 angle_air_sky(vec3 direction, float level, bool is_srgb) {
	vec3 color = textureLod(angle_cull_air_sky, angle_cull_air_to_sky * direction, level).rgb;
	color *= angle_cull_air[ANGLE_AIR_ROWS + 7].x;
	return is_srgb ? mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color)) : color;
}

vec3 angle_air_fog_color(int room, vec3 direction, vec3 sky) {
	vec3 color = mix(angle_cull_air[room].rgb, sky, angle_cull_air[room + 2].z);
	float towards_sun = max(dot(direction, angle_cull_air[room + 3].xyz), 0.0);
	return color + angle_cull_air[room + 4].rgb * pow(towards_sun, 8.0);
}

// A colour of the sky, as it shows through the fog.
vec3 angle_air_haze(int room, vec3 direction, vec3 sky) {
	return mix(sky, angle_air_fog_color(room, direction, sky), angle_cull_air[room + 2].w);
}

// `ray` runs from the eye to the pixel.
vec4 angle_air_fog(int room, vec3 ray, float height) {
	float density = angle_cull_air[room].w;
	vec4 depth = angle_cull_air[room + 1];
	vec4 layer = angle_cull_air[room + 2];
	float amount = 1.0 - exp(-length(ray) * density);
	if (depth.w > 0.5) {
		amount = density * pow(smoothstep(depth.x, depth.y, length(ray)), depth.z);
	}
	amount = max(amount, 1.0 - exp(min((height - layer.x) * layer.y, 0.0)));
	vec3 direction = normalize(ray);
	vec3 sky = layer.z > 0.0 ? angle_air_sky_light(room, direction) : vec3(0.0);
	return vec4(angle_air_fog_color(room, direction, sky), amount);
}

vec4 angle_air_ambient(int room, vec3 normal) {
	vec4 ambient = angle_cull_air[room + 6];
	if (ambient.w > 0.5) {
		vec3 sky = angle_air_haze(room, normal, angle_air_sky_light(room, normal));
		ambient.rgb = mix(ambient.rgb, sky, angle_cull_air[room + 7].y);
	}
	return ambient;
}

vec4 angle_air_reflection(int room, vec3 ray, vec3 normal, float roughness, bool is_srgb) {
	vec2 use = angle_cull_air[room + 7].zw;
	if (use.x < 0.5) {
		return vec4(vec3(0.0), use.y);
	}
	vec3 direction = normalize(mix(reflect(normalize(ray), normal), normal, roughness * roughness));
	vec3 sharp = angle_air_sky(direction, sqrt(roughness) * 8.0, is_srgb);
	vec3 sky = mix(sharp, angle_air_sky_light(room, direction), smoothstep(0.3, 0.9, roughness));
	return vec4(angle_air_haze(room, direction, sky), 1.0);
}

vec3 angle_air_mapped_normal(mat3 frame, vec2 texel, float depth) {
	vec2 slope = texel * 2.0 - 1.0;
	return mix(frame[2], frame * vec3(slope, sqrt(max(1.0 - dot(slope, slope), 0.0))), depth);
}

#define ANGLE_AIR_MAPPED_NORMAL angle_air_mapped_normal(mat3(TANGENT, BINORMAL, NORMAL), NORMAL_MAP.xy, NORMAL_MAP_DEPTH)
#define ANGLE_AIR_BEGIN(normal) int angle_air_at = angle_air_room(angle_cull_angle(angle_cull_position), angle_cull_starts, angle_cull_view.y); vec3 angle_air_ray = mat3(INV_VIEW_MATRIX) * VERTEX; vec3 angle_air_facing = mat3(INV_VIEW_MATRIX) * normalize(normal)
#define ANGLE_AIR_FOG FOG = angle_air_fog(angle_air_at, angle_air_ray, angle_air_ray.y + INV_VIEW_MATRIX[3].y)
#define ANGLE_AIR_IRRADIANCE IRRADIANCE = angle_air_ambient(angle_air_at, angle_air_facing)
#define ANGLE_AIR_RADIANCE RADIANCE = angle_air_reflection(angle_air_at, angle_air_ray, angle_air_facing, ROUGHNESS, OUTPUT_IS_SRGB)
