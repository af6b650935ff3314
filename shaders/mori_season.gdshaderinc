// The season of a tree's leaves, which their shadows keep too.

uniform bool evergreen = false;
// 0 is spring, 1 summer, 2 autumn and 3 winter.
uniform float mori_season = 1.0;

// Patches of a crown, and whole trees, differ in tone and turn at their own times.
float leaf_tone(vec3 place_, vec3 tree_) {
	vec3 waves_ = sin(place_ * 0.7 + place_.yzx * 0.5);
	return 0.3 * (waves_.x + waves_.y * waves_.z) + 0.4 * sin(dot(tree_.xz, vec2(0.9, 1.3)));
}

float leaf_season(float tone_) {
	return evergreen ? 1.0 : mori_season + 0.18 * tone_ * min(abs(mori_season - 1.0), 1.0);
}

// From 0 in winter to 1 once the new leaves are out.
float budding(float season_) {
	return smoothstep(3.3, 3.9, season_);
}

// The share of the leaves that has fallen.
float bareness(float season_) {
	return smoothstep(1.65, 2.8, season_) * (1.0 - budding(season_));
}
