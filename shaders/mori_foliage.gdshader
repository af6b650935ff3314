// Cards of leaves. The vertex colour's red is how open to the sky they are, and its alpha how still.
// A U below 0 marks the wood of a far tree, and one above 1 a leaf that falls.
shader_type spatial;
render_mode cull_disabled, diffuse_lambert_wrap, specular_disabled;

#include "mori_weather.gdshaderinc"
#include "mori_wind.gdshaderinc"
#include "mori_detail.gdshaderinc"
#include "mori_season.gdshaderinc"

// Its alpha is how long a texel lasts: from 0.35 to 0.7 for leaves, and 1 for twigs.
uniform sampler2D leaves : source_color, filter_linear_mipmap, repeat_disable;
uniform vec3 leaf_color : source_color = vec3(0.3, 0.5, 0.2);
uniform vec3 autumn_color : source_color = vec3(0.8, 0.5, 0.2);
uniform vec3 bark_color : source_color = vec3(0.4, 0.3, 0.3);
// In metres, for a strength of 1.
uniform float flutter = 0.0;
// The share of the texture, at its top right, that holds a single leaf.
uniform float tip_share = 0.2;

const vec3 LUMA = vec3(0.3, 0.6, 0.1);
const float FALL = 12.0;

// A texel's colour is multiplied by the one, and its brightness by the other.
varying vec4 own_tint;
varying vec3 other_tint;
varying float threshold;
varying float blur;

void vertex() {
	vec3 place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	float whole = wholeness(distance(MAIN_CAM_INV_VIEW_MATRIX[3].xyz, MODEL_MATRIX[3].xyz), UV2.x, INSTANCE_CUSTOM.r);
	float tone = leaf_tone(place, MODEL_MATRIX[3].xyz);
	float season = leaf_season(tone);
	float turned = smoothstep(1.25, 2.05, season) * step(season, 3.3);
	float bare = bareness(season);
	float fresh = max(1.0 - smoothstep(0.0, 1.0, season), budding(season));
	float openness = COLOR.r;

	vec3 push = vec3(0.0);
	if (mori_wind != vec3(0.0)) {
		push = wind_push(place, TIME) * (1.0 - COLOR.a);
		float reach = clamp(0.5 * (UV.x + 1.0 - UV.y), 0.0, 1.0);
		vec3 quiver = sin(TAU * vec3(1.9, 2.3, 1.6) * TIME + place.zxy * 3.1 + place.yzx * 2.3);
		push += quiver * flutter * reach * wind_force(place, TIME);
	}
	if (UV.x > 1.5) {
		float timing = fract(COLOR.r * 37.7);
		float age = fract(TIME / 15.0 + COLOR.r);
		float rate = evergreen ? 0.0 : (0.3 * min(length(mori_wind) * 3.0, 1.0) + turned) * (1.0 - bare * bare);
		float size = tip_share * 0.62 * min(12.0 * min(age, 1.0 - age), 1.0) * step(timing + 0.01, rate) * whole;
		vec3 spin = TAU * vec3(0.5, 0.2, 0.4) * TIME + timing * 40.0;
		vec3 corner = vec3(NORMAL.x, NORMAL.z * sin(spin.x), NORMAL.z * cos(spin.x));
		corner.xz = mat2(vec2(cos(spin.y), sin(spin.y)), vec2(-sin(spin.y), cos(spin.y))) * corner.xz;
		VERTEX += corner * size - NORMAL * UV2.y;
		push = mori_wind * age * 6.0 + vec3(0.35 * sin(spin.z), -age * FALL, 0.35 * cos(spin.y));
		NORMAL = vec3(0.0, 1.0, 0.0);
		UV = mix(vec2(1.0, 0.0), UV - vec2(2.0, 0.0), tip_share);
		openness = 0.8;
		bare = 0.0;
	} else {
		VERTEX -= NORMAL * UV2.y * (1.0 - whole);
	}
	VERTEX += push * mat3(MODEL_MATRIX) / length(MODEL_MATRIX[0].xyz);
	// From below, leaves are seen by the light of the sky that comes through them.
	vec3 sight = place - MAIN_CAM_INV_VIEW_MATRIX[3].xyz;
	float overhead = sight.y / (length(sight) + 1e-4);
	NORMAL = normalize(NORMAL + vec3(0.0, 1.5 * max(overhead, 0.0) * step(-0.5, UV.x), 0.0));
	// Gaps of a single pixel would shimmer.
	blur = 0.45 * smoothstep(2.0, 12.0, length(sight));

	float gone = max(bare, 1.0 - whole);
	threshold = mix(0.2, 0.35, min(gone * 8.0, 1.0)) + 0.37 * gone + 0.3 * (1.0 - smoothstep(0.0, 0.15, whole));
	vec3 shade = MORI_NATIVE(mix(0.45, 1.15, openness) * (1.0 + tone * vec3(0.2, 0.1, 0.0) + fresh * vec3(0.4, 0.25, 0.0)));
	float wintry = smoothstep(0.75, 1.0, bare);
	vec3 other = mix(autumn_color * turned, bark_color, wintry) / max(dot(leaf_color, LUMA), 0.01);
	own_tint = vec4(shade * (1.0 - max(turned, wintry)), 0.9 * (1.0 - wintry));
	other_tint = shade * other;
	if (UV.x < -0.5) {
		own_tint = vec4(bark_color * MORI_NATIVE(vec3(openness)), 0.0);
		other_tint = vec3(0.0);
		threshold = whole > 0.0 ? 0.0 : 2.0;
	}
}

void fragment() {
	vec4 texel = max(texture(leaves, UV, blur), vec4(step(UV.x, -0.5)));
	// A card that is seen edge on would be a streak, so it goes leaf by leaf as it turns.
	vec2 across = dFdx(UV);
	vec2 down = dFdy(UV);
	float breadth = (abs(across.x * down.y - across.y * down.x) + 1e-12) / (dot(across, across) + dot(down, down) + 1e-12);
	if (texel.a < max(threshold, 1.1 - 6.0 * breadth)) {
		discard;
	}
	ALBEDO = texel.rgb * own_tint.rgb + dot(texel.rgb, LUMA) * other_tint;
	BACKLIGHT = vec3(0.62, 0.62, 0.3) * own_tint.a;
	// The normal is the crown's, whichever side of the card is seen.
	NORMAL = FRONT_FACING ? NORMAL : -NORMAL;
	weather(ALBEDO, EMISSION, SPECULAR, NORMAL, VERTEX, EYE_OFFSET, INV_VIEW_MATRIX);
}
