//! The buttons above the 3D view, shown while a generator or one of its markers is selected.

use godot::classes::file_dialog::FileMode;
use godot::classes::{
    Button, EditorFileDialog, HBoxContainer, IHBoxContainer, MenuButton, PopupMenu, ProgressBar,
};
use godot::prelude::*;

use super::tools::{Selection, Tool};

const BUTTONS: [Tool; 8] = [
    Tool::Grow,
    Tool::Starter,
    Tool::Floor,
    Tool::Join,
    Tool::House,
    Tool::Tree,
    Tool::Crown,
    Tool::Merge,
];
const MENU: [&[Tool]; 4] = [
    &[Tool::Bridge, Tool::Ladder, Tool::Stairs, Tool::Ramp, Tool::Spiral, Tool::ToGround],
    &[Tool::GrowTrunks, Tool::JointsUnderFloors, Tool::Orient, Tool::CrownToJoints],
    &[Tool::Bake, Tool::BakeStandard],
    &[Tool::SaveLayout, Tool::LoadLayout],
];
/// Work that takes less than this many seconds shows no progress.
const BRIEF: f64 = 0.25;

#[derive(GodotClass)]
#[class(tool, init, internal, base = HBoxContainer)]
pub struct MoriToolbar {
    buttons: Vec<Gd<Button>>,
    menu: Option<Gd<PopupMenu>>,
    progress: Option<Gd<ProgressBar>>,
    busy_time: f64,
    base: Base<HBoxContainer>,
}

#[godot_api]
impl MoriToolbar {
    /// `index` counts through the buttons, and then the menu.
    #[func(gd_self)]
    fn _press(mut this: Gd<Self>, index: i64) {
        let tool = tool_at(index);
        let Some(selection) = Selection::current().filter(|selection| tool.applies_to(selection))
        else {
            return;
        };
        let Some(filter) = tool.file_filter() else {
            tool.apply(&selection, GString::new());
            return;
        };
        let mut dialog = EditorFileDialog::new_alloc();
        dialog.set_file_mode(if tool == Tool::LoadLayout {
            FileMode::OPEN_FILE
        } else {
            FileMode::SAVE_FILE
        });
        dialog.set_filters(&[filter.into()].into());
        dialog.set_title(tool.text().0.trim_end_matches('.'));
        let close = dialog.callable("queue_free");
        dialog.connect("file_selected", &this.callable("_use_file").bind(vslice![index]));
        dialog.connect("file_selected", &close.unbind(1));
        dialog.connect("canceled", &close);
        this.add_child(&dialog);
        dialog.popup_file_dialog();
    }

    #[func(gd_self)]
    fn _use_file(_this: Gd<Self>, path: GString, index: i64) {
        if let Some(selection) = Selection::current() {
            tool_at(index).apply(&selection, path);
        }
    }
}

fn tool_at(index: i64) -> Tool {
    [&BUTTONS[..], &MENU.concat()].concat()[index as usize]
}

#[godot_api]
impl IHBoxContainer for MoriToolbar {
    fn ready(&mut self) {
        let mut toolbar = self.to_gd().upcast::<Node>();
        let press = toolbar.callable("_press");
        for (index, tool) in (0..).zip(BUTTONS) {
            let mut button = Button::new_alloc();
            button.set_text(tool.text().0);
            button.set_tooltip_text(tool.text().1);
            button.set_theme_type_variation("FlatButton");
            button.connect("pressed", &press.bind(vslice![index]));
            self.buttons.push(button);
        }
        let mut more = MenuButton::new_alloc();
        more.set_text("Mori");
        self.menu = more.get_popup();
        if let Some(menu) = &mut self.menu {
            for (id, tool) in (BUTTONS.len() as i32..).zip(MENU.concat()) {
                if tool != MENU[0][0] && MENU.iter().any(|group| group[0] == tool) {
                    // Without an id of its own, a separator would take one that a tool has.
                    menu.add_separator_ex().id(100).done();
                }
                menu.add_item_ex(tool.text().0).id(id).done();
                menu.set_item_tooltip(-1, tool.text().1);
            }
            menu.connect("id_pressed", &press);
        }
        let mut progress = ProgressBar::new_alloc();
        progress.set_custom_minimum_size(Vector2::new(90.0, 0.0));
        progress.set_v_size_flags(godot::classes::control::SizeFlags::SHRINK_CENTER);
        self.progress = Some(progress.clone());
        let buttons = self.buttons.clone();
        let _reentrant = self.base_mut();
        toolbar.add_child(&more);
        for button in buttons.iter() {
            toolbar.add_child(button);
        }
        toolbar.add_child(&progress);
    }

    fn process(&mut self, delta: f64) {
        let selection = Selection::current();
        self.base_mut().set_visible(selection.is_some());
        let (Some(selection), Some(menu), Some(progress)) =
            (selection, &mut self.menu, &mut self.progress)
        else {
            return;
        };
        for (button, tool) in self.buttons.iter_mut().zip(BUTTONS) {
            let applies = tool.applies_to(&selection);
            button.set_disabled(!applies);
            // The bar is narrow, and these are seldom wanted.
            button
                .set_visible(applies || !matches!(tool, Tool::Grow | Tool::Starter | Tool::Merge));
        }
        for (id, tool) in (BUTTONS.len() as i32..).zip(MENU.concat()) {
            let index = menu.get_item_index(id);
            menu.set_item_disabled(index, !tool.applies_to(&selection));
        }
        let generator = selection.generator.bind();
        self.busy_time = if generator.is_busy() { self.busy_time + delta } else { 0.0 };
        progress.set_visible(self.busy_time > BRIEF);
        progress.set_value(f64::from(generator.get_progress()) * 100.0);
    }
}
