// The waves and dents of a cloud sea, in its own space. rust/core/src/cloud_sea computes the same surface.

#include "value_noise.gdshaderinc"

const float DENT_CELL = 0.25;
const int DENT_TILE_CELLS = 32;
const int DENT_WINDOW = 32;
const float GRID_REACH = 32.0;

uniform mat4 world_to_sea;
uniform vec2 focus;
uniform vec2 half_size;
uniform float wave_height;
uniform float noise_scale;
uniform vec3 drift;
uniform float dent_depth;
uniform highp sampler2DArray dent_tiles : filter_nearest;
uniform highp sampler2D dent_pages : filter_nearest;
uniform ivec2 dent_corner;

// The height and its slopes. Octaves finer than `spacing` metres would shimmer, so they fade out.
vec3 waves_at(vec2 position, float spacing) {
	vec3 point = vec3(position.x, 0.0, position.y) * noise_scale + drift;
	vec3 sum = vec3(-0.0625, 0.0, 0.0);
	for (float octave = 1.0; octave < 5.0; octave *= 2.0) {
		float frequency = octave * noise_scale;
		float weight = (1.0 - smoothstep(0.4, 0.9, spacing * frequency)) * 0.5 / octave;
		sum += (noise_3d(point * octave) - vec3(0.5, 0.0, 0.0)) * vec3(1.0, frequency, frequency) * weight;
	}
	return sum * wave_height;
}

// How far the dents lower the surface.
float dent_at(vec2 position) {
	vec2 place = position / DENT_CELL;
	ivec2 tile = ivec2(floor(place / float(DENT_TILE_CELLS)));
	ivec2 page = tile - dent_corner;
	if (dent_depth == 0.0 || min(page.x, page.y) < 0 || max(page.x, page.y) >= DENT_WINDOW) {
		return 0.0;
	}
	vec2 layer_and_fade = texelFetch(dent_pages, page, 0).xy;
	ivec3 cell = ivec3(ivec2(floor(place)) - tile * DENT_TILE_CELLS, int(layer_and_fade.x));
	// Mobile GPUs do not filter float textures, and the mesh has triangles.
	vec2 within = fract(place);
	float start = texelFetch(dent_tiles, cell, 0).r;
	float side = texelFetch(dent_tiles, cell + (within.x > within.y ? ivec3(1, 0, 0) : ivec3(0, 1, 0)), 0).r;
	float end = texelFetch(dent_tiles, cell + ivec3(1, 1, 0), 0).r;
	float depth = start + (side - start) * max(within.x, within.y) + (end - side) * min(within.x, within.y);
	return depth * layer_and_fade.y * dent_depth;
}

// About how far apart the vertices are. It depends on the place alone, so that levels agree.
float spacing_at(vec2 position) {
	vec2 away = abs(position - focus);
	return max(away.x, away.y) * 1.5 / GRID_REACH;
}

// Where on the sea a vertex of the grids is. Towards a level's edge, odd vertices slide onto even
// ones, so that it meets the next level without cracks.
vec2 scaled_grid_position(vec3 vertex, float finest_cell) {
	float cell = finest_cell * float(1 << int(vertex.y + 0.5));
	vec2 finer = floor(focus / cell);
	vec2 center = floor(finer / 2.0) * 2.0;
	vec2 place = center + vertex.xz;
	vec2 in_hole = place - finer;
	if (vertex.y > 0.5 && max(abs(in_hole.x), abs(in_hole.y)) < GRID_REACH / 2.0) {
		place += sign(in_hole) * step(GRID_REACH / 2.0 - 1.5, abs(in_hole));
	}
	vec2 away = abs(place - focus / cell);
	float coarseness = smoothstep(GRID_REACH - 10.0, GRID_REACH - 3.0, max(away.x, away.y));
	return clamp((place - mod(place, 2.0) * coarseness) * cell, -half_size, half_size);
}

vec2 grid_position(vec3 vertex) {
	return scaled_grid_position(vertex, DENT_CELL);
}

// From 0 at a bounded sea's edge to 1 well inside it.
float inland_at(vec2 position) {
	vec2 to_edge = (half_size - abs(position)) / min(half_size * 0.2, vec2(8.0));
	return smoothstep(0.0, 1.0, min(to_edge.x, to_edge.y));
}

// Whether a box, which reaches `room` from its middle, is wholly off one side of the view.
bool is_box_out_of_view(vec3 middle, vec3 room, mat4 sea_to_clip) {
	mat4 rows = transpose(sea_to_clip);
	bool is_out = false;
	for (int side = 0; side < 4; side++) {
		vec4 plane = rows[3] + (side < 2 ? rows[0] : rows[1]) * (side % 2 == 0 ? 1.0 : -1.0);
		is_out = is_out || dot(plane, vec4(middle, 1.0)) + dot(abs(plane.xyz), room) < 0.0;
	}
	return is_out;
}

// Whether all the triangles at a vertex of the waves are out of view, whatever their heights.
bool is_out_of_view(vec2 position, mat4 sea_to_clip) {
	float cells = 4.0 * max(spacing_at(position), DENT_CELL);
	vec3 room = vec3(cells, 0.5 * wave_height + dent_depth + 0.6 + 0.1 * cells, cells);
	return is_box_out_of_view(vec3(position.x, 0.0, position.y), room, sea_to_clip);
}
