class_name SwingPlot
extends Control
## Plots a swing's speed and grip against the time from its release.

const SPAN: Vector2 = Vector2(-0.4, 0.1)
const SPEED_COLOR: Color = Color(1.0, 0.85, 0.4)
const GRIP_COLOR: Color = Color(0.6, 0.9, 0.6)
const INK: Color = Color(1.0, 0.95, 0.88)

## Lines of text, each with its colour.
var captions: Dictionary[String, Color] = {"Throw a ball": INK}
var _speeds: PackedVector2Array = []
var _grips: PackedVector2Array = []
var _top_speed: float = 1.0


## Takes what `ThrowEstimator.get_swing` gives.
func show_swing(swing: Dictionary) -> void:
	var times: PackedFloat32Array = swing.times
	var positions: PackedVector3Array = swing.positions
	var grips: PackedFloat32Array = swing.grips
	_speeds.clear()
	_grips.clear()
	_top_speed = 1.0
	for index: int in range(1, times.size()):
		if times[index - 1] >= SPAN.x:
			var step: float = times[index] - times[index - 1]
			var speed: float = positions[index].distance_to(positions[index - 1]) / step
			_speeds.append(Vector2(times[index] - step / 2.0, speed))
			_grips.append(Vector2(times[index], grips[index]))
			_top_speed = maxf(_top_speed, ceilf(speed))
	queue_redraw()


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), Color(0.13, 0.12, 0.14))
	var left: float = 24.0
	for caption: String in captions:
		_write(caption, Vector2(left, 40.0), captions[caption])
		left += size.x / 2.0 - 12.0
	draw_line(_place(SPAN.x, 0.0), _place(SPAN.y, 0.0), INK, 2.0)
	draw_dashed_line(_place(0.0, 0.0), _place(0.0, 1.0), INK, 2.0, 8.0)
	_write("release", _place(0.0, 0.0) + Vector2(-44.0, 34.0), INK)
	_write("speed, to %d m/s" % _top_speed, _place(SPAN.x, 0.0) + Vector2(0.0, 34.0), SPEED_COLOR)
	_write("grip", _place(-0.17, 0.0) + Vector2(0.0, 34.0), GRIP_COLOR)
	_plot(_grips, 1.0, GRIP_COLOR)
	_plot(_speeds, _top_speed, SPEED_COLOR)


func _plot(points: PackedVector2Array, top: float, color: Color) -> void:
	for index: int in range(1, points.size()):
		var from: Vector2 = _place(points[index - 1].x, points[index - 1].y / top)
		draw_line(from, _place(points[index].x, points[index].y / top), color, 4.0, true)


func _place(time: float, share: float) -> Vector2:
	var x: float = remap(time, SPAN.x, SPAN.y, 24.0, size.x - 24.0)
	return Vector2(x, lerpf(size.y - 52.0, 66.0, share))


func _write(text: String, at: Vector2, color: Color) -> void:
	draw_string(ThemeDB.fallback_font, at, text, HORIZONTAL_ALIGNMENT_LEFT, -1.0, 26, color)
