extends "../benchmark.gd"
## Ten minutes of the conveyor's trial.

const Trial = preload("res://headless/conveyor/trial.gd")


func run():
	for rate in [60, 90]:
		await endure(rate)


func endure(rate):
	Engine.physics_ticks_per_second = rate
	var trials = [0.6, -0.6, 3.0, -3.0].map(func(speed): return Trial.new(speed))
	for trial in trials:
		trial.position.z = trial.belt.speed * 20
		root.add_child(trial)
	for tick in 600 * rate:
		await physics_frame
	for trial in trials:
		var figures = [
			rate,
			trial.belt.speed,
			trial.boxes.size(),
			trial.speed_error() * 100,
			trial.worst_drift * 100
		]
		say(
			(
				"10 minutes at %d Hz and %+.1f m/s: %d of 30 kept, speed off by %.2f%%, drift %.1f cm"
				% figures
			)
		)
		trial.free()
