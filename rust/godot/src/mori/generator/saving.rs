//! Layout files and bakes.

use godot::classes::{EditorInterface, Material, ShaderMaterial, StandardMaterial3D};
use godot::global::Error;
use godot::prelude::*;
use shikake_core::mori::{Settings, file};

use super::MoriGenerator;
use crate::mori::survey::Survey;
use crate::mori::woods::SpeciesSnapshot;
use crate::mori::worker::Order;
use crate::mori::{archive, bake};
use crate::support::{files, scene};

#[godot_api(secondary)]
impl MoriGenerator {
    /// Writes the markers and the settings that shape them as JSON.
    #[func]
    pub fn save_layout(&self, path: GString) -> Error {
        let mut document = file::Document::default();
        let survey = self.resurvey();
        if survey.species_snapshots.iter().any(SpeciesSnapshot::has_unsaved_texture) {
            let cause = "a species' texture is left out of the layout, since it is not a picture file of the project";
            scene::warn(&self.to_gd().upcast(), cause);
        }
        document.design = survey.design;
        document.ground_level = Some(self.ground_level);
        document.nodes = archive::describe(&self.to_gd().upcast());
        let text = file::write_document(&document);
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
        let document = files::read(&path, file::MAX_BYTES)
            .and_then(|bytes| file::read_document(bytes.as_slice()).map_err(files::unreadable));
        let loaded = document.and_then(|file::Document { design, ground_level, nodes, .. }| {
            let species = self.edit(|generator| archive::restore(generator, &design, &nodes));
            self.species = species.map_err(files::unreadable)?.or(self.species.take());
            self.limb_collision = design.woods.limb_collision;
            self.ground_level = ground_level.unwrap_or(self.ground_level);
            Settings {
                seed: self.seed,
                floor_thickness: self.floor_thickness,
                merge_height: self.merge_height,
                railings: self.railings,
                lamp_spacing: self.lamp_spacing,
                headroom: self.headroom,
                gnarl: self.gnarl,
            } = design.layout.settings;
            self.adopt_look(design.look);
            Ok(())
        });
        files::report(&self.to_gd().upcast(), &path, loaded)
    }

    /// The village as ordinary nodes, with levels of detail and, in the editor's build, lightmap UVs.
    /// With `standard_materials` it can be exported to glTF. It is null if the village is too large.
    #[func]
    fn bake(&mut self, #[opt(default = false)] standard_materials: bool) -> Option<Gd<Node3D>> {
        let Survey { mut design, species_snapshots, .. } = self.resurvey();
        let mut style = self.style(standard_materials, &species_snapshots);
        self.add_surroundings(&mut design);
        style.materials = style.materials.map(plain);
        for tree_look in &mut style.tree_looks {
            [tree_look.leaves, tree_look.bark] =
                [&tree_look.leaves, &tree_look.bark].map(|it| it.clone().map(plain));
        }
        let order = Order { design, max_triangles: self.max_triangles as u64, shown: Vec::new() };
        let mut root = bake::root();
        let outcome = self.worker.run(&order, |prepared| bake::add(&mut root, prepared, &style));
        self.outdate();
        if let Err(error) = outcome {
            scene::error(&self.to_gd().upcast(), error);
            root.free();
            return None;
        }
        Some(root)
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
        let saved = files::save_resource(&path, &packed.upcast());
        if saved.is_ok() && scene::is_editor() && path.begins_with("res://") {
            let project = EditorInterface::singleton().get_resource_filesystem();
            if let Some(mut project) = project {
                project.update_file(&path);
            }
        }
        files::report(&self.to_gd().upcast(), &path, saved)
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
