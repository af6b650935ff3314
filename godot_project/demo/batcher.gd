extends Node
## Joins the plainly coloured meshes that move together into one, to save draw calls. Its parent's
## scene stays made of simple shapes that are easy to edit.

## A suitcase further away than this is a few pixels, and not worth its draw calls.
const SMALL_THINGS_RANGE: float = 42.0

var _material: StandardMaterial3D = StandardMaterial3D.new()


func _ready() -> void:
	_material.vertex_color_use_as_albedo = true
	_material.vertex_color_is_srgb = true
	_material.roughness = 0.75
	_batch.call_deferred(get_parent())


func _batch(root: Node3D) -> void:
	var parts: Array[MeshInstance3D] = []
	_gather(root, parts)
	if parts.size() < 2:
		return
	var tool: SurfaceTool = SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	for part: MeshInstance3D in parts:
		_add(tool, part, root.global_transform.affine_inverse() * part.global_transform)
		part.mesh = null
	tool.index()
	var whole: MeshInstance3D = MeshInstance3D.new()
	whole.mesh = tool.commit()
	whole.material_override = _material
	if root is RigidBody3D:
		whole.visibility_range_end = SMALL_THINGS_RANGE
	root.add_child(whole)


func _gather(node: Node, parts: Array[MeshInstance3D]) -> void:
	for child: Node in node.get_children():
		if child is RigidBody3D or child is AngleGroup or child.is_in_group("moves"):
			_batch(child as Node3D)
		elif not child is ShikakePlayer:
			if child is MeshInstance3D and _is_plain(child as MeshInstance3D):
				parts.append(child)
			_gather(child, parts)


func _is_plain(part: MeshInstance3D) -> bool:
	var material: StandardMaterial3D = part.material_override as StandardMaterial3D
	if not material or not part.mesh is PrimitiveMesh or part.layers != 1:
		return false
	var is_special: bool = material.emission_enabled or material.albedo_texture != null
	return not is_special and material.cull_mode == BaseMaterial3D.CULL_BACK


func _add(tool: SurfaceTool, part: MeshInstance3D, place: Transform3D) -> void:
	var arrays: Array = part.mesh.surface_get_arrays(0)
	var positions: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var normals: PackedVector3Array = arrays[Mesh.ARRAY_NORMAL]
	var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
	var turn: Basis = place.basis.inverse().transposed()
	tool.set_color((part.material_override as StandardMaterial3D).albedo_color)
	for index: int in indices:
		tool.set_normal((turn * normals[index]).normalized())
		tool.add_vertex(place * positions[index])
