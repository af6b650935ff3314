extends TestCase
## Each of these must fail. `rust/xtask/src/test/faults.rs` runs them one at a time, and checks why.

signal never


func before_each():
	# So that a test fails through its own fault, and not for checking nothing.
	check(true)


func test_false_check():
	check_eq(1, 2)


func test_no_check():
	check_count = 0


func test_engine_error():
	add_child(null)


func test_engine_warning():
	push_warning("look out")


func test_script_error():
	await frames()
	get_node_or_null("Nothing").queue_free()


func test_failed_assert():
	assert(get_child_count() > 0)


func test_missing_error():
	expect_message("a complaint")


func test_rust_panic():
	GDExtensionManager.load_extension("res://panic_probe/panic_probe.gdextension")
	add_child(ClassDB.instantiate("PanicProbe"))
	await frames()


func test_leaked_node():
	Node.new()


func test_leaked_object():
	var cycle = RefCounted.new()
	cycle.set_meta("itself", cycle)


func test_endless_await():
	await never


func test_endless_loop():
	while true:
		OS.delay_msec(10)


func test_early_quit():
	get_tree().quit(0)
	await never


func test_crash():
	OS.kill(OS.get_process_id())
