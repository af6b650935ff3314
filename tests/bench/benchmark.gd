extends SceneTree
## The base of every benchmark. `cargo xtask bench` shows what goes through `say`.


func _initialize():
	await process_frame
	await run()
	await process_frame
	quit()


func run():
	pass


func say(text):
	print("result: ", text)


func compare(what, ours, baseline, target = null):
	var ratio = float(ours) / baseline
	var verdict = (
		""
		if target == null
		else " (at most %.3f: %s)" % [target, "met" if ratio <= target else "MISSED"]
	)
	say("%s: %.2f / %.2f = %.3f%s" % [what, ours, baseline, ratio, verdict])


func mean(values):
	return values.reduce(func(sum, value): return sum + value, 0.0) / values.size()
