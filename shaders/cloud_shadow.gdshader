// Casts a cloud sea's shadow.
shader_type spatial;
render_mode unshaded, cull_disabled;

#include "cloud_surface.gdshaderinc"

void vertex() {
	vec2 position = grid_position(VERTEX);
	VERTEX = vec3(position.x, 0.0, position.y);
	if (!is_out_of_view(position, PROJECTION_MATRIX * MODELVIEW_MATRIX)) {
		float spacing = spacing_at(position);
		// Light gets some way into cloud, which also keeps the surface from striping itself.
		float reach = 0.6 + 0.3 * spacing;
		VERTEX.y = waves_at(position, spacing).x - dent_at(position) - reach;
	}
}
