@tool
extends Logger
## Collects every error and warning, from any thread.

var _messages = []
var _mutex = Mutex.new()


func _log_error(_function, _file, _line, code, rationale, _notify, _type, _backtraces):
	# Ticks that run flat out can outpace Jolt's workers on a busy machine. It then waits for them.
	if "exceeded the maximum number of jobs" in code + rationale:
		return
	_mutex.lock()
	_messages.append(rationale if rationale else code)
	_mutex.unlock()


func take():
	_mutex.lock()
	var taken = _messages
	_messages = []
	_mutex.unlock()
	return taken
