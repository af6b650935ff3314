// Stands in for a BaseMaterial3D at the seam. The library puts the render modes, SAMPLING and a
// define for each feature in front of this. Uniforms are named after the material's properties.

#include "angle_cull.gdshaderinc"
#include "angle_standard_depth.gdshaderinc"

uniform vec4 albedo_color : source_color = vec4(1.0);
uniform sampler2D albedo_texture : source_color, SAMPLING;
uniform vec3 uv1_scale = vec3(1.0);
uniform vec3 uv1_offset;
uniform float metallic;
uniform float metallic_specular = 0.5;
uniform float roughness = 1.0;
uniform float grow_amount;
uniform float alpha_scissor_threshold;
uniform float alpha_hash_scale;
uniform float alpha_antialiasing_edge;
uniform vec3 uv2_scale = vec3(1.0);
uniform vec3 uv2_offset;
uniform float point_size;
uniform float z_clip_scale;
uniform float fov_override;

#ifdef ORM
uniform sampler2D orm_texture : hint_default_white, SAMPLING;
#else
uniform sampler2D metallic_texture : hint_default_white, SAMPLING;
uniform sampler2D roughness_texture : hint_default_white, SAMPLING;
uniform int metallic_texture_channel;
uniform int roughness_texture_channel;
#endif
#ifdef NORMAL_ENABLED
uniform sampler2D normal_texture : hint_normal, SAMPLING;
uniform float normal_scale;
#endif
#ifdef EMISSION_ENABLED
uniform sampler2D emission_texture : source_color, hint_default_black, SAMPLING;
uniform vec4 emission : source_color;
uniform float emission_energy_multiplier;
uniform int emission_operator;
#endif
#ifdef AO_ENABLED
uniform sampler2D ao_texture : hint_default_white, SAMPLING;
uniform int ao_texture_channel;
uniform float ao_light_affect;
#endif
#ifdef RIM_ENABLED
uniform sampler2D rim_texture : hint_default_white, SAMPLING;
uniform float rim;
uniform float rim_tint;
#endif
#ifdef CLEARCOAT_ENABLED
uniform sampler2D clearcoat_texture : hint_default_white, SAMPLING;
uniform float clearcoat;
uniform float clearcoat_roughness;
#endif
#ifdef BACKLIGHT_ENABLED
uniform sampler2D backlight_texture : hint_default_black, SAMPLING;
uniform vec4 backlight : source_color;
#endif
#ifdef ALBEDO_TEXTURE_MSDF
uniform float msdf_pixel_range;
uniform float msdf_outline_size;
#endif
#ifdef BENT_NORMAL_ENABLED
uniform sampler2D bent_normal_texture : hint_normal, SAMPLING;
#endif
#ifdef ANISOTROPY_ENABLED
uniform sampler2D anisotropy_flowmap : hint_anisotropy, SAMPLING;
uniform float anisotropy;
#endif
#ifdef SUBSURF_SCATTER_ENABLED
uniform sampler2D subsurf_scatter_texture : hint_default_white, SAMPLING;
uniform float subsurf_scatter_strength;
#endif
#ifdef SUBSURF_SCATTER_TRANSMITTANCE_ENABLED
uniform sampler2D subsurf_scatter_transmittance_texture : hint_default_white, SAMPLING;
uniform vec4 subsurf_scatter_transmittance_color : source_color;
uniform float subsurf_scatter_transmittance_depth;
uniform float subsurf_scatter_transmittance_boost;
#endif
#ifdef DETAIL_ENABLED
uniform sampler2D detail_albedo : source_color, SAMPLING;
uniform sampler2D detail_normal : hint_normal, SAMPLING;
uniform sampler2D detail_mask : hint_default_white, SAMPLING;
uniform int detail_blend_mode;
#endif
#ifdef BILLBOARD_PARTICLES
uniform int particles_anim_h_frames;
uniform int particles_anim_v_frames;
uniform bool particles_anim_loop;
#endif

vec4 sample_planes(sampler2D map, vec3 at, vec3 weights) {
	return mat4(texture(map, vec2(-at.z, at.y)), texture(map, at.xz), texture(map, at.xy), vec4(0.0)) * vec4(weights, 0.0);
}

vec3 weigh_planes(vec3 normal, float sharpness) {
	vec3 weights = pow(abs(normal), vec3(sharpness));
	return weights / (weights.x + weights.y + weights.z);
}

#ifdef UV1_TRIPLANAR
uniform float uv1_triplanar_sharpness;
varying vec3 solid_uv;
varying vec3 plane_weights;
#define SAMPLE(map) sample_planes(map, solid_uv, plane_weights)
#else
#define SAMPLE(map) texture(map, uv)
#endif

