//! The generator's materials, and its other settings that shape no mesh.

use glam::{Vec2, Vec3Swizzles};
use godot::classes::{Material, MeshInstance3D};
use godot::prelude::*;
use shikake_core::mori::woods::MAX_SPECIES;
use shikake_core::mori::{Prop, Surface};

use super::MoriGenerator;
use crate::mori::chunk::Style;
use crate::mori::survey::place_in;
use crate::mori::woods::{SpeciesSnapshot, TreeLook};
use crate::mori::{materials, snapshot};
use crate::support::convert::{ToCore, ToEngine};

impl MoriGenerator {
    pub(super) fn style(
        &mut self,
        is_standard: bool,
        species_snapshots: &[SpeciesSnapshot],
    ) -> Style {
        let usable = |chosen: &Option<Gd<Material>>| {
            chosen.clone().filter(|chosen| !is_standard || chosen.is_class("BaseMaterial3D"))
        };
        let tree_looks = if is_standard {
            species_snapshots.iter().take(MAX_SPECIES).map(TreeLook::standard).collect()
        } else {
            self.species_materials.tree_looks(species_snapshots, &self.weather)
        };
        let with_chosen = |tree_look: TreeLook| {
            tree_look.with(usable(&self.leaf_material), usable(&self.bark_material))
        };
        let tree_looks = tree_looks.into_iter().map(with_chosen).collect();
        let material = |surface: Surface| {
            let chosen = match surface {
                Surface::Deck => &self.deck_material,
                Surface::Trim => &self.trim_material,
                Surface::Underside => &self.underside_material,
                Surface::Rope => &self.rope_material,
                Surface::Bark => &self.bark_material,
                Surface::Leaves => &self.leaf_material,
                Surface::Lamp => &self.lamp_material,
                Surface::Wall => &self.wall_material,
                Surface::Roof => &self.roof_material,
                Surface::Interior => &self.interior_material,
                Surface::Paint => &self.paint_material,
            };
            let make_default = || {
                let material = materials::default_for(surface);
                if let Some(weather) = &mut self.weather {
                    weather.bind_mut().add_material(material.clone(), surface != Surface::Interior)
                }
                material
            };
            match usable(chosen).inspect(materials::offer_grain) {
                Some(chosen) => chosen,
                None if is_standard => materials::standard_for(surface),
                None => self.defaults[surface as usize]
                    .get_or_insert_with(make_default)
                    .clone()
                    .upcast(),
            }
        };
        Style {
            materials: Surface::ALL.map(material),
            tree_looks,
            has_collision: self.use_collision,
            collision_layer: self.collision_layer,
            lamp_scene: self.lamp_scene.clone(),
            has_lamp_lights: self.lamp_lights,
            prop_scenes: self.prop_scenes(),
            navigation_layers: self.navigation_layers,
        }
    }

    /// For the user's props that are far larger than the room that they are given.
    pub(super) fn prop_warnings(&self) -> impl Iterator<Item = GString> {
        let warning = |(prop, scene): (Prop, Option<Gd<PackedScene>>)| {
            let (size, room) = (footprint(&scene?)?, prop.extent() * 2.0);
            let name = format!("{prop:?}").to_lowercase();
            let is_too_large = prop != Prop::Banner && size.cmpgt(room * 1.25).any();
            is_too_large.then(|| GString::from(&format!(
                "{name}_scene is {:.2} by {:.2} m, and has room for {:.2} by {:.2}. Scale its root, or it will be in the way.",
                size.x, size.y, room.x, room.y
            )))
        };
        Prop::ALL.into_iter().zip(self.prop_scenes()).filter_map(warning)
    }

    pub(super) fn prop_scenes(&self) -> [Option<Gd<PackedScene>>; Prop::ALL.len()] {
        [&self.barrel_scene, &self.bench_scene, &self.pot_scene, &self.banner_scene]
            .map(Clone::clone)
    }
}

/// The size in X and Z that a scene's meshes take up, round its origin.
fn footprint(scene: &Gd<PackedScene>) -> Option<Vec2> {
    let root = scene.instantiate()?;
    let mut holder = Node::new_alloc();
    holder.add_child(&root);
    let reach = |node: Gd<Node>| {
        let place = place_in(&holder, &node).engine();
        let bounds = place * node.try_cast::<MeshInstance3D>().ok()?.get_aabb();
        Some(bounds.position.abs().coord_max(bounds.end().abs()).core().xz())
    };
    let reach = snapshot::descendants(&holder).into_iter().filter_map(reach).reduce(Vec2::max);
    holder.free();
    Some(reach? * 2.0)
}
