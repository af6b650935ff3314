// Casts a cloud sea's shadow.
shader_type spatial;
render_mode unshaded, cull_disabled;

#include "cloud_grid.gdshaderinc"

void vertex() {
	vec2 place = scaled_grid_position(VERTEX, finest_cell);
	float spacing = spacing_at(place);
	Drape drape = drape_at(place);
	VERTEX = resting_place(drape.position);
	if (hole_count > 0 || !can_rest(drape.position, spacing, PROJECTION_MATRIX * MODELVIEW_MATRIX)) {
		float top = waves_at(VERTEX.xz, spacing).x + banks_at(VERTEX.xz).x - dent_at(VERTEX.xz);
		// Light gets some way into cloud, which also keeps the surface from striping itself.
		float reach = 0.6 + 0.3 * spacing;
		VERTEX.y = equator + (top - equator) * drape.fullness - reach;
		VERTEX.xz -= drape.lean * shore * min(reach, 0.3 * shore);
		for (int hole = 0; hole < hole_count; hole++) {
			VERTEX.y -= depth_in_hole(hole, VERTEX) > 0.0 ? 2.0 * half_size_of_hole(hole).y : 0.0;
		}
	}
}