#ifdef UV2_TRIPLANAR
uniform float uv2_triplanar_sharpness;
varying vec3 solid_uv2;
varying vec3 plane_weights2;
#define SAMPLE_UV2(map) sample_planes(map, solid_uv2, plane_weights2)
#elif defined(DETAIL_ON_UV2) && defined(HEIGHTMAP_ENABLED)
// The engine shifts the second layer by the whole of the first one's coordinates.
#define SAMPLE_UV2(map) texture(map, UV2 - uv)
#else
#define SAMPLE_UV2(map) texture(map, UV2)
#endif

float channel_of(vec4 texel, int channel) {
	return channel < 4 ? texel[channel] : (texel.r + texel.g + texel.b) / 3.0;
}

vec3 to_linear(vec3 srgb) {
	return mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
}

vec3 to_srgb(vec3 linear) {
	return mix(linear * 12.92, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}

void vertex() {
#ifdef VERTEX_COLOR_IS_SRGB
	COLOR.rgb = OUTPUT_IS_SRGB ? COLOR.rgb : to_linear(COLOR.rgb);
#endif
	ROUGHNESS = roughness;

#if defined(UV1_TRIPLANAR) || defined(UV2_TRIPLANAR)
	vec3 facing = NORMAL;
	vec3 place = VERTEX;
	mat3 to_local = mat3(1.0);
#ifdef UV1_WORLD_TRIPLANAR
	facing = MODEL_NORMAL_MATRIX * NORMAL;
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	to_local = inverse(MODEL_NORMAL_MATRIX);
#endif
	facing = abs(facing);
	TANGENT = to_local * normalize(vec3(facing.y + facing.z, 0.0, -facing.x));
	BINORMAL = to_local * normalize(vec3(0.0, facing.x + facing.z, -facing.y));
#endif
#ifdef UV1_TRIPLANAR
	plane_weights = weigh_planes(facing, uv1_triplanar_sharpness);
	solid_uv = (place * uv1_scale + uv1_offset) * vec3(1.0, -1.0, 1.0);
#else
	UV = UV * uv1_scale.xy + uv1_offset.xy;
#endif
#ifdef UV2_TRIPLANAR
	mat4 to_layer = mat4(1.0);
#ifdef UV2_WORLD_TRIPLANAR
	to_layer = MODEL_MATRIX;
#endif
	plane_weights2 = weigh_planes(mat3(to_layer) * NORMAL, uv2_triplanar_sharpness);
	solid_uv2 = ((to_layer * vec4(VERTEX, 1.0)).xyz * uv2_scale + uv2_offset) * vec3(1.0, -1.0, 1.0);
#elif defined(SCALED_UV2)
	UV2 = UV2 * uv2_scale.xy + uv2_offset.xy;
#endif
#ifdef USE_POINT_SIZE
	POINT_SIZE = point_size;
#endif
#ifdef GROW
	VERTEX += NORMAL * grow_amount;
#endif

	mat4 model = MODEL_MATRIX;
#ifdef BILLBOARD
	mat3 turned = mat3(MAIN_CAM_INV_VIEW_MATRIX);
#ifdef BILLBOARD_UPRIGHT
	vec3 up = vec3(0.0, 1.0, 0.0);
	turned = mat3(normalize(cross(up, turned[2])), up, normalize(cross(turned[0], up)));
#endif
#ifdef BILLBOARD_PARTICLES
	vec2 spin = vec2(cos(INSTANCE_CUSTOM.x), sin(INSTANCE_CUSTOM.x));
	turned = mat3(normalize(INV_VIEW_MATRIX[0].xyz), normalize(INV_VIEW_MATRIX[1].xyz), normalize(INV_VIEW_MATRIX[2].xyz));
	turned = mat3(turned * vec3(spin.x, -spin.y, 0.0), turned * vec3(spin.yx, 0.0), turned[2]);
	ivec2 sheet = ivec2(particles_anim_h_frames, particles_anim_v_frames);
	float count = float(sheet.x * sheet.y);
	float progress = floor(INSTANCE_CUSTOM.z * count);
	int frame = int(particles_anim_loop ? mod(progress, count) : clamp(progress, 0.0, count - 1.0));
	UV = (UV + vec2(ivec2(frame % sheet.x, frame / sheet.x))) / vec2(sheet);
#endif
	for (int axis = 0; axis < 3; axis++) {
		float scale = 1.0;
#ifdef BILLBOARD_KEEP_SCALE
		scale = length(model[axis].xyz);
#endif
		model[axis] = vec4(turned[axis] * scale, 0.0);
	}
	MODELVIEW_MATRIX = VIEW_MATRIX * model;
	MODELVIEW_NORMAL_MATRIX = mat3(MODELVIEW_MATRIX);
#endif
#ifdef FIXED_SIZE
	vec3 origin = MODELVIEW_MATRIX[3].xyz;
	float size = IS_MULTIVIEW ? length(origin) : -origin.z;
	if (PROJECTION_MATRIX[3][3] != 0.0) {
		size = abs(1.0 / PROJECTION_MATRIX[1][1]);
	}
	mat4 enlarged = mat4(mat3(size));
	model = model * enlarged;
	MODELVIEW_MATRIX = MODELVIEW_MATRIX * enlarged;
#endif
#ifdef USE_Z_CLIP_SCALE
	Z_CLIP_SCALE = z_clip_scale;
#endif
#ifdef USE_FOV_OVERRIDE
	if (!IN_SHADOW_PASS) {
		float zoom = 1.0 / (tan(radians(fov_override) / 2.0) * abs(PROJECTION_MATRIX[1][1]));
		PROJECTION_MATRIX[0][0] *= zoom;
		PROJECTION_MATRIX[1][1] *= zoom;
	}
#endif
	ANGLE_CULL_VERTEX_AT((model * vec4(VERTEX, 1.0)).xyz);
}

void fragment() {
	ANGLE_CULL_FRAGMENT;

	vec2 uv = UV;
#ifdef HEIGHTMAP_ENABLED
	uv = parallax(uv, normalize((EYE_OFFSET - VERTEX) * mat3(TANGENT, BINORMAL, NORMAL)));
#endif
#ifdef USE_POINT_SIZE
	vec4 base = texture(albedo_texture, POINT_COORD);
#else
	vec4 base = SAMPLE(albedo_texture);
#endif
#ifdef ALBEDO_TEXTURE_MSDF
	vec3 field = OUTPUT_IS_SRGB ? base.rgb : to_srgb(base.rgb);
	float inside = clamp(field.b, min(field.r, field.g), max(field.r, field.g)) - 0.5;
	vec2 range = msdf_pixel_range / vec2(textureSize(albedo_texture, 0)) / fwidth(UV);
	float pixels = max((range.x + range.y) / 2.0, 1.0);
	float outline = min(msdf_outline_size, msdf_pixel_range / 2.0 - 1.0) / msdf_pixel_range;
	float coverage = msdf_outline_size > 0.0 ? (min(inside, base.a - 0.5) + outline) * pixels : inside * pixels + 0.5;
	base = vec4(vec3(1.0), clamp(coverage, 0.0, 1.0));
#elif defined(ALBEDO_TEXTURE_FORCE_SRGB)
	base.rgb = to_linear(base.rgb);
#endif
#ifdef VERTEX_COLOR_USE_AS_ALBEDO
	base *= COLOR;
#endif
	base *= albedo_color;
	ALBEDO = base.rgb;

#ifdef TRANSPARENT
	ALPHA *= base.a;
#endif
#ifdef SCISSORED
	ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;
#endif
#ifdef HASHED
	ALPHA_HASH_SCALE = alpha_hash_scale;
#endif
#ifdef SMOOTH_CUTOUT
	ALPHA_ANTIALIASING_EDGE = alpha_antialiasing_edge;
	ALPHA_TEXTURE_COORDINATE = UV * vec2(textureSize(albedo_texture, 0));
#endif

#ifdef ORM
	vec3 orm = SAMPLE(orm_texture).rgb;
	ROUGHNESS = orm.g;
	METALLIC = orm.b;
#else
	ROUGHNESS = roughness * channel_of(SAMPLE(roughness_texture), roughness_texture_channel);
	METALLIC = metallic * channel_of(SAMPLE(metallic_texture), metallic_texture_channel);
	SPECULAR = metallic_specular;
#endif
#ifdef NORMAL_ENABLED
	NORMAL_MAP = SAMPLE(normal_texture).rgb;
	NORMAL_MAP_DEPTH = normal_scale;
#endif
#ifdef EMISSION_ENABLED
#ifdef EMISSION_ON_UV2
	vec3 glow = SAMPLE_UV2(emission_texture).rgb;
#else
	vec3 glow = SAMPLE(emission_texture).rgb;
#endif
	EMISSION = (emission_operator == 0 ? emission.rgb + glow : emission.rgb * glow) * emission_energy_multiplier;
#endif
#ifdef AO_ENABLED
#ifdef ORM
	AO = orm.r;
#elif defined(AO_ON_UV2)
	AO = channel_of(SAMPLE_UV2(ao_texture), ao_texture_channel);
#else
	AO = channel_of(SAMPLE(ao_texture), ao_texture_channel);
#endif
	AO_LIGHT_AFFECT = ao_light_affect;
#endif
#ifdef RIM_ENABLED
	vec2 rim_amounts = SAMPLE(rim_texture).xy * vec2(rim, rim_tint);
	RIM = rim_amounts.x;
	RIM_TINT = rim_amounts.y;
#endif
#ifdef CLEARCOAT_ENABLED
	vec2 coat = SAMPLE(clearcoat_texture).xy * vec2(clearcoat, clearcoat_roughness);
	CLEARCOAT = coat.x;
	CLEARCOAT_ROUGHNESS = coat.y;
#endif
#ifdef BACKLIGHT_ENABLED
	BACKLIGHT = backlight.rgb + SAMPLE(backlight_texture).rgb;
#endif
#ifdef BENT_NORMAL_ENABLED
	BENT_NORMAL_MAP = SAMPLE(bent_normal_texture).rgb;
#endif
#ifdef ANISOTROPY_ENABLED
	vec4 flow = SAMPLE(anisotropy_flowmap);
	ANISOTROPY = anisotropy * flow.a;
	ANISOTROPY_FLOW = flow.xy * 2.0 - 1.0;
#endif
#ifdef SUBSURF_SCATTER_ENABLED
	SSS_STRENGTH = subsurf_scatter_strength * SAMPLE(subsurf_scatter_texture).r;
#endif
#ifdef SUBSURF_SCATTER_TRANSMITTANCE_ENABLED
	SSS_TRANSMITTANCE_COLOR = subsurf_scatter_transmittance_color * SAMPLE(subsurf_scatter_transmittance_texture);
	SSS_TRANSMITTANCE_DEPTH = subsurf_scatter_transmittance_depth;
	SSS_TRANSMITTANCE_BOOST = subsurf_scatter_transmittance_boost;
#endif

#ifdef REFRACTION_ENABLED
	vec3 bent = NORMAL;
#ifdef NORMAL_ENABLED
	vec2 slope = NORMAL_MAP.xy * 2.0 - 1.0;
	vec3 mapped = mat3(TANGENT, BINORMAL, NORMAL) * vec3(slope, sqrt(max(1.0 - dot(slope, slope), 0.0)));
	bent = normalize(mix(NORMAL, mapped, normal_scale));
#endif
	vec2 shift = -bent.xy * refraction_scale * channel_of(SAMPLE(refraction_texture), refraction_texture_channel);
	// What is in front of the surface must not be drawn into it.
	shift *= smoothstep(0.0, 1.0, GAP_BEHIND(SCREEN_UV + shift));
	EMISSION += textureLod(color_behind, SCREEN_UV + shift, ROUGHNESS * 8.0).rgb * (1.0 - base.a) * EXPOSURE;
	ALBEDO *= base.a;
	ALPHA = 1.0;
#endif
#ifdef PROXIMITY_FADE_ENABLED
	ALPHA *= smoothstep(0.0, proximity_fade_distance, GAP_BEHIND(SCREEN_UV));
#endif
#ifdef DISTANCE_FADE_ALPHA
	ALPHA *= distance_fade(length(VERTEX));
#elif defined(DISTANCE_FADE)
	float distance_away = length(VERTEX);
#ifdef DISTANCE_FADE_WHOLE
	distance_away = length(VIEW_MATRIX * MODEL_MATRIX[3]);
#endif
	if (distance_fade(distance_away) < dither_at(FRAGCOORD.xy)) {
		discard;
	}
#endif

#ifdef DETAIL_ENABLED
#ifdef DETAIL_ON_UV2
	vec4 detail = SAMPLE_UV2(detail_albedo);
	vec3 detail_slope = SAMPLE_UV2(detail_normal).rgb;
#else
	vec4 detail = SAMPLE(detail_albedo);
	vec3 detail_slope = SAMPLE(detail_normal).rgb;
#endif
	vec3 blends[4] = { detail.rgb, ALBEDO + detail.rgb, ALBEDO - detail.rgb, ALBEDO * detail.rgb };
	float cover = detail.a * SAMPLE(detail_mask).r;
	ALBEDO = mix(ALBEDO, blends[min(detail_blend_mode, 3)], cover);
	NORMAL_MAP = mix(NORMAL_MAP, detail_slope, cover);
#endif
}
