// A still picture in which one surface shows a moving pattern.
shader_type spatial;
render_mode unshaded;

uniform sampler2D picture : source_color, filter_linear_mipmap, repeat_disable;
uniform highp sampler2D coarse_uv : filter_nearest;
uniform highp sampler2D fine_uv : filter_nearest;
uniform sampler2D pattern : source_color, filter_linear_mipmap;
uniform bool has_pattern;
uniform vec2 pattern_scale;
uniform vec2 scroll;

// The UV, and whether the texel has one. Two bytes cannot be interpolated before they are put together.
vec3 decode(ivec2 texel) {
	texel = clamp(texel, ivec2(0), textureSize(coarse_uv, 0) - 1);
	vec3 coarse = texelFetch(coarse_uv, texel, 0).rgb;
	return vec3((coarse.rg * 256.0 + texelFetch(fine_uv, texel, 0).rg) / 257.0, step(coarse.b, 0.1));
}

void fragment() {
	vec2 place = UV * vec2(textureSize(coarse_uv, 0)) - 0.5;
	vec2 nearest = decode(ivec2(round(place))).xy;
	vec3 sum = vec3(0.0);
	float covered = 0.0;
	for (int corner = 0; corner < 4; corner++) {
		ivec2 offset = ivec2(corner & 1, corner >> 1);
		vec2 shares = 1.0 - abs(fract(place) - vec2(offset));
		vec3 texel = decode(ivec2(floor(place)) + offset);
		float share = shares.x * shares.y * texel.z;
		covered += share;
		// Across a seam of the UV map, only the near side counts.
		sum += vec3(texel.xy, 1.0) * share * (distance(texel.xy, nearest) < 0.1 ? 1.0 : 1e-4);
	}
	vec2 uv = sum.xy / max(sum.z, 1e-9) * pattern_scale + fract(scroll * TIME);
	vec3 stripes = 0.55 + 0.45 * cos(TAU * (2.0 * uv.y + 0.2 * sin(TAU * 4.0 * uv.x) + vec3(0.0, 0.33, 0.67)));
	ALBEDO = texture(picture, UV).rgb * mix(vec3(1.0), has_pattern ? texture(pattern, uv).rgb : stripes, covered);
}
