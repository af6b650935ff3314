extends TestCase

const CORNER = (
	"0\t0\t0\t1\t0\t0\t0\t1\t0\t0\n"
	+ "4\t0\t0\t1\t0\t1\t0\t1\t0\t4\n"
	+ "4\t0\t3\t0\t0\t1\t0\t1\t0\t7\n"
)


func test_a_houdini_file_is_read():
	var file = FileAccess.create_temp(FileAccess.WRITE, "curve", "tsv")
	file.store_string(CORNER)
	file.flush()
	var curve = ConveyorCurve.new()
	check_eq(curve.load_file(file.get_path()), OK)
	check_eq([curve.get_point_count(), curve.get_length(), curve.closed], [3, 7.0, false])
	check_near(curve.sample(99).origin, Vector3(4, 0, 3), 1e-5)
	check_near(-curve.sample(0).basis.z, Vector3.RIGHT, 1e-5)
	check_near(curve.get_closest_offset(Vector3(6, 1, 2)), 6.0, 1e-5)
	curve.closed = true
	check_eq(curve.get_length(), 12.0)


func test_a_bad_file_is_explained_and_loses_nothing():
	var curve = ConveyorCurve.new()
	curve.load_text(CORNER)
	check_eq(curve.load_text(CORNER.replace("\t3\t", "\tthree\t")), ERR_PARSE_ERROR)
	check_eq(curve.get_error_message(), 'line 3, column 3: "three" is not a finite number')
	check_eq(curve.load_file("res://nothing.tsv"), ERR_FILE_NOT_FOUND)
	check("res://nothing.tsv" in curve.get_error_message())
	check_eq(curve.get_length(), 7.0)


func test_a_curve_is_saved_with_its_scene():
	var belt = add(ConveyorBody.new(), {curve = ConveyorCurve.new()})
	belt.curve.load_text(CORNER)
	belt.curve.closed = true
	var copy = add(saved_and_loaded(belt))
	check_eq([copy.curve.get_length(), copy.curve.closed], [12.0, true])
	check_eq(copy.curve.sample(5), belt.curve.sample(5))


func test_axes_and_unit_can_be_changed_after_loading():
	var curve = ConveyorCurve.new()
	curve.load_text("0 0 0\n0 400 300")
	curve.source_axes = ConveyorCurve.AXES_BLENDER
	curve.source_unit = 0.01
	expect_message("source_unit has to be from")
	curve.source_unit = 0
	check_near(curve.duplicate().sample(5).origin, Vector3(0, 3, -4), 1e-4)


func test_a_files_unit_is_used_and_saved_unless_source_unit_is_set():
	var belt = ConveyorBody.new()
	belt.curve = ConveyorCurve.new()
	check_eq(belt.curve.load_text("X (cm),Z (cm),Y (cm)\n0,0,0\n0,200,0"), OK)
	var curve = add(saved_and_loaded(add(belt))).curve
	check_near(curve.sample(9).origin, Vector3(0, 0, 2), 1e-5)
	for case in [[0.01, 2.0], [0.001, 0.2]]:
		curve.source_unit = case[0]
		check_near(curve.get_length(), case[1], 1e-5)
