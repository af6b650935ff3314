extends TestCase
## A held body with a loose one on top.

var tray
var cargo
var hand


func take_tray(cargo_mass):
	var at = Vector3.RIGHT * 2 * get_child_count()
	add_box(StaticBody3D.new(), Vector3(4, 1, 4), {position = at + Vector3.DOWN * 0.5})
	tray = add_box(RigidBody3D.new(), Vector3(0.5, 0.1, 0.5), {position = at + Vector3.UP * 0.05})
	tray.add_to_group("grabbable")
	var settings = {position = at + Vector3.UP * 0.2, mass = cargo_mass}
	cargo = add_box(RigidBody3D.new(), Vector3.ONE * 0.2, settings)
	await seconds(1.5)
	hand = add(ThrowHand.new(), {position = tray.position})
	await frames(1)
	hand.grab(tray)


## It sets off and stops gently, as an arm does.
func move_by(way, time):
	var start = hand.position
	for frame in int(time * 60):
		hand.position = start + way * smoothstep(0.0, time * 60, frame + 1)
		await get_tree().process_frame
	await seconds(0.5)


func check_carried(what):
	check_eq(hand.get_held(), tray, what)
	check_near(tray.position, hand.position, 0.03, what)
	check_near(cargo.position - tray.position, Vector3.UP * 0.15, 0.05, what)


func test_a_tray_lifts_its_load_at_any_speed():
	for time in [15.0, 6.0, 2.0, 0.7]:
		for mass in [0.2, 5.0]:
			await take_tray(mass)
			await move_by(Vector3.UP * 0.5, time)
			check_carried("%s kg in %s s" % [mass, time])


func test_a_tray_takes_its_load_sideways_and_down():
	await take_tray(0.3)
	for way in [Vector3.UP * 0.5, Vector3.BACK, Vector3(0.5, -0.3, 0)]:
		await move_by(way, 1.5)
		check_carried(str(way))


func test_a_wall_stops_a_tray_that_has_a_load():
	await take_tray(0.3)
	var start = tray.position
	add_box(StaticBody3D.new(), Vector3(2, 2, 0.1), {position = start + Vector3.BACK * 0.8})
	await move_by(Vector3.UP * 0.5, 1.5)
	await move_by(Vector3.BACK * 0.7, 3.0)
	check_near(tray.position, start + Vector3(0, 0.5, 0.5), 0.025)
	check_near(cargo.position.y, tray.position.y + 0.15, 0.03)
