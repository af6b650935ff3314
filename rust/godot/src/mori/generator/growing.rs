//! The tools that decide for themselves: a whole village, the way between two floors, and a house's place.

use glam::{Affine3A, Vec2, Vec3};
use godot::prelude::*;
use shikake_core::mori::{Join, MAX_TRIANGLES, growing};

use super::MoriGenerator;
use crate::mori::furnishings::MoriLights;
use crate::mori::ground::SKY;
use crate::mori::markers::{MoriBridge, MoriFloor, MoriHouse};
use crate::mori::survey::{Survey, place_in};
use crate::mori::{archive, planting, worker};
use crate::support::convert::ToCore;
use crate::support::{scene, threads};

#[godot_api(secondary)]
impl MoriGenerator {
    /// Lays out a whole village as ordinary markers, centred on this node and above the terrain. Each of
    /// its sides is from 23 to 320 m. It also turns on props, `stand_on_terrain` and `use_navigation`.
    /// Unless this node has a `species`, its trees are of several.
    /// Markers that are already here stay. After an error nothing has changed, and it returns false.
    #[func]
    pub fn grow_village(&mut self, size: Vector2, seed: i64) -> bool {
        let node = self.to_gd().upcast::<Node3D>();
        if !threads::may_call(&node, "grow_village") {
            return false;
        }
        let (settings, look, level) = (self.settings(), self.look().lived_in(), self.ground_level);
        self.ground.forget();
        let grown = {
            let mut probe = self.ground.probe(&node, self.terrain_mask);
            let mut ground = |at: Vec2| probe(Vec3::new(at.x, SKY, at.y)).unwrap_or(level);
            growing::village(size.core(), seed, settings, look, &mut ground)
        };
        match grown {
            Ok(mut design) => {
                if self.species.is_some() {
                    design.woods = Default::default();
                }
                self.adopt_look(look);
                // The largest are estimated at over the default limit, yet need under half of its memory.
                if self.max_triangles == MAX_TRIANGLES as i64 && size.x * size.y > 200.0 * 200.0 {
                    self.max_triangles *= 2;
                }
                self.edit(|generator| {
                    archive::plant(generator, &design);
                    let mut lights = planting::named::<MoriLights>("", "Lights");
                    // From afar, those of a whole village would drown it in their glow.
                    lights.set("spacing", &1.1.to_variant());
                    lights.set("radius", &0.11.to_variant());
                    planting::put(generator, generator, &lights, Affine3A::IDENTITY);
                });
                true
            }
            Err(cause) => {
                scene::error(&node.upcast(), cause);
                false
            }
        }
    }

    /// Joins two floors by whatever suits their heights and can be walked: a bridge, a ramp, stairs, a
    /// spiral, or at the last a ladder.
    #[func]
    pub fn join_floors(
        &mut self,
        from: Gd<MoriFloor>,
        to: Gd<MoriFloor>,
    ) -> Option<Gd<MoriBridge>> {
        let (survey, first) = self.survey_with(&from)?;
        let Some(second) = survey.floors.iter().position(|it| *it == to && to != from) else {
            scene::error(
                &self.to_gd().upcast(),
                "joining takes two different floors of this generator",
            );
            return None;
        };
        let join = self.worker.builder().best_join(&survey.design, [first, second]);
        Some(self.connect_floors(from, to, MoriBridge::kind_of(join)))
    }

    /// Adds a way from a floor down to the ground: a spiral where a trunk is there, and else stairs.
    #[func]
    pub fn join_to_ground(&mut self, floor: Gd<MoriFloor>) -> Option<Gd<MoriBridge>> {
        let (mut survey, index) = self.survey_with(&floor)?;
        self.add_surroundings(&mut survey.design);
        let kind = self.worker.builder().best_descent(&survey.design, index);
        let mut stair = planting::named::<MoriBridge>(&format!("{kind:?}ToGround"), "");
        stair.set("from_floor", &floor.to_variant());
        stair.set("kind", &MoriBridge::kind_of(Join::Stair(kind)).to_variant());
        stair.set("to_ground", &true.to_variant());
        self.edit(|generator| {
            let place = place_in(generator, &floor.upcast()).translation;
            planting::put(generator, generator, &stair, Affine3A::from_translation(place.into()));
        });
        Some(stair)
    }

    /// Adds a house where a floor has most room, or round its trunk. It is the floor's child, and moves with it.
    #[func]
    pub fn add_house(&mut self, floor: Gd<MoriFloor>) -> Option<Gd<MoriHouse>> {
        let (survey, index) = self.survey_with(&floor)?;
        let house = self.worker.builder().best_house(&survey.design, index);
        let house = house.map_err(|cause| scene::error(&floor.clone().upcast(), cause)).ok()?;
        let mut node = planting::named::<MoriHouse>("", "House");
        node.bind_mut().adopt(&house);
        self.edit(|generator| planting::put(generator, &floor.upcast(), &node, house.transform));
        Some(node)
    }
}

impl MoriGenerator {
    /// With the floor's index, or else an error has been logged.
    fn survey_with(&mut self, floor: &Gd<MoriFloor>) -> Option<(Survey, usize)> {
        let survey = self.resurvey();
        let index = survey.floors.iter().position(|known| known == floor);
        let index = index.ok_or_else(|| "that is not a floor of this generator".to_owned());
        let index = worker::check(&survey.design, self.max_triangles as u64).and(index);
        self.outdate();
        Some((survey, index.map_err(|cause| scene::error(&self.to_gd().upcast(), cause)).ok()?))
    }
}
