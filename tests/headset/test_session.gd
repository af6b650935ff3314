extends PixelCase


func add_player():
	stage.render_target_update_mode = SubViewport.UPDATE_DISABLED
	add_box(StaticBody3D.new(), Vector3(9, 1, 9), {position = Vector3.DOWN * 0.5})
	return add(load("res://addons/shikake/player.tscn").instantiate())


func test_both_eyes_are_drawn_and_both_hands_are_tracked():
	var player = add_player()
	check(player.is_in_headset())
	await frames(2)
	check_eq(get_viewport().msaa_3d, Viewport.MSAA_4X)
	var head = player.get_head()
	environment.background_color = Color.BLUE
	head.environment = environment
	add_block(Vector3.ONE * 0.08, unlit(Color.RED), Vector3.FORWARD * 0.4, head)
	var controllers = [player.get_node("Origin/Left"), player.get_node("Origin/Right")]
	var columns = []
	for attempt in 60:
		await frames(10)
		# Monado shows both eyes side by side, in the screen's corner.
		var screen = DisplayServer.screen_get_image(0)
		columns = [0, 320].map(func(left): return red_column(screen, left))
		if null not in columns and controllers.all(func(each): return each.get_has_tracking_data()):
			break
	if check(null not in columns, "an eye does not see the block"):
		check(columns[0] - columns[1] > 10, "the eyes see the same: %s" % [columns])
	for controller in controllers:
		check(controller.get_has_tracking_data() and controller.visible, controller.name)
	check(controllers[0].position.x < controllers[1].position.x)


func test_a_hands_samples_carry_the_display_time():
	var hand = add_player().get_hands()[1]
	var display_times = []
	for frame in 600:
		await get_tree().process_frame
		if hand.get_estimator().get_swing().times.size() > 5:
			break
		display_times.append(OpenXRAPIExtension.new().get_predicted_display_time())
	var times = hand.get_estimator().get_swing().times
	check_near(times[-1] - times[-4], (display_times[-1] - display_times[-4]) / 1e9, 1e-5)


func test_the_lead_is_measured_unless_it_is_set():
	var estimator = add_player().get_hands()[1].get_estimator()
	for frame in 600:
		await get_tree().process_frame
		if estimator.get_swing().times.size() > 20:
			break
	var leads = {}
	for frame in 10:
		await get_tree().process_frame
		leads[estimator.pose_lead] = true
	# A lead that was only assumed from the frame rate would not vary.
	check(leads.size() > 5 and leads.keys().all(func(lead): return lead > 0 and lead <= 0.2))
	estimator.pose_lead = 0.011
	await frames(2)
	check_eq(estimator.pose_lead, 0.011)
	estimator.pose_lead = 0
	estimator.add_sample(0, Transform3D.IDENTITY)
	check_eq(estimator.pose_lead, 0.0)


func test_the_runtimes_recentring_reaches_the_player():
	var player = add_player()
	await frames(5)
	XRServer.find_interface("OpenXR").pose_recentered.emit()
	check(XRServer.get_reference_frame() != Transform3D.IDENTITY)
	check_near(player.get_head().global_position.slide(Vector3.UP), player.position, 0.01)
	XRServer.clear_reference_frame()


func test_both_eyes_see_the_next_rooms_sky_through_the_doorway():
	var head = add_player().get_head()
	var axis = add(AngleAxis.new())
	for color in [Color.BLUE, Color.RED]:
		var own = environment.duplicate()
		own.background_color = color
		add(AngleGroup.new(), {turn = axis.get_child_count(), environment = own}, axis)
	# The head looks along the doorway from just short of it, with the red room on its left.
	var behind = Transform3D(Basis(Vector3.UP, TAU / 4), Vector3(-0.3, 0, 3))
	var columns = [null]
	for attempt in 300:
		axis.global_transform = head.global_transform * behind
		axis.viewer_turns = 0.98
		await frames(1)
		var screen = DisplayServer.screen_get_image(0)
		columns = [0, 320].map(func(left): return red_column(screen, left))
		if attempt > 10 and null not in columns:
			break
	for column in columns:
		check(column != null and absf(column - 80) < 30, "red is round column %s" % column)


## The middle of what is red in one eye, or null.
func red_column(screen, left):
	var red = range(320).filter(
		func(x): return color_distance(screen.get_pixel(left + x, 180), Color.RED) < 0.2
	)
	return (red[0] + red[-1]) / 2.0 if red else null
