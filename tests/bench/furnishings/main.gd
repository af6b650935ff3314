extends "../benchmark.gd"
## Walks past a gallery of large photos, in real time.

const COUNT = 128
const SIZE = Vector2i(4000, 3000)
const WALKING_SPEED = 1.4
const MIB = 1048576.0


func run():
	var folder = "user://bench_photos"
	DirAccess.make_dir_recursive_absolute(folder)
	var noise = FastNoiseLite.new().get_image(1000, 750)
	noise.convert(Image.FORMAT_RGB8)
	noise.resize(SIZE.x, SIZE.y)
	var jpeg = noise.save_jpg_to_buffer(0.9)
	noise = null
	for index in COUNT:
		FileAccess.open(folder.path_join("%d.jpg" % index), FileAccess.WRITE).store_buffer(jpeg)

	var camera = Camera3D.new()
	var gallery = MoriGallery.new()
	gallery.folder = folder
	gallery.rows = 4
	camera.position = Vector3(-18, 0, 1.5)
	[camera, gallery].map(root.add_child)
	await process_frame
	var started = Time.get_ticks_usec()
	var frames = []
	var most = 0
	var seen = {}
	while camera.position.x < 18:
		var before = Time.get_ticks_usec()
		await process_frame
		frames.append((Time.get_ticks_usec() - before) / 1000.0)
		camera.position.x = -18 + WALKING_SPEED * (Time.get_ticks_usec() - started) / 1e6
		most = maxi(most, gallery.get_memory())
		for photo in gallery.get_photos().filter(func(each): return each.is_sharp):
			seen[photo.path] = true
	frames.sort()
	compare(
		"textures at their most in MiB, against the budget", most / MIB, gallery.memory_budget, 1.0
	)
	compare("against all of them", most / MIB, COUNT * SIZE.x * SIZE.y * 16 / 3.0 / MIB, 0.1)
	started = Time.get_ticks_usec()
	Image.load_from_file(folder.path_join("0.jpg")).generate_mipmaps()
	say("one decode by Godot: %.0f ms" % ((Time.get_ticks_usec() - started) / 1000.0))
	say(
		(
			"%d photos became sharp; frames: median %.1f ms, longest %.1f ms"
			% [seen.size(), frames[frames.size() >> 1], frames[-1]]
		)
	)
	gallery.free()
	PhotoFolder.remove(folder)
