class_name ThrowReview
extends Node3D
## Draws each method's arc for the last throw made near it, and plots the swing. The swing is saved
## to `RECORDING`, which the R key replays.

const RECORDING: String = "user://last_swing.csv"
const NEAR: float = 8.0
const SECONDS_PER_DOT: float = 0.025
const METHODS: Dictionary[int, String] = {
	ThrowEstimator.METHOD_ADAPTIVE: "adaptive", ThrowEstimator.METHOD_PLANE_FIT: "plane fit"
}
const COLORS: Array[Color] = [Color(1.0, 0.4, 0.25), Color(0.25, 0.6, 1.0)]

@onready var _plot: SwingPlot = $Board/Screen/Plot
@onready var _screen: SubViewport = $Board/Screen
@onready var _arcs: MultiMesh = ($Arcs as MultiMeshInstance3D).multimesh
@onready var _replayer: ThrowEstimator = $Replayer


func _ready() -> void:
	($Board as Sprite3D).texture = _screen.get_texture()
	_replayer.released.connect(_review.bind(_replayer))
	await get_tree().process_frame
	for hand: ThrowHand in get_tree().root.find_children("*", "ThrowHand", true, false):
		hand.released.connect(_on_released.bind(hand))


func _unhandled_key_input(event: InputEvent) -> void:
	var key: InputEventKey = event as InputEventKey
	if key.pressed and key.physical_keycode == KEY_R and FileAccess.file_exists(RECORDING):
		_replayer.replay_swing(RECORDING)


func _on_released(what: Node3D, hand: ThrowHand) -> void:
	if what is RigidBody3D and hand.global_position.distance_to(global_position) < NEAR:
		hand.get_estimator().save_swing(RECORDING)
		_review(hand.get_estimator())


func _review(estimator: ThrowEstimator) -> void:
	var swing: Dictionary = estimator.get_swing()
	var positions: PackedVector3Array = swing.positions
	if positions.is_empty():
		return
	var count: int = 0
	_plot.captions.clear()
	for method: int in METHODS:
		var velocity: Vector3 = estimator.get_linear_velocity_by(method)
		_plot.captions["%s: %.1f m/s" % [METHODS[method], velocity.length()]] = COLORS[method]
		for dot: int in _arcs.instance_count >> 1:
			var time: float = dot * SECONDS_PER_DOT
			var place: Vector3 = positions[-1] + (velocity + Vector3.DOWN * 4.9 * time) * time
			if place.y > global_position.y:
				_arcs.set_instance_transform(count, Transform3D(Basis(), to_local(place)))
				_arcs.set_instance_color(count, COLORS[method])
				count += 1
	_arcs.visible_instance_count = count
	_plot.show_swing(swing)
	_screen.render_target_update_mode = SubViewport.UPDATE_ONCE
