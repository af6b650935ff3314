// Lays stones round a node's own Y: in rings on its top, and in courses on its sides.
shader_type spatial;

uniform vec3 stone : source_color = vec3(0.7);
uniform vec3 mortar : source_color = vec3(0.3);
uniform vec2 stone_size = vec2(0.9, 0.45);
// Of the wall, so that its stones come out even.
uniform float radius = 1.0;

varying vec3 place;
varying float flatness;

void vertex() {
	place = VERTEX;
	flatness = abs(NORMAL.y);
}

void fragment() {
	bool is_flat = flatness > 0.7;
	float rows = (is_flat ? length(place.xz) : place.y) / stone_size.y;
	float row = floor(rows);
	float girth = TAU * (is_flat ? (row + 0.5) * stone_size.y : radius);
	float count = max(round(girth / stone_size.x), 3.0);
	float columns = (atan(place.z, place.x) / TAU + 0.5) * count + row * 0.37;

	vec2 within = abs(fract(vec2(columns, rows)) - 0.5);
	vec2 to_joint = (0.5 - within) * vec2(girth / count, stone_size.y);
	// Joints fade out with distance, where they would shimmer.
	float blur = length(fwidth(place));
	float joint = 1.0 - smoothstep(0.008, 0.02 + blur, min(to_joint.x, to_joint.y));
	float shade = fract(sin(mod(floor(columns), count) * 12.9 + row * 78.2) * 437.5);
	ALBEDO = mix(stone * (0.8 + 0.3 * shade), mortar, joint * 0.03 / (0.03 + blur));
	ROUGHNESS = 0.9;
}
