extends "../benchmark.gd"
## 3,000 objects in three rooms, 300 of them circling the axis, all within the camera's view. They
## share 4 meshes and 20 materials. The viewer walks a lap in ten seconds.

const Classic = preload("classic_tracker.gd")
const Stopwatch = preload("stopwatch.gd")
const MOVERS = 300
const WARM_UP = 40
const FRAMES = 120
const SHADER = """shader_type spatial;
#include "res://addons/shikake/shaders/angle_cull.gdshaderinc"
uniform vec3 color : source_color;
void vertex() { ANGLE_CULL_VERTEX; }
void fragment() { ANGLE_CULL_FRAGMENT; ALBEDO = color; }
"""


func run():
	var classic = await measure("classic", 3000)
	var ours = await measure("shikake", 3000)
	var plain = await measure("plain", 3000)
	var larger = await measure("shikake", 27000 + MOVERS)
	compare("CPU per frame in µs, against the classic design", ours.cpu, classic.cpu, 1.0 / 20)
	compare("draw calls, against the classic design", ours.calls, classic.calls, 0.45)
	compare("CPU per frame in µs, with ten times the static objects", larger.cpu, ours.cpu)
	compare("draw calls, against all three rooms drawn plainly", ours.calls, plain.calls)
	compare("triangles, against all three rooms drawn plainly", ours.triangles, plain.triangles)
	compare("whole frame in ms, against all three rooms drawn plainly", ours.frame, plain.frame)


func at_angle(turns, radius):
	return Vector3.RIGHT.rotated(Vector3.UP, turns * TAU) * radius


## Returns the scene, and the objects that are to move.
func build(design, count):
	seed(720)
	var scene = AngleAxis.new() if design == "shikake" else Node3D.new()
	for turn in 3:
		var room = AngleGroup.new() if design == "shikake" else Node3D.new()
		room.set("turn", turn)
		scene.add_child(room)
	var shader = Shader.new()
	shader.code = SHADER
	var meshes = range(4).map(func(_index): return BoxMesh.new())
	var materials = range(20).map(func(_index): return StandardMaterial3D.new())
	var objects = []
	for index in count:
		var object = Classic.new() if design == "classic" else MeshInstance3D.new()
		var angle = randf()
		object.mesh = meshes.pick_random()
		object.material_override = materials.pick_random()
		object.transform = Transform3D(
			Basis.from_scale(Vector3.ONE * 0.3), at_angle(angle, randf_range(2, 10))
		)
		if design == "classic":
			object.turns = index % 3 + angle
			object.clipping = ShaderMaterial.new()
			object.clipping.shader = shader
			object.material_override = object.clipping
		scene.get_child(index % 3).add_child(object)
		objects.append(object)
	return [scene, objects.slice(0, MOVERS)]


func measure(design, count):
	var built = build(design, count)
	var stopwatch = Stopwatch.new()
	var camera = Camera3D.new()
	camera.rotation.x = -PI / 2
	root.add_child(stopwatch)
	stopwatch.add_child(camera)
	stopwatch.enclose(built[0])
	var samples = {cpu = [], calls = [], triangles = [], frame = []}
	for frame in WARM_UP + FRAMES:
		var started = Time.get_ticks_usec()
		stopwatch.microseconds = 0
		await process_frame
		Classic.viewer_turns = 0.1 + frame / 600.0
		camera.position = at_angle(Classic.viewer_turns, 1.5) + Vector3.UP * 16
		for mover in built[1]:
			mover.position = mover.position.rotated(Vector3.UP, -0.005)
		await RenderingServer.frame_post_draw
		if frame >= WARM_UP:
			var visible = Viewport.RENDER_INFO_TYPE_VISIBLE
			samples.cpu.append(stopwatch.microseconds)
			samples.frame.append((Time.get_ticks_usec() - started) / 1000.0)
			samples.calls.append(
				root.get_render_info(visible, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME)
			)
			samples.triangles.append(
				root.get_render_info(visible, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME)
			)
	stopwatch.free()
	for key in samples:
		samples[key] = mean(samples[key])
	return samples
