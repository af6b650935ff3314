class_name Choices
extends HBoxContainer
## A row of buttons, of which one is down.

signal chosen(index: int)

@export var names: PackedStringArray

var _group: ButtonGroup = ButtonGroup.new()


func _ready() -> void:
	for index: int in names.size():
		var button: Button = Button.new()
		button.text = names[index]
		button.toggle_mode = true
		button.button_group = _group
		button.size_flags_horizontal = Control.SIZE_EXPAND_FILL
		button.pressed.connect(chosen.emit.bind(index))
		add_child(button)


func show_choice(chosen_index: int) -> void:
	for index: int in names.size():
		(get_child(index) as Button).set_pressed_no_signal(index == chosen_index)
