extends PlayerCase


func test_our_player_wades_with_one_node():
	ground.free()
	var sea = add(CloudSea.new(), {endless = true, position = Vector3.DOWN * 3})
	var walker = add(CloudWalker.new(), {furrow_radius = 0}, player)
	await seconds(3)
	push_stick(LEFT, Vector2(0, 1))
	for look in 10:
		await seconds(0.5)
		check(player.is_on_floor())
		check_near(player.position.y, sea.get_height(player.position) - walker.sink, 0.1)
	check_near(player.position.z, -5 * player.walking_speed, 0.5)
