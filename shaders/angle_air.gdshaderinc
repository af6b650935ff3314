// Gives each pixel the fog and the ambient light of the room that it is in. The axis adds this to
// the twins of materials when rooms have environments. Its macros need angle_cull.gdshaderinc,
// which also says why local names end in an underscore.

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
int angle_air_room(float angle_, vec4 starts_, float period_) {
	float turn_ = starts_.x + float(angle_ < starts_.y);
	bool is_other_ = mod(turn_ - angle_cull_air_turn + 0.5, max(period_, 1.0)) > 1.0;
	return is_other_ ? ANGLE_AIR_ROWS : 0;
}

// The sky's light on a surface that faces along `n_`.
vec3 angle_air_sky_light(int room_, vec3 n_) {
	int first_ = room_ + 8;
	vec4 light_ = angle_cull_air[first_];
	light_ += angle_cull_air[first_ + 1] * n_.x + angle_cull_air[first_ + 2] * n_.y + angle_cull_air[first_ + 3] * n_.z;
	light_ += angle_cull_air[first_ + 4] * n_.x * n_.y + angle_cull_air[first_ + 5] * n_.y * n_.z + angle_cull_air[first_ + 6] * n_.x * n_.z;
	light_ += angle_cull_air[first_ + 7] * (n_.x * n_.x - n_.y * n_.y) + angle_cull_air[first_ + 8] * (3.0 * n_.z * n_.z - 1.0);
	return max(light_.rgb, 0.0) * angle_cull_air[room_ + 7].x;
}

// The other room's sky. Compatibility draws skies in sRGB, and gives them their energy there too.
vec3 angle_air_sky(vec3 direction_, float level_, bool is_srgb_) {
	vec3 color_ = textureLod(angle_cull_air_sky, angle_cull_air_to_sky * direction_, level_).rgb;
	color_ *= angle_cull_air[ANGLE_AIR_ROWS + 7].x;
	return is_srgb_ ? mix(color_ / 12.92, pow((color_ + 0.055) / 1.055, vec3(2.4)), step(0.04045, color_)) : color_;
}

vec3 angle_air_fog_color(int room_, vec3 direction_, vec3 sky_) {
	vec3 color_ = mix(angle_cull_air[room_].rgb, sky_, angle_cull_air[room_ + 2].z);
	float towards_sun_ = max(dot(direction_, angle_cull_air[room_ + 3].xyz), 0.0);
	return color_ + angle_cull_air[room_ + 4].rgb * pow(towards_sun_, 8.0);
}

// A colour of the sky, as it shows through the fog.
vec3 angle_air_haze(int room_, vec3 direction_, vec3 sky_) {
	return mix(sky_, angle_air_fog_color(room_, direction_, sky_), angle_cull_air[room_ + 2].w);
}

// `ray_` runs from the eye to the pixel.
vec4 angle_air_fog(int room_, vec3 ray_, float height_) {
	float density_ = angle_cull_air[room_].w;
	vec4 depth_ = angle_cull_air[room_ + 1];
	vec4 layer_ = angle_cull_air[room_ + 2];
	float amount_ = 1.0 - exp(-length(ray_) * density_);
	if (depth_.w > 0.5) {
		amount_ = density_ * pow(smoothstep(depth_.x, depth_.y, length(ray_)), depth_.z);
	}
	amount_ = max(amount_, 1.0 - exp(min((height_ - layer_.x) * layer_.y, 0.0)));
	vec3 direction_ = normalize(ray_);
	vec3 sky_ = layer_.z > 0.0 ? angle_air_sky_light(room_, direction_) : vec3(0.0);
	return vec4(angle_air_fog_color(room_, direction_, sky_), amount_);
}

vec4 angle_air_ambient(int room_, vec3 normal_) {
	vec4 ambient_ = angle_cull_air[room_ + 6];
	if (ambient_.w > 0.5) {
		vec3 sky_ = angle_air_haze(room_, normal_, angle_air_sky_light(room_, normal_));
		ambient_.rgb = mix(ambient_.rgb, sky_, angle_cull_air[room_ + 7].y);
	}
	return ambient_;
}

vec4 angle_air_reflection(int room_, vec3 ray_, vec3 normal_, float roughness_, bool is_srgb_) {
	vec2 use_ = angle_cull_air[room_ + 7].zw;
	if (use_.x < 0.5) {
		return vec4(vec3(0.0), use_.y);
	}
	vec3 direction_ = normalize(mix(reflect(normalize(ray_), normal_), normal_, roughness_ * roughness_));
	vec3 sharp_ = angle_air_sky(direction_, sqrt(roughness_) * 8.0, is_srgb_);
	vec3 sky_ = mix(sharp_, angle_air_sky_light(room_, direction_), smoothstep(0.3, 0.9, roughness_));
	return vec4(angle_air_haze(room_, direction_, sky_), 1.0);
}

vec3 angle_air_mapped_normal(mat3 frame_, vec2 texel_, float depth_) {
	vec2 slope_ = texel_ * 2.0 - 1.0;
	return mix(frame_[2], frame_ * vec3(slope_, sqrt(max(1.0 - dot(slope_, slope_), 0.0))), depth_);
}

#define ANGLE_AIR_MAPPED_NORMAL angle_air_mapped_normal(mat3(TANGENT, BINORMAL, NORMAL), NORMAL_MAP.xy, NORMAL_MAP_DEPTH)
#define ANGLE_AIR_BEGIN(normal) int angle_air_at = angle_air_room(angle_cull_angle(angle_cull_position), angle_cull_starts, angle_cull_view.y); vec3 angle_air_ray = mat3(INV_VIEW_MATRIX) * VERTEX; vec3 angle_air_facing = mat3(INV_VIEW_MATRIX) * normalize(normal)
#define ANGLE_AIR_FOG FOG = angle_air_fog(angle_air_at, angle_air_ray, angle_air_ray.y + INV_VIEW_MATRIX[3].y)
#define ANGLE_AIR_IRRADIANCE IRRADIANCE = angle_air_ambient(angle_air_at, angle_air_facing)
#define ANGLE_AIR_RADIANCE RADIANCE = angle_air_reflection(angle_air_at, angle_air_ray, angle_air_facing, ROUGHNESS, OUTPUT_IS_SRGB)
