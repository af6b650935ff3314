extends PlayerCase
## What a player asks of the XR runtime, which is stood in for by an interface of the test's own.


class Runtime:
	extends XRInterfaceExtension

	var display_refresh_rate = 90.0
	var pulses = []

	func _get_name():
		return &"OpenXR"

	func _is_initialized():
		return true

	func _trigger_haptic_pulse(action, tracker, _frequency, amplitude, _duration, _delay):
		pulses.append([action, str(tracker), snappedf(amplitude, 0.01)])


var runtime = Runtime.new()
var real = XRServer.find_interface("OpenXR")


func before_each():
	await super()
	if real:
		XRServer.remove_interface(real)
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
