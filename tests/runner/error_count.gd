extends Logger
## Tells the addon's own refusals from all other errors and warnings.

var refusals: int = 0
var others: Dictionary[String, int] = {}


## They start with one of its classes, or with any node's class and path.
static func is_refusal(message: String) -> bool:
	var start: String = '^((Angle|Cloud|Conveyor|Mori|Shikake|Throw)\\w*|\\w+ "[^"]*"): '
	return RegEx.create_from_string(start).search(message) != null


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_notify: bool,
	_type: int,
	_backtraces: Array[ScriptBacktrace]
) -> void:
	var message: String = rationale if rationale else code
	if is_refusal(message):
		refusals += 1
	else:
		others[message] = others.get(message, 0) + 1
