//! The generator's materials, and its other settings that shape no mesh.

use godot::prelude::*;
use shikake_core::mori::{Prop, Surface};

use super::MoriGenerator;
use crate::mori::materials;
use crate::mori::output::Style;

impl MoriGenerator {
    pub(super) fn style(&mut self, is_standard: bool) -> Style {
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
                self.weather.iter_mut().for_each(|weather| {
                    weather.bind_mut().add_material(material.clone(), surface != Surface::Interior)
                });
                material
            };
            match chosen.clone().filter(|chosen| !is_standard || chosen.is_class("BaseMaterial3D"))
            {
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
            has_collision: self.use_collision,
            collision_layer: self.collision_layer,
            lamp_scene: self.lamp_scene.clone(),
            has_lamp_lights: self.lamp_lights,
            prop_scenes: self.prop_scenes(),
            navigation_layers: self.navigation_layers,
        }
    }

    pub(super) fn prop_scenes(&self) -> [Option<Gd<PackedScene>>; Prop::ALL.len()] {
        [&self.barrel_scene, &self.bench_scene, &self.pot_scene, &self.banner_scene]
            .map(Clone::clone)
    }
}
