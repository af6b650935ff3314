// A line drawing that draws itself. Red is the ink; green and blue hold twice each line's direction.
shader_type spatial;
render_mode unshaded;

uniform sampler2D drawing : filter_linear, repeat_disable, hint_default_black;
uniform float progress;

void fragment() {
	vec3 texel = texture(drawing, UV).rgb;
	// The angle wraps on a slant that few lines have, so that level and upright ones run one way.
	float angle = 0.5 * mod(atan(texel.b - 0.499, texel.g - 0.5) + 1.0, TAU) - 0.5;
	float along = dot(UV - 0.5, vec2(cos(angle), sin(angle))) / 1.42 + 0.5;
	float due = 0.7 * along + 0.25 * (angle + 0.5) / PI;
	ALBEDO = mix(vec3(0.018, 0.024, 0.035), vec3(1.0, 0.88, 0.66), texel.r * smoothstep(due, due + 0.04, progress));
}
