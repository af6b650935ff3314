shader_type spatial;
// The demo's models, which share the village's wind, snow and fog. A vertex's colour is in sRGB.
// Its alpha is 1 where it does not glow, and its UV.x is how far the wind moves it.

#include "res://addons/shikake/shaders/mori_weather.gdshaderinc"
#include "res://addons/shikake/shaders/mori_wind.gdshaderinc"

void vertex() {
	if (UV.x > 0.0) {
		vec3 place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
		// Cloth is lighter than a bough, and so moves faster.
		VERTEX += wind_push(place * 3.0, TIME * 2.0) * UV.x * mat3(MODEL_MATRIX);
	}
}

void fragment() {
	vec3 color = pow(COLOR.rgb, vec3(2.2));
	ALBEDO = MORI_NATIVE(color * COLOR.a);
	EMISSION = MORI_NATIVE(color * (1.0 - COLOR.a) * 1.4);
	ROUGHNESS = 0.85;
	SPECULAR = 0.25;
	weather(ALBEDO, EMISSION, SPECULAR, NORMAL, VERTEX, EYE_OFFSET, INV_VIEW_MATRIX);
}
