extends RefCounted
## A bad network between one guest and a host on this machine: 150 ms there and back, 30 ms of
## jitter each way, some packets overtaken by others, and 5% lost.

## What IP and UDP add to a packet.
const HEADERS = 28

var loss = 0.05
var port
## From the guest, and to it.
var bytes = [0, 0]

var _ends = [PacketPeerUDP.new(), PacketPeerUDP.new()]
var _flying = []
var _random = RandomNumberGenerator.new()


static func free_port():
	var socket = PacketPeerUDP.new()
	socket.bind(0, "127.0.0.1")
	return socket.get_local_port()


func _init(host_port, seed_value):
	_random.seed = seed_value
	for end in _ends:
		end.bind(0, "127.0.0.1", 1 << 22)
	_ends[1].set_dest_address("127.0.0.1", host_port)
	port = _ends[0].get_local_port()


## `now` is in seconds, of the game or of the clock.
func poll(now):
	for side in 2:
		while _ends[side].get_available_packet_count():
			var packet = _ends[side].get_packet()
			if side == 0:
				_ends[0].set_dest_address("127.0.0.1", _ends[0].get_packet_port())
			bytes[side] += packet.size() + HEADERS
			var delay = _random.randf_range(0.06, 0.09) + (0.07 if _random.randf() < 0.02 else 0.0)
			if _random.randf() >= loss:
				_flying.append([now + delay, _ends[1 - side], packet])
	_flying.sort_custom(func(a, b): return a[0] < b[0])
	while _flying and _flying[0][0] <= now:
		var due = _flying.pop_front()
		due[1].put_packet(due[2])
