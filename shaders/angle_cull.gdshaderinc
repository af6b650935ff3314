// Cuts a spatial shader at the seam. The axis adds this to a copy of any shader by itself. To choose
// where in your own the calls go, write them out:
//
//     #include "res://addons/shikake/shaders/angle_cull.gdshaderinc"
//     void vertex() { ...; ANGLE_CULL_VERTEX; }
//     void fragment() { ANGLE_CULL_FRAGMENT; ... }
//
// With `world_vertex_coords` or a billboard, call ANGLE_CULL_VERTEX_AT(world_position) instead.
// Leave the uniforms alone: the axis sets them, on a copy of the material.
//
// Local names end in an underscore, since Godot takes one for any later uniform of the same name.

group_uniforms angle_cull_set_by_the_axis;
uniform mat4 angle_cull_world_to_axis;
// The viewer's wrapped angle; the period, or 0 to draw everything; 1 to refine from the camera.
uniform vec3 angle_cull_view;
// The object's wrapped angle.
uniform float angle_cull_anchor;
// The centre of a MultiMesh's mesh, and 1 to anchor each instance there.
uniform vec4 angle_cull_instance;
group_uniforms;

varying vec2 angle_cull_position;
// Where the viewer's turn and the object's begin, each as a whole number and a fraction.
varying flat vec4 angle_cull_starts;

vec2 angle_cull_flatten(vec3 world_position_) {
	return (angle_cull_world_to_axis * vec4(world_position_, 1.0)).xz;
}

vec3 angle_cull_unproject(mat4 model_, vec4 position_) {
	vec4 point_ = model_ * position_;
	return point_.xyz / point_.w;
}

float angle_cull_angle(vec2 position_) {
	return fract(atan(-position_.y, position_.x) / TAU);
}

// Half a turn before `known_`, or before the nearest angle to it at which `point_` lies.
vec2 angle_cull_start(float known_, vec3 point_, float uses_point_) {
	vec2 position_ = angle_cull_flatten(point_);
	float start_ = known_ - 0.5;
	if (uses_point_ > 0.5 && dot(position_, position_) > 1e-10) {
		float angle_ = angle_cull_angle(position_);
		// The bias starts an instance that stands in the doorway at the beginning of its turn.
		start_ = angle_ - 0.5 + round(known_ - angle_ - 1e-4);
	}
	return vec2(floor(start_), fract(start_));
}

vec4 angle_cull_find_starts(vec3 camera_, mat4 model_) {
	vec3 center_ = (model_ * vec4(angle_cull_instance.xyz, 1.0)).xyz;
	return vec4(
			angle_cull_start(angle_cull_view.x, camera_, angle_cull_view.z),
			angle_cull_start(angle_cull_anchor, center_, angle_cull_instance.w));
}

// Compares whole turns, so that of two floors that meet exactly one has each pixel.
bool angle_cull_is_absent(vec2 position_, vec4 starts_) {
	if (angle_cull_view.y < 1.5) {
		return false;
	}
	vec2 turns_ = starts_.xz + vec2(lessThan(vec2(angle_cull_angle(position_)), starts_.yw));
	return mod(turns_.x - turns_.y + 0.5, angle_cull_view.y) > 1.0;
}

// MAIN_CAM_INV_VIEW_MATRIX is the viewer in shadow passes too, and one point for both eyes.
#define ANGLE_CULL_VERTEX_AT(world_position) angle_cull_position = angle_cull_flatten(world_position); angle_cull_starts = angle_cull_find_starts(MAIN_CAM_INV_VIEW_MATRIX[3].xyz, MODEL_MATRIX)
#define ANGLE_CULL_VERTEX ANGLE_CULL_VERTEX_AT((MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz)
#define ANGLE_CULL_FRAGMENT if (angle_cull_is_absent(angle_cull_position, angle_cull_starts)) discard
