class_name Quitting
## Godot reports a sound as leaked if it quits before the audio thread has let go of it.

const STEPS: int = 20


static func quit(tree: SceneTree, exit_code: int = 0) -> void:
	tree.current_scene.queue_free()
	for step: int in STEPS:
		OS.delay_msec(25)
		await tree.process_frame
	tree.quit(exit_code)
