//! Adds to an export what Godot would leave out.

use std::collections::HashSet;

use godot::classes::class_db::ApiType;
use godot::classes::editor_export_platform::ExportMessageType;
use godot::classes::{
    ClassDb, EditorExportPlugin, FileAccess, GDExtensionManager, IEditorExportPlugin, SceneState,
};
use godot::prelude::*;

use crate::mori::photos_in;

const EXTENSION: &str = "shikake.gdextension";
const FAMILIES: [&str; 6] = ["Angle", "Cloud", "Conveyor", "Mori", "Shikake", "Throw"];
/// Those that users' shaders may include. Godot does not count an include as a dependency.
const INCLUDES: [&str; 2] = ["angle_cull.gdshaderinc", "mori_weather.gdshaderinc"];

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
pub struct ShikakeExporter {
    includes: Vec<String>,
    photos: HashSet<String>,
    has_extension: bool,
    /// An exported scene that has one of Shikake's nodes.
    user: Option<GString>,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for ShikakeExporter {
    fn get_name(&self) -> GString {
        "Shikake".into()
    }

    fn export_begin(
        &mut self,
        _features: PackedStringArray,
        _is_debug: bool,
        _path: GString,
        _flags: u32,
    ) {
        (self.photos, self.has_extension, self.user) = Default::default();
        let folder = extension_path().get_base_dir();
        self.includes = INCLUDES.map(|name| format!("{folder}/shaders/{name}")).into();
        self.includes.retain(|path| FileAccess::file_exists(path));
        for path in self.includes.clone().iter() {
            self.add_as_it_is(path);
        }
    }

    fn export_file(&mut self, path: GString, kind: GString, _features: PackedStringArray) {
        self.has_extension |= path.get_file() == EXTENSION;
        if self.includes.contains(&path.to_string()) {
            return self.base_mut().skip();
        }
        let scene = (kind == "PackedScene").then(|| try_load::<PackedScene>(&path).ok()).flatten();
        let Some(state) = scene.and_then(|scene| scene.get_state()) else { return };
        for node in 0..state.get_node_count() {
            if is_ours(&state.get_node_type(node)) {
                self.user = Some(path.clone());
            }
            // An export keeps only what images are imported as, which has lost their EXIF rotation.
            for photo in gallery_photos(&state, node).unwrap_or_default() {
                if self.photos.insert(photo.clone()) {
                    self.add_as_it_is(&photo);
                }
            }
        }
    }

    /// Godot leaves out an extension that is not selected, and lets no plugin put it back.
    fn export_end(&mut self) {
        let user = self.user.take().filter(|_| !self.has_extension);
        if let Some((user, mut platform)) = user.zip(self.base().get_export_platform()) {
            let message = format!(
                "{user} needs {}, which this export leaves out. Add *.gdextension to the preset's \
                 filters for files to export, on its Resources tab.",
                extension_path()
            );
            platform.add_message(ExportMessageType::ERROR, "Shikake", &message);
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

impl ShikakeExporter {
    fn add_as_it_is(&mut self, path: &str) {
        self.base_mut().add_file(path, &FileAccess::get_file_as_bytes(path), false);
    }
}

/// The addon's folder may have been moved.
fn extension_path() -> GString {
    let loaded = GDExtensionManager::singleton().get_loaded_extensions();
    loaded.to_vec().into_iter().find(|path| path.get_file() == EXTENSION).unwrap_or_default()
}

fn is_ours(class: &StringName) -> bool {
    let classes = ClassDb::singleton();
    FAMILIES.iter().any(|family| class.begins_with(*family))
        && classes.class_exists(class)
        && classes.class_get_api_type(class) == ApiType::EXTENSION
}

fn gallery_photos(state: &SceneState, node: i32) -> Option<Vec<String>> {
    // The root of an instanced scene has no type here, and may be a gallery.
    ["MoriGallery", ""].into_iter().find(|kind| state.get_node_type(node) == *kind)?;
    let property = (0..state.get_node_property_count(node))
        .find(|&index| state.get_node_property_name(node, index) == "folder")?;
    let folder: GString = state.get_node_property_value(node, property).try_to().ok()?;
    folder.begins_with("res://").then(|| photos_in(&folder))?
}
