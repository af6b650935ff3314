extends RefCounted
## The sea's waves in typed GDScript, for a sea at the origin at time 0.

var height: float
var scale: float


func get_height(at: Vector3) -> float:
	var point := Vector3(at.x, 0.0, at.z) * scale
	return (_noise(point) / 2 + _noise(point * 2) / 4 + _noise(point * 4) / 8 - 0.5) * height


func _noise(point: Vector3) -> float:
	var cell := Vector3i(point.floor())
	var within := point - point.floor()
	var weight := within * within * (Vector3(3, 3, 3) - 2 * within)
	var near := lerpf(
		_edge(cell.x, cell.y, cell.z, weight.x),
		_edge(cell.x, cell.y + 1, cell.z, weight.x),
		weight.y
	)
	var far := lerpf(
		_edge(cell.x, cell.y, cell.z + 1, weight.x),
		_edge(cell.x, cell.y + 1, cell.z + 1, weight.x),
		weight.y
	)
	return lerpf(near, far, weight.z)


func _edge(x: int, y: int, z: int, weight: float) -> float:
	var row := (y & 1023) << 10 | (z & 1023) << 20
	return lerpf(_hash(row | x & 1023), _hash(row | (x + 1) & 1023), weight)


func _hash(corner: int) -> float:
	var bits := corner * 0x9E3779B1 & 0xFFFFFFFF
	bits = (bits ^ bits >> 15) * 0x85EBCA77 & 0xFFFFFFFF
	bits = (bits ^ bits >> 13) * 0xC2B2AE3D & 0xFFFFFFFF
	return (bits >> 8) / 16777216.0
