extends "../benchmark.gd"
## The longest frame while a grown village is added to a running game, and while it is edited.


func run():
	var village = MoriGenerator.new()
	village.start_in_background = true
	root.add_child(village)
	village.grow_village(Vector2(100, 100), 1)
	say("adding it: %s" % await frames_until(village.generated))
	village.find_children("*", "MoriHouse", true, false)[0].position.x += 0.3
	say("moving a house: %s" % await frames_until(village.generated))
	village.free()


func frames_until(done):
	var ends = []
	done.connect(ends.append.bind(true), CONNECT_ONE_SHOT)
	var times = []
	while ends.is_empty():
		var started = Time.get_ticks_usec()
		await process_frame
		times.append((Time.get_ticks_usec() - started) / 1000.0)
		# As a game does, it leaves the cores to the builder until the next frame is due.
		OS.delay_msec(8)
	times.sort()
	return "%d frames, of which the longest take %s ms" % [times.size(), times.slice(-5)]
