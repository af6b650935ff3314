class_name Hosting
## A ShikakeSession shares bodies, belts and weather. The demo's own state, such as a score, is kept
## by the host: a player asks for a change with one RPC, and the host tells everyone with another.

const HOST: int = 1


## A player who is alone is their own host. One who is still joining has none yet.
static func can_ask(node: Node) -> bool:
	return node.multiplayer.is_server() or HOST in node.multiplayer.get_peers()
