@tool
extends EditorCase


func test_the_preview_rolls_and_is_dented_without_changing_the_scene():
	var sea = place(CloudSea.new())
	var before = sea.get_height(Vector3.ZERO)
	await seconds(1)
	check(sea.get_height(Vector3.ZERO) != before, "the waves stand still")
	sea.roll_in_editor = false
	before = sea.get_height(Vector3.ZERO)
	place(CloudDent.new(), {position = Vector3.DOWN * 6})
	await frames(3)
	check_near(sea.get_height(Vector3.ZERO), before - sea.dent_depth, 0.01)
	check("time =" not in await save_and_reopen())


func test_a_float_without_a_body_says_so():
	check("RigidBody3D" in await warning_of(place(CloudFloat.new())))


func test_a_walker_without_a_character_says_so():
	check("CharacterBody3D" in await warning_of(place(CloudWalker.new())))
