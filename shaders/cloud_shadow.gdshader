// Casts a cloud sea's shadow.
shader_type spatial;
render_mode unshaded, cull_disabled;

#include "cloud_surface.gdshaderinc"

void vertex() {
	vec2 position = place_vertex(VERTEX, MODEL_MATRIX);
	// Light gets some way into cloud, which also keeps the surface from striping itself.
	VERTEX.y -= 0.5 + 0.3 * spacing_at(position);
}
