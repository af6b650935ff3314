//! The generator's materials, and its other settings that shape no mesh.

use shikake_core::mori::Part;

use super::MoriGenerator;
use crate::mori::materials;
use crate::mori::output::Style;

impl MoriGenerator {
    pub(super) fn style(&mut self, is_standard: bool) -> Style {
        let material = |part: Part| {
            let chosen = match part {
                Part::Deck => &self.deck_material,
                Part::Trim => &self.trim_material,
                Part::Underside => &self.underside_material,
                Part::Rope => &self.rope_material,
                Part::Bark => &self.bark_material,
                Part::Leaves => &self.leaf_material,
                Part::Lamp => &self.lamp_material,
            };
            let make_default = || {
                let material = materials::default_for(part);
                self.weather
                    .iter_mut()
                    .for_each(|weather| weather.bind_mut().add_material(material.clone(), true));
                material
            };
            match chosen.clone().filter(|chosen| !is_standard || chosen.is_class("BaseMaterial3D"))
            {
                Some(chosen) => chosen,
                None if is_standard => materials::standard_for(part),
                None => {
                    self.defaults[part as usize].get_or_insert_with(make_default).clone().upcast()
                }
            }
        };
        Style {
            materials: Part::ALL.map(material),
            has_collision: self.use_collision,
            collision_layer: self.collision_layer,
            lamp_scene: self.lamp_scene.clone(),
            has_lamp_lights: self.lamp_lights,
        }
    }
}
