## Layouts that press on one limit each. `count` is how much of that one thing they have.

const KINDS = {
	"leafy crowns": 2000,
	"small crowns": 1000,
	"flat crowns": 20,
	"oaks": 1000,
	"thick willows": 1000,
	"floors": 20000,
	"bare squares": 20000,
	"wide floors": 1000,
	"heaped floors": 20000,
	"scattered heap": 20000,
	"corners": 2000,
	"crossing edges": 9999,
	"bridges": 20000,
	"ladders": 20000,
	"joints": 19999,
	"heaped trunks": 10000,
	"crowns among floors": 1000,
	"houses": 5000,
	"heaped houses": 5000,
	"stairs": 5000,
}


static func at(place, size = Vector3.ONE):
	return [size.x, 0, 0, 0, size.y, 0, 0, 0, size.z, place.x, place.y, place.z]


static func spread(index, step):
	return Vector3(index % 150 - 75, 0, floorf(index / 150.0)) * step


static func jitter(index):
	return Vector3(sin(index * 1.7), 0, cos(index * 2.3)) * 2


static func add_trunk(layout, place, steps = 8):
	var parent = layout.joints.size()
	layout.joints.append({position = [place.x, -8, place.z]})
	layout.joints.append({parent = parent, position = [place.x, 8, place.z], steps = steps})


static func add_crown(layout, place, size, attractors, leaves):
	add_trunk(layout, place)
	var crown = {joint = layout.joints.size() - 1, attractors = attractors, leaves = leaves}
	crown.transform = at(place + Vector3.UP * 12, size)
	layout.crowns.append(crown)


static func star(corners, skip, radius):
	var corner = func(index):
		var point = Vector2.from_angle(TAU * index * skip / corners) * radius
		return [point.x, point.y]
	return {polygon = range(corners).map(corner)}


static func make(kind, count):
	var layout = {floors = [], bridges = [], joints = [], crowns = [], settings = {}}
	if kind == "crossing edges":
		layout.floors.append({shape = star(count | 1, (count | 1) >> 1, 2)})
		return layout
	if kind in ["bridges", "ladders"]:
		layout.floors = [{}, {transform = at(Vector3(30 if kind == "bridges" else 5, 4, 0))}]
	elif kind == "heaped trunks":
		layout.floors = [{}]
	elif kind == "crowns among floors":
		for index in 100:
			layout.floors.append({transform = at(jitter(index) * 20 + Vector3.UP * index * 0.6)})
	elif kind == "bare squares":
		layout.settings = {railings = false, lamp_spacing = 0}
	for index in count:
		add_one(layout, kind, index)
	return layout


static func add_one(layout, kind, index):
	var place = spread(index, 20)
	match kind:
		"leafy crowns":
			add_crown(layout, place, Vector3(7, 4, 7), 10000, 8)
		"small crowns", "oaks", "thick willows":
			add_crown(layout, place, Vector3(7, 4, 7), 2000, 1)
		"flat crowns":
			add_crown(layout, place, Vector3(250, 0.25, 250), 100000, 1)
		"crowns among floors":
			add_crown(layout, jitter(index), Vector3(50, 50, 50), 2000, 1)
		"floors":
			layout.floors.append({transform = at(place)})
		"bare squares":
			layout.floors.append({transform = at(place), shape = {rectangle = {size = [6, 6]}}})
		"wide floors":
			var shape = {circle = {radius = 1000}}
			layout.floors.append({transform = at(Vector3.UP * index), shape = shape})
		"heaped floors":
			layout.floors.append({})
		"scattered heap":
			layout.floors.append({transform = at(jitter(index))})
		"corners":
			layout.floors.append({transform = at(place), shape = star(1000, 1, 9)})
		"bridges", "ladders":
			layout.bridges.append({floors = [0, 1], kind = kind.trim_suffix("s")})
		"joints":
			if index % 2 == 0:
				add_trunk(layout, place, 64)
		"heaped trunks":
			add_trunk(layout, jitter(index))


## The whole file, with what later versions have beside the layout.
static func file(kind, count):
	var all = {format = "shikake-mori-layout", version = 3, stairs = [], houses = []}
	all.layout = make(kind, count)
	var thick = {clumps = 200, clump_size = 0.6, strands = 1, leaf_density = 3}
	if kind in ["oaks", "thick willows"]:
		all.woods = {species = [{form = {} if kind == "oaks" else thick}], default = 0}
	for index in count if kind in ["houses", "heaped houses", "stairs"] else 0:
		var place = jitter(index) if kind == "heaped houses" else spread(index, 30)
		all.layout.floors.append({transform = at(place)})
		if kind == "stairs":
			all.layout.floors.append({transform = at(place + Vector3(index % 3 * 7, 5, 0))})
			all.stairs.append({floors = [2 * index, 2 * index + 1]})
		else:
			all.houses.append({transform = at(place), roof = ["gable", "dome"][index % 2]})
	return all
