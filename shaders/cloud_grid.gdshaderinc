// Lays the grids over a sea, and drapes them down a mound's sides.

#include "cloud_shape.gdshaderinc"

uniform float finest_cell;
// The lowest and the highest that this layer can be.
uniform vec2 height_range;

struct Drape {
	vec2 position;
	// The share of the sea's thickness that is left here.
	float fullness;
	// The level part of the side's normal, for each metre of height above the equator.
	vec2 lean;
};

Drape drape_at(vec2 place) {
	vec2 offshore = offshore_at(place);
	float outside = length(offshore);
	if (shore == 0.0 || outside == 0.0) {
		return Drape(place, 1.0, vec2(0.0));
	}
	vec2 outward = offshore / outside;
	vec3 side = side_at(place - offshore, outward);
	float angle = min(outside / shore, 1.0) * PI / 2.0;
	vec2 swerve = side.yz - outward * dot(side.yz, outward);
	return Drape(place + outward * (side.x * sin(angle) - outside), max(cos(angle), 0.0), (outward - swerve) * sin(angle) / side.x);
}

// Where a vertex can stay if none of its triangles is in view, which saves it all the noise.
vec3 resting_place(vec2 position) {
	return vec3(position.x, (height_range.x + height_range.y) / 2.0, position.y);
}

bool can_rest(vec2 position, float spacing, mat4 sea_to_clip) {
	float cells = 4.0 * max(spacing, finest_cell);
	vec3 room = vec3(cells, (height_range.y - height_range.x) / 2.0 + 0.6 + 0.1 * cells, cells);
	return is_box_out_of_view(resting_place(position), room, sea_to_clip);
}
