//! Layout files and bakes.

use godot::classes::{Material, ResourceSaver, ShaderMaterial, StandardMaterial3D};
use godot::global::Error;
use godot::prelude::*;
use shikake_core::mori::{Progress, Settings, file};

use super::MoriGenerator;
use crate::mori::{bake, planting};
use crate::support::{files, scene};

#[godot_api(secondary)]
impl MoriGenerator {
    /// Writes the markers and the settings that shape them as JSON.
    #[func]
    pub fn save_layout(&self, path: GString) -> Error {
        let text = file::write(&self.resurvey().layout);
        let is_readable = file::read(text.as_bytes())
            .map_err(|cause| files::unreadable(format!("not saved, since {cause}")));
        files::report(
            &self.to_gd().upcast(),
            &path,
            is_readable.and_then(|_| files::write(&path, text.as_bytes())),
        )
    }

    /// Adds a layout's markers to those that are here, and takes its settings. After an error nothing
    /// has changed.
    #[func]
    pub fn load_layout(&mut self, path: GString) -> Error {
        let layout = files::read(&path, file::MAX_BYTES)
            .and_then(|bytes| file::read(bytes.as_slice()).map_err(files::unreadable));
        let loaded = layout.map(|layout| {
            Settings {
                seed: self.seed,
                floor_thickness: self.floor_thickness,
                merge_height: self.merge_height,
                railings: self.railings,
                lamp_spacing: self.lamp_spacing,
                headroom: self.headroom,
                gnarl: self.gnarl,
            } = layout.settings;
            self.edit(|generator| planting::add_layout(generator, &layout));
        });
        files::report(&self.to_gd().upcast(), &path, loaded)
    }

    /// The village as ordinary nodes, with levels of detail and, in the editor's build, lightmap UVs.
    /// With `standard_materials` it can be exported to glTF. It is null if there are too many markers.
    #[func]
    fn bake(&mut self, #[opt(default = false)] standard_materials: bool) -> Option<Gd<Node3D>> {
        let (layout, mut style) = (self.resurvey().layout, self.style(standard_materials));
        let village =
            self.worker.builder().build(&layout, style.lamp_scene.is_none(), &Progress::default());
        self.outdate();
        let village = village.map_err(|error| scene::error(&self.to_gd().upcast(), error)).ok()?;
        style.materials = style.materials.map(plain);
        Some(bake::bake(&village, &style))
    }

    /// Saves what `bake` gives as a scene.
    #[func]
    pub fn bake_to_file(
        &mut self,
        path: GString,
        #[opt(default = false)] standard_materials: bool,
    ) -> Error {
        let Some(root) = self.bake(standard_materials) else { return Error::FAILED };
        let mut packed = PackedScene::new_gd();
        packed.pack(&root);
        root.free();
        match ResourceSaver::singleton().save_ex(&packed).path(&path).done() {
            Error::OK => Error::OK,
            error => {
                files::report(&self.to_gd().upcast(), &path, Err(files::failed("written", error)))
            }
        }
    }
}

/// A MoriMaterial as the ShaderMaterial that it amounts to.
fn plain(material: Gd<Material>) -> Gd<Material> {
    let own = material
        .clone()
        .try_cast::<ShaderMaterial>()
        .ok()
        .filter(|own| own.is_class("MoriMaterial"));
    let Some(own) = own else { return material };
    // It has no shader until one of its properties is set.
    let Some(shader) = own.get_shader() else { return StandardMaterial3D::new_gd().upcast() };
    let mut copy = ShaderMaterial::new_gd();
    copy.set_shader(&shader);
    for uniform in shader.get_shader_uniform_list().iter_shared() {
        let name = uniform.to::<VarDictionary>().at("name").to_string();
        copy.set_shader_parameter(&name, &own.get_shader_parameter(&name));
    }
    copy.upcast()
}
