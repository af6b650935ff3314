// The wind of a MoriWeather. Include it, and call wind_push() in vertex(), to sway a shader of your own.

// The way that it blows in the world, as long as it is strong.
uniform vec3 mori_wind = vec3(0.0);
uniform float mori_gusts = 0.0;

// Its strength at a place in the world. Gusts travel downwind.
// Each wave has a whole number of cycles in an hour, after which TIME starts again.
float wind_force(vec3 place_, float time_) {
	float strength_ = length(mori_wind);
	vec2 way_ = mori_wind.xz / max(strength_, 1e-4);
	vec2 track_ = vec2(dot(place_.xz, way_), dot(place_.xz, vec2(way_.y, -way_.x)));
	float gust_ = 0.6 * sin(TAU * 0.09 * time_ - 0.08 * track_.x) + 0.4 * sin(TAU * 0.17 * time_ - 0.15 * track_.x + 0.06 * track_.y);
	return strength_ * (1.0 + 0.9 * mori_gusts * gust_);
}

// How far, in the world, it moves the tip of a free bough there.
vec3 wind_push(vec3 place_, float time_) {
	vec3 swing_ = sin(TAU * vec3(0.43, 0.61, 0.37) * time_ + place_.zxy * 0.45 + place_.yzx * 0.3);
	vec3 way_ = mori_wind / max(length(mori_wind), 1e-4);
	return wind_force(place_, time_) * (way_ * (0.5 + 0.25 * swing_.x) + swing_ * vec3(0.2, 0.14, 0.2));
}
