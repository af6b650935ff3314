//! Gathers a design from the generator's settings, its markers and the scene round it.

use godot::prelude::*;
use shikake_core::mori::woods::Species;
use shikake_core::mori::{Design, Look, Railing, Settings};

use super::MoriGenerator;
use crate::mori::surroundings;
use crate::mori::survey::Survey;
use crate::mori::woods::MoriSpecies;
use crate::support::idle::Topic;
use crate::support::physics;

impl MoriGenerator {
    /// The markers as they are now.
    pub fn resurvey(&self) -> Survey {
        let mut survey = Survey::of(&self.to_gd().upcast(), self.settings(), self.look());
        survey.design.woods.default =
            self.species.as_ref().map(|species| survey.number_of(species));
        survey.design.woods.limb_collision = self.limb_collision;
        survey
    }

    pub(super) fn settings(&self) -> Settings {
        let Self {
            seed,
            floor_thickness,
            merge_height,
            railings,
            lamp_spacing,
            headroom,
            gnarl,
            ..
        } = *self;
        Settings { seed, floor_thickness, merge_height, railings, lamp_spacing, headroom, gnarl }
    }

    pub fn look(&self) -> Look {
        let Self { details, prop_density, stand_on_terrain, use_navigation, .. } = *self;
        let railing_style = Railing::ALL[self.railing_style as usize];
        Look { details, railing_style, prop_density, stand_on_terrain, use_navigation }
    }

    /// Gives a village that is being begun what older scenes have to ask for.
    pub fn adopt_all_features(&mut self) {
        self.adopt_look(self.look().lived_in());
        self.species =
            self.species.take().or_else(|| Species::named("oak").as_ref().map(MoriSpecies::of));
    }

    pub(super) fn adopt_look(&mut self, look: Look) {
        Look {
            details: self.details,
            prop_density: self.prop_density,
            stand_on_terrain: self.stand_on_terrain,
            use_navigation: self.use_navigation,
            ..
        } = look;
        self.railing_style = look.railing_style as i64;
        self.outdate();
    }

    pub(super) fn add_surroundings(&mut self, design: &mut Design) {
        let node = self.to_gd().upcast::<Node3D>();
        design.scene.has_own_lamps = self.lamp_scene.is_some();
        design.scene.has_own_props = self.prop_scenes().map(|scene| scene.is_some());
        design.scene.terrain.level = self.ground_level;
        if design.look.use_navigation {
            design.scene.transports = surroundings::transports(&node);
        }
        if design.look.prop_density > 0.0 {
            design.scene.taken = surroundings::taken(&node.clone().upcast());
        }
        if design.check_size().is_ok() {
            design.find_ground(&mut self.ground.probe(&node, self.terrain_mask));
        }
        if std::mem::take(&mut self.ground.has_gaps) {
            self.base_mut().set_physics_process_internal(true);
        }
    }

    /// With physics on a thread of its own, what it knows has to serve until the next tick.
    pub(super) fn forget_ground(&mut self) {
        if physics::can_be_asked() {
            self.ground.forget();
        }
        // A body that was moved in this frame is not yet where it will be.
        self.base_mut().set_physics_process_internal(true);
        self.outdate();
    }

    /// For a physics tick to call. If the ground is not as it was thought to be, the village follows.
    pub(super) fn look_at_ground(&mut self) {
        let design = &self.survey.design;
        if design.look.stand_on_terrain || design.stairs.iter().any(|stair| stair.to_ground) {
            self.ground.forget();
            self.add_surroundings(&mut self.resurvey().design);
            Topic::Village.note_change();
        }
    }
}
