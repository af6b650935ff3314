// Boards, rope and bark, from UVs in metres.
shader_type spatial;

#include "value_noise.gdshaderinc"
#include "mori_weather.gdshaderinc"

uniform vec3 color : source_color = vec3(0.6, 0.45, 0.3);
// Roofs and cloth take these where the vertex colour is 0.5 and 0.
uniform vec3 straw_color : source_color = vec3(0.6, 0.45, 0.3);
uniform vec3 slate_color : source_color = vec3(0.6, 0.45, 0.3);
// 0 for one piece of wood.
uniform float board_width = 0.0;
uniform vec2 grain_size = vec2(1.0, 0.04);
uniform float relief = 0.2;
// Above 0 it is bark, and this much of it is overgrown, most of all where it faces up.
uniform float moss = 0.0;
uniform vec3 glow : source_color = vec3(0.0);
// Of a paper lantern, to a metre of V.
uniform float ribs = 0.0;

const float BOARD_LENGTH = 2.6;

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
		float row = floor(UV.y / board_width);
		vec2 board = vec2(UV.x / BOARD_LENGTH + lattice_value(ivec3(0, int(row), 0)), UV.y / board_width);
		float character = lattice_value(ivec3(ivec2(floor(board)), 1));
		vec2 to_joint = (0.5 - abs(fract(board) - 0.5)) * vec2(BOARD_LENGTH, board_width);
		// A joint narrower than a pixel grows fainter, instead of flickering.
		vec2 blur = footprint + 0.008;
		vec2 joint = (1.0 - smoothstep(vec2(0.0), blur, to_joint)) * 0.008 / blur;
		shade = mix(0.72, 1.15, character) * (1.0 - 0.9 * max(joint.x, joint.y));
		place.x += character * 40.0;
	}

	vec2 point = place / grain_size;
	float blur = length(footprint / grain_size);
	vec3 middle = vec3(0.5, 0.0, 0.0);
	vec3 grain = vec3(0.0);
	// Most of a village is too far away for its grain to show.
	if (blur < 1.2) {
		point += (noise_2d(place * 1.3).x - 0.5) * 1.2;
		grain = (noise_2d(point) - middle) * (1.0 - smoothstep(0.4, 1.2, blur));
	}
	if (blur < 0.4) {
		grain += (noise_2d(point * 3.1) - middle) * 0.5 * (1.0 - smoothstep(0.15, 0.4, blur));
	}
	vec3 tint = COLOR.r > 0.9 ? color : (COLOR.r > 0.1 ? straw_color : slate_color);
	ALBEDO = tint * shade * (1.0 + grain.x * mix(0.4, 1.1, relief)) * mix(0.85, 1.1, noise_2d(UV * 0.35).x);
	if (moss > 0.0) {
		// Bark splits along the lines where its grain is average.
		float furrow = (1.0 - smoothstep(0.0, 0.13, abs(grain.x))) * (1.0 - smoothstep(0.1, 0.35, blur));
		float fibres = 0.0;
		if (blur < 0.1) {
			fibres = (noise_2d(point * vec2(7.0, 30.0)).x - 0.5) * (1.0 - smoothstep(0.02, 0.1, blur));
		}
		ALBEDO *= 1.0 - 0.55 * furrow + 0.35 * fibres;
		float upward = (INV_VIEW_MATRIX * vec4(NORMAL, 0.0)).y;
		float growth = noise_2d(UV * vec2(1.0, 0.5) + 7.0).x + 0.35 * upward + 0.3 * grain.x;
		ALBEDO = mix(ALBEDO, vec3(0.07, 0.11, 0.03), smoothstep(1.05 - moss, 1.4 - moss, growth) * 0.65);
	}
	if (glow != vec3(0.0) && COLOR.r > 0.9) {
		// Light comes through the middle, and is deeper in colour where it slants through the skin.
		float slant = 1.0 - clamp(dot(NORMAL, VIEW), 0.0, 1.0);
		float rib = ribs > 0.0 ? smoothstep(0.3, 0.5, abs(fract(UV.y * ribs) - 0.5)) : 0.0;
		float skin = slant + 0.3 * mix(rib, 0.2, smoothstep(0.15, 0.5, footprint.y * ribs));
		EMISSION = glow * pow(glow / max(glow.r, max(glow.g, glow.b)) * 0.6 + 1e-4, vec3(skin * 1.6));
	}
	vec2 slope = grain.yz * min(grain_size.x, grain_size.y) / grain_size * relief;
	NORMAL_MAP = normalize(vec3(-slope.x, slope.y, 1.5)) * 0.5 + 0.5;
	ROUGHNESS = 0.85;
	SPECULAR = 0.25;
	weather(ALBEDO, EMISSION, SPECULAR, NORMAL, VERTEX, EYE_OFFSET, INV_VIEW_MATRIX);
}
