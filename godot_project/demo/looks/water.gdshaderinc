// What the reef and the water round it have in common. Colours are sRGB.

vec3 water_color(vec3 direction) {
	return mix(vec3(0.02, 0.26, 0.45), vec3(0.2, 0.68, 0.8), smoothstep(-0.3, 0.9, direction.y));
}

// The net of light that waves throw, from 0 to 1.
float ripples(vec2 at, float time) {
	at += 0.6 * sin(at.yx * 1.3 + time * vec2(0.9, 0.7));
	float waves = sin(at.x * 1.7) + sin(at.y * 1.9 + at.x * 0.6) + sin(at.y * 1.2 - at.x * 1.4 + time * 0.5);
	return 1.0 - smoothstep(0.0, 0.55, abs(waves));
}
