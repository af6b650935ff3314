// What casts a tree's shadow: its thick wood, which has a U below 0, and a few cards that turn to the light.
// A vertex is UV2.y along its normal from the middle of its bough or card.
shader_type spatial;
render_mode cull_disabled, unshaded;

#include "mori_season.gdshaderinc"
#include "mori_wind.gdshaderinc"

// Its alpha is how long a texel lasts. The shadow map's own filter smooths it.
uniform sampler2D leaves : filter_nearest, repeat_disable;

varying flat float threshold;

void vertex() {
	// A forest fades its shadows in and out.
	float whole = min((1.0 - INSTANCE_CUSTOM.r) * 1.7, 1.0);
	vec3 spoke = NORMAL * UV2.y;
	VERTEX -= spoke;
	vec3 place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	mat3 turn = mat3(MODEL_MATRIX) / length(MODEL_MATRIX[0].xyz);
	if (UV.x < -0.5) {
		// It stays inside the bark, which it would otherwise shade in stripes.
		VERTEX += spoke * 0.8 * whole;
		threshold = -1.0;
	} else {
		VERTEX += mat3(INV_VIEW_MATRIX) * spoke * turn * whole;
		float bare = bareness(leaf_season(leaf_tone(place, MODEL_MATRIX[3].xyz)));
		threshold = mix(0.2, 0.35, min(bare * 8.0, 1.0)) + 0.37 * bare;
	}
	if (mori_wind != vec3(0.0)) {
		VERTEX += wind_push(place, TIME) * (1.0 - COLOR.a) * turn;
	}
}

void fragment() {
	if (textureLod(leaves, UV, 0.0).a < threshold) {
		discard;
	}
}
