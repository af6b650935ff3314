// A tree's levels of detail fade into one another. UV2.x is the distance at which its near level
// begins to go, or 0 in a forest, which says for itself how much of each tree is hidden.

// Where this level begins to come and to go, as multiples of that distance. At 0 it does not.
uniform vec2 detail_range = vec2(0.0);

// A change takes this share of its distance, as in rust/godot/src/mori/woods/nodes.rs.
const float DETAIL_FADE = 0.25;

// From 1 for a level that is whole to 0 for one that is gone. In the middle of a change both are whole.
float wholeness(float away_, float reach_, float hidden_) {
	vec2 passed_ = clamp((away_ / max(reach_ * detail_range, vec2(1e-4)) - 1.0) / DETAIL_FADE, 0.0, 1.0);
	float shown_ = reach_ > 0.0 ? min(passed_.x, detail_range.y > 0.0 ? 1.0 - passed_.y : 1.0) : 1.0 - hidden_;
	return min(shown_ * 1.7, 1.0);
}
