extends "rooms_case.gd"

var capture


func before_each():
	await super()
	add(Camera3D.new(), {}, viewer)
	capture = AudioEffectCapture.new()
	AudioServer.add_bus_effect(0, capture)


func after_each():
	for player in find_children("*", "", true, false).filter(func(node): return "playing" in node):
		player.stop()
	await loudness()
	AudioServer.remove_bus_effect(0, 0)


func tone():
	var stream = AudioStreamWAV.new()
	stream.data = PackedByteArray(
		range(100).map(func(index): return roundi(sin(index * TAU / 100) * 60) & 255)
	)
	stream.loop_mode = AudioStreamWAV.LOOP_FORWARD
	stream.loop_end = 100
	return stream


## The peak of what is really mixed, once the last change has been ramped in.
func loudness():
	for part in 2:
		await seconds(0.05)
		capture.clear_buffer()
		while capture.get_frames_available() < 2048:
			OS.delay_msec(5)
	return Array(capture.get_buffer(2048)).map(func(frame): return frame.length()).max()


func test_a_sound_fades_towards_the_seam_and_is_silent_beyond():
	var player = add(
		AudioStreamPlayer3D.new(),
		{
			stream = tone(),
			autoplay = true,
			position = at_angle(0.25, 0.1),
			panning_strength = 0,
			unit_size = 1,
			attenuation_filter_db = 0
		},
		rooms[0]
	)
	var full = await loudness()
	check(full > 0.05, "nothing is heard")
	await walk_to(0.7)
	check_near(await loudness() / full, 0.5, 0.08)
	await walk_to(0.76)
	check(await loudness() < 1e-5)
	var copy = add(player.duplicate(), {autoplay = false}, rooms[1])
	await walk_to(1.25)
	check_eq([player.volume_db, copy.max_db], [0.0, 3.0])
	copy.stop()
	await walk_to(3.25)
	check_near(await loudness(), full, 0.01)


func test_a_rooms_music_plays_in_that_room_alone():
	var player = add(
		AudioStreamPlayer.new(), {stream = tone(), volume_db = -6, autoplay = true}, rooms[1]
	)
	await frames()
	check(await loudness() < 1e-5)
	await walk_to(1.25)
	check(await loudness() > 0.05)
	check_eq(player.volume_db, -6.0)


func test_a_sound_goes_to_the_bus_of_its_own_rooms_area():
	AudioServer.add_bus()
	AudioServer.set_bus_name(1, "Muted")
	AudioServer.set_bus_mute(1, true)
	var muting = {audio_bus_override = true, audio_bus_name = "Muted"}
	add_box(Area3D.new(), Vector3.ONE * 14, muting, rooms[1])
	# From each side of the doorway, a sound on the other side is heard as it is in its own room.
	for case in [[1.05, 0, 0.9, true], [0.95, 1, 0.1, false]]:
		await walk_to(case[0])
		var settings = {stream = tone(), autoplay = true, position = at_angle(case[2], 2)}
		var player = add(
			AudioStreamPlayer3D.new(), settings.merged({area_mask = 1}), rooms[case[1]]
		)
		check_eq(await loudness() > 0.01, case[3], "from %s:" % case[0])
		player.stop()
	await loudness()
	AudioServer.remove_bus(1)
