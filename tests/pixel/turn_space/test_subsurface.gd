extends "seam_case.gd"
## A file of its own, which sorts last: once Forward+ has seen scattering, it compiles several times
## as many pipelines for every later shader.


func test_subsurface_scattering_is_kept():
	add_sun(Vector3(-1, -1, 2))
	var skin = StandardMaterial3D.new()
	# The other renderers have none, and warn of it.
	if RenderingServer.get_current_rendering_method() == "forward_plus":
		skin.subsurf_scatter_enabled = true
		skin.subsurf_scatter_strength = 0.05
		skin.subsurf_scatter_transmittance_enabled = true
	var settings = {mesh = SphereMesh.new(), position = AT_SEAM, material_override = skin}
	# Scattering blurs what is on the other side of the cut into this one.
	await check_cut(add(MeshInstance3D.new(), settings, rooms[0]), "skin", 0.02)
