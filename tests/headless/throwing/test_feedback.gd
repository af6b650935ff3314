extends PlayerCase
## What a player asks of the XR runtime, which is stood in for by an interface of the test's own.


class Runtime:
	extends XRInterfaceExtension

	var display_refresh_rate = 90.0
	var foveation_level = 0
	var foveation_dynamic = false
	var has_foveation = true
	var pulses = []

	func get_available_display_refresh_rates():
		return [72.0, 120.0, 80.0, 90.0]

	func is_foveation_supported():
		return has_foveation

	func _get_name():
		return &"OpenXR"

	func _is_initialized():
		return true

	func _trigger_haptic_pulse(action, tracker, _frequency, amplitude, _duration, _delay):
		pulses.append([action, str(tracker), snappedf(amplitude, 0.01)])


var runtime
var real = XRServer.find_interface("OpenXR")


func before_each():
	await super()
	if real:
		XRServer.remove_interface(real)
	runtime = Runtime.new()
	XRServer.add_interface(runtime)
	XRServer.primary_interface = runtime


func after_each():
	super()
	get_viewport().use_xr = false
	XRServer.primary_interface = null
	XRServer.remove_interface(runtime)
	if real:
		XRServer.add_interface(real)


func test_a_hand_ticks_on_coming_within_reach_and_harder_on_grabbing():
	hand(RIGHT).haptic_strength = 0.5
	var ball = add_ball(Vector3(0.5, 1.2, -0.8))
	await reach_for(RIGHT, ball.position)
	await squeeze(RIGHT)
	check_eq(runtime.pulses, [["haptic", "right_hand", 0.2], ["haptic", "right_hand", 0.5]])
	hand(RIGHT).haptic_strength = 0
	await squeeze(RIGHT, 0.0)
	await squeeze(RIGHT)
	check_eq(runtime.pulses.size(), 2)


func test_physics_ticks_at_the_headsets_rate_unless_that_is_turned_off():
	player.match_refresh_rate = false
	get_viewport().use_xr = true
	await frames(2)
	check_eq(Engine.physics_ticks_per_second, 60)
	player.match_refresh_rate = true
	await frames(2)
	check_eq(Engine.physics_ticks_per_second, 90)


func display():
	return [get_viewport().msaa_3d, runtime.foveation_level, runtime.display_refresh_rate]


func test_msaa_foveation_and_a_refresh_rate_are_turned_on_and_can_be_turned_off():
	runtime.display_refresh_rate = 72.0
	get_viewport().use_xr = true
	await frames(2)
	check_eq(display(), [Viewport.MSAA_4X, 3, 90.0])
	player.refresh_rate = 85
	player.msaa = false
	await frames(2)
	check_eq(display(), [Viewport.MSAA_DISABLED, 3, 80.0])
	player.refresh_rate = 0
	player.foveation = false
	await frames(2)
	check_eq(display(), [Viewport.MSAA_DISABLED, 0, 72.0])


func test_the_games_own_display_settings_come_first():
	get_viewport().msaa_3d = Viewport.MSAA_2X
	runtime.foveation_level = 1
	get_viewport().use_xr = true
	await frames(2)
	check_eq(display(), [Viewport.MSAA_2X, 1, 90.0])
	get_viewport().msaa_3d = Viewport.MSAA_DISABLED


func test_a_runtime_without_foveation_is_not_asked_for_it():
	runtime.has_foveation = false
	get_viewport().use_xr = true
	await frames(2)
	check_eq(runtime.foveation_level, 0)


func test_the_action_map_binds_what_the_player_reads_on_each_controller():
	var map = load("res://addons/shikake/openxr_action_map.tres")
	var profiles = map.interaction_profiles
	check_eq(profiles.size(), 6)
	var basics = ["grip_pose", "aim_pose", "grip", "haptic"]
	for profile in profiles:
		var is_simple = "simple" in profile.interaction_profile_path
		for side in ["left", "right"]:
			var own = profile.bindings.filter(func(each): return side in each.binding_path)
			var bound = own.map(func(each): return each.action.resource_name)
			var needed = basics + ([] if is_simple else ["trigger", "primary"])
			var missing = needed.filter(func(action): return action not in bound)
			check_eq(missing, [], "%s, %s:" % [profile.interaction_profile_path, side])
