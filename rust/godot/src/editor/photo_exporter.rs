//! An export keeps only what images are imported as, which has lost their EXIF rotation. So the folders
//! of galleries go in as they are.

use std::collections::HashSet;

use godot::classes::{EditorExportPlugin, FileAccess, IEditorExportPlugin};
use godot::prelude::*;

use crate::mori::photos_in;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
pub struct MoriPhotoExporter {
    added: HashSet<String>,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for MoriPhotoExporter {
    fn get_name(&self) -> GString {
        "MoriGallery".into()
    }

    fn export_begin(
        &mut self,
        _features: PackedStringArray,
        _is_debug: bool,
        _path: GString,
        _flags: u32,
    ) {
        self.added.clear();
    }

    fn export_file(&mut self, path: GString, kind: GString, _features: PackedStringArray) {
        let scene = (kind == "PackedScene").then(|| try_load::<PackedScene>(&path).ok()).flatten();
        let Some(state) = scene.and_then(|scene| scene.get_state()) else { return };
        // The root of an instanced scene has no type here, and may be a gallery.
        for node in (0..state.get_node_count()).filter(|&node| {
            ["MoriGallery", ""].iter().any(|kind| state.get_node_type(node) == *kind)
        }) {
            let folder = (0..state.get_node_property_count(node))
                .find(|&index| state.get_node_property_name(node, index) == "folder");
            let folder = folder.and_then(|index| {
                state.get_node_property_value(node, index).try_to::<GString>().ok()
            });
            for photo in folder
                .filter(|folder| folder.begins_with("res://"))
                .and_then(|folder| photos_in(&folder))
                .unwrap_or_default()
            {
                if self.added.insert(photo.clone()) {
                    self.base_mut().add_file(&photo, &FileAccess::get_file_as_bytes(&photo), false);
                }
            }
        }
    }

    // The rest have to be there, and are never called.
    fn customize_resource(
        &mut self,
        _resource: Gd<Resource>,
        _path: GString,
    ) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}
