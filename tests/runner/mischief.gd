extends RefCounted
## Does to a scene what users and their scripts do, at random from a seed.

const EXTREMES: Array[float] = [0.0, -1.0, 1e-30, 0.02, 1.0, 7.0, 1e30, -1e30, INF, -INF, NAN]

var _random: RandomNumberGenerator = RandomNumberGenerator.new()
var _made: Array[int] = []


func _init(seed_value: int) -> void:
	_random.seed = seed_value


## The addon's classes that users see.
static func classes() -> Array[String]:
	var extension: ConfigFile = ConfigFile.new()
	extension.load("res://addons/shikake/shikake.gdextension")
	var names: Array[String] = []
	names.assign(extension.get_section_keys("icons"))
	return names


## Values at and beyond the ends of what a property could take.
static func extremes_of(property: Dictionary) -> Array:
	var values: Array = []
	for extreme: float in EXTREMES:
		match property.type:
			TYPE_FLOAT:
				values.append(extreme)
			TYPE_INT:
				var is_mask: bool = (
					property.hint
					in [
						PROPERTY_HINT_LAYERS_3D_RENDER,
						PROPERTY_HINT_LAYERS_3D_PHYSICS,
						PROPERTY_HINT_LAYERS_3D_NAVIGATION
					]
				)
				var whole: int = int(clampf(extreme, -4e18, 4e18)) if not is_nan(extreme) else 2
				values.append(whole & 0xFFFFFFFF if is_mask else whole)
			TYPE_VECTOR2:
				values.append(Vector2.ONE * extreme)
			TYPE_VECTOR3:
				values.append(Vector3.ONE * extreme)
			TYPE_COLOR:
				values.append(Color.WHITE * extreme)
			TYPE_PACKED_VECTOR2_ARRAY:
				values.append(
					PackedVector2Array([Vector2.ZERO, Vector2.RIGHT, Vector2.ONE * extreme])
				)
			TYPE_BOOL:
				values.append(extreme > 0.0)
	return values


## Adds, frees, duplicates or reparents one of the addon's nodes, or sets a property to an extreme.
func act(root: Node) -> void:
	var names: Array[String] = classes()
	var is_ours: Callable = func(node: Node) -> bool: return node.get_class() in names
	var nodes: Array[Node] = root.find_children("*", "", true, false).filter(is_ours)
	nodes = nodes.filter(
		func(node: Node) -> bool: return node.owner or node.get_instance_id() in _made
	)
	_made = _made.filter(is_instance_id_valid)
	var node: Node = _pick(nodes) if nodes else null
	var made: Node = instance_from_id(_made[0]) if _made else null
	match _random.randi_range(0, 4) if _made.size() < 20 else 1:
		0:
			var name: String = _pick(names)
			if ClassDB.is_parent_class(name, "Node"):
				var fresh: Node = ClassDB.instantiate(name)
				_adopt(fresh, node if node else root)
		1:
			if (
				made
				and made.find_children("*").all(
					func(below: Node) -> bool: return below.owner == made or not below.owner
				)
			):
				made.free()
		2:
			if node and node.find_children("*").size() < 8:
				_adopt(node.duplicate(), node.get_parent())
		3:
			if made and node and made != node and not made.is_ancestor_of(node):
				made.reparent(node)
		4:
			if made:
				var property: Dictionary = _pick(
					ClassDB.class_get_property_list(made.get_class(), true) + [{type = TYPE_NIL}]
				)
				var name: String = property.get("name", "")
				if extremes_of(property):
					made.set(name, _pick(extremes_of(property)))


func tidy() -> void:
	for id: int in _made:
		if is_instance_id_valid(id):
			instance_from_id(id).free()


func _adopt(node: Node, parent: Node) -> void:
	_made.append(node.get_instance_id())
	# Godot cannot copy the saved connections of a node whose name has an @.
	parent.add_child(node, true)


func _pick(choices: Array) -> Variant:
	return choices[_random.randi_range(0, choices.size() - 1)]
