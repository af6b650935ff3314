// Boards, rope and bark, from UVs in metres.
shader_type spatial;

#include "mori_weather.gdshaderinc"

uniform vec3 color : source_color = vec3(0.6, 0.45, 0.3);
// Roofs and cloth take these where the vertex colour is 0.5 and 0.
uniform vec3 straw_color : source_color = vec3(0.6, 0.45, 0.3);
uniform vec3 slate_color : source_color = vec3(0.6, 0.45, 0.3);
// 0 for one piece of wood.
uniform float board_width = 0.0;
uniform vec2 grain_size = vec2(1.0, 0.04);
uniform float relief = 0.2;
// Blue less alpha is the grain, alpha alone is three times as fine, and red and green are a normal map.
uniform sampler2D grain_map : hint_normal, filter_linear_mipmap, repeat_enable;
// Above 0 it is bark, and this much of it is overgrown, most of all where it faces up.
uniform float moss = 0.0;
uniform vec3 glow : source_color = vec3(0.0);
// Of a paper lantern, to a metre of V.
uniform float ribs = 0.0;

// Its multiples never line up, and so nor do the joints.
const float GOLDEN = 0.618034;
const float BOARD_LENGTH = 2.6;
// Along a side of the grain map, as in rust/core/src/mori/woods/paint/grain.rs.
const float BUMPS = 16.0;

#ifdef HANGS
#include "mori_wind.gdshaderinc"

// Lanterns and cloth. The vertex colour's alpha is how still a vertex is.
void vertex() {
	vec3 place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	float sway = 1.0 - COLOR.a;
	vec3 push = wind_push(place, TIME) * sway * 0.7;
	float ripple = sin(TAU * 1.3 * TIME + 4.0 * place.y + 2.0 * (place.x + place.z));
	push.xz += vec2(0.08, -0.06) * ripple * sway * sway * wind_force(place, TIME);
	// It rises as it swings out, and so keeps its length.
	push.y = 0.3 * dot(push.xz, push.xz) / max(sway, 0.01);
	VERTEX += push * mat3(MODEL_MATRIX) / length(MODEL_MATRIX[0].xyz);
}
#endif

void fragment() {
	vec2 footprint = fwidth(UV);
	vec2 place = UV;
	float shade = 1.0;
	if (board_width > 0.0) {
		float across = UV.y * (1.0 / board_width);
		vec2 board = vec2(UV.x / BOARD_LENGTH + floor(across) * GOLDEN, across);
		float character = fract(dot(floor(board), vec2(0.7549, GOLDEN)));
		character = fract(character * character * 137.0);
		vec2 to_joint = (0.5 - abs(fract(board) - 0.5)) * vec2(BOARD_LENGTH, board_width);
		// A joint narrower than a pixel grows fainter, instead of flickering.
		vec2 sharpness = 1.0 / (footprint + 0.008);
		vec2 joint = (1.0 - to_joint * sharpness) * sharpness;
		shade = (0.72 + 0.43 * character) * min(1.0 - 0.9 * 0.008 * max(joint.x, joint.y), 1.0);
		place.x += character * 40.0;
	}

	// Drawn large, the same map stains the wood and bends its grain.
	vec4 broad = texture(grain_map, place * (0.35 / BUMPS));
	vec2 maps_per_metre = (1.0 / BUMPS) / grain_size;
	vec2 point = place * maps_per_metre + broad.a * (2.4 / BUMPS);
	// Read a little blurred, since grain as fine as a pixel shimmers.
	vec4 fine = texture(grain_map, point, 0.8);
	float grain = fine.b - fine.a;
	shade *= 0.85 + 0.25 * broad.b + grain * (0.4 + 0.7 * relief);
	vec3 tint = COLOR.r > 0.9 ? color : (COLOR.r > 0.1 ? straw_color : slate_color);
	ALBEDO = tint * shade;
	if (moss > 0.0) {
		// Bark splits along the lines where its grain is average.
		float furrow = clamp(1.15 - 10.0 * abs(grain), 0.0, 1.0) * clamp(1.4 - 4.0 * BUMPS * footprint.x * maps_per_metre.x, 0.0, 1.0);
		float fibres = texture(grain_map, point * vec2(7.0, 30.0)).b;
		float upward = (INV_VIEW_MATRIX * vec4(NORMAL, 0.0)).y;
		float growth = -2.0 * broad.a + 0.35 * upward + 0.3 * grain + moss;
		ALBEDO = mix(ALBEDO * (0.825 - 0.55 * furrow + 0.35 * fibres), vec3(0.07, 0.11, 0.03), clamp(2.4 * growth + 1.0, 0.0, 0.65));
	}
	float brightest = max(glow.r, max(glow.g, glow.b));
	if (brightest > 0.0) {
		// Light comes through the middle, and is deeper in colour where it slants through the skin.
		float rib = clamp(min(5.0 * abs(fract(UV.y * ribs) - 0.5) - 1.5, min(ribs, 1.0) - 2.0 * footprint.y * ribs), 0.0, 1.0);
		float skin = 1.6 - 1.6 * clamp(dot(NORMAL, VIEW), 0.0, 1.0) + 0.48 * rib;
		EMISSION = glow * pow(glow * (0.6 / brightest) + 1e-4, vec3(skin)) * step(0.9, COLOR.r);
	}
	ROUGHNESS = 0.85;
	SPECULAR = 0.25;
	weather(ALBEDO, EMISSION, SPECULAR, NORMAL, VERTEX, EYE_OFFSET, INV_VIEW_MATRIX);
	vec2 tilt = (fine.rg - 0.5) * (maps_per_metre * (2.0 * BUMPS * relief * min(grain_size.x, grain_size.y)));
	NORMAL = normalize(NORMAL + TANGENT * tilt.x + BINORMAL * tilt.y);
}
