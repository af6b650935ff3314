shader_type spatial;

#include "res://addons/shikake/shaders/angle_cull.gdshaderinc"
#include "res://addons/shikake/shaders/mori_weather.gdshaderinc"

void vertex() {
	ANGLE_CULL_VERTEX;
}

void fragment() {
	ANGLE_CULL_FRAGMENT;
	weather(ALBEDO, EMISSION, SPECULAR, NORMAL, VERTEX, EYE_OFFSET, INV_VIEW_MATRIX);
}
