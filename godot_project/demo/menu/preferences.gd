class_name Preferences
## What the menu remembers from one run to the next.

const SECTION: String = "menu"

static var path: String = "user://preferences.cfg"


static func recall(key: String, otherwise: Variant) -> Variant:
	var value: Variant = _read().get_value(SECTION, key, otherwise)
	return value if typeof(value) == typeof(otherwise) else otherwise


static func keep(key: String, value: Variant) -> void:
	var file: ConfigFile = _read()
	file.set_value(SECTION, key, value)
	var error: Error = file.save(path)
	if error != OK:
		push_warning("Cannot save %s: %s" % [path, error_string(error)])


## There is no file on the first run, and then it is empty.
static func _read() -> ConfigFile:
	var file: ConfigFile = ConfigFile.new()
	file.load(path)
	return file
