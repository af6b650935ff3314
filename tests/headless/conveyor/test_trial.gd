extends TestCase
## Half a minute of the trial. `cargo xtask bench conveyor` runs ten.

const Trial = preload("trial.gd")


func after_each():
	Engine.physics_ticks_per_second = 60


func run_trials(rate):
	Engine.physics_ticks_per_second = rate
	var trials = [0.6, -0.6, 3.0, -3.0].map(
		func(speed): return add(Trial.new(speed), {position = Vector3.BACK * speed * 20})
	)
	await seconds(30)
	for trial in trials:
		check_eq(trial.boxes.size(), 30, "boxes kept at %s m/s:" % trial.belt.speed)
		check_near(trial.speed_error(), 0.0, 0.02, "speed error at %s m/s:" % trial.belt.speed)
		check_near(trial.worst_drift, 0.0, 0.1, "drift at %s m/s:" % trial.belt.speed)


func test_at_60_hertz():
	await run_trials(60)


func test_at_90_hertz():
	await run_trials(90)
