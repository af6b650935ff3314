//! Fades sounds with their turn. The audio server has no volume for one player, so a property is borrowed.

use godot::classes::audio_stream_player_3d::AttenuationModel;
use godot::classes::{AudioStreamPlayer, AudioStreamPlayer3D};
use godot::prelude::*;

use crate::turn_space::lent::{Loan, Property};

const SILENCE: f32 = -200.0;

fn faded(level: f32, strength: f32) -> f64 {
    (level + 20.0 * strength.log10()).max(SILENCE).into()
}

/// A sound that comes from no place, such as a room's music.
pub struct Music {
    node: Gd<AudioStreamPlayer>,
    volume: Loan,
}

impl Music {
    pub fn new(node: Gd<AudioStreamPlayer>) -> Self {
        Self { volume: Loan::new(Property::Volume(node.clone())), node }
    }

    pub fn fade(&mut self, strength: f32) {
        self.volume.borrow_for(faded(self.volume.own() as f32, strength));
    }

    /// One that is playing would be heard at once, so that keeps our volume.
    pub fn give_back_if_silent(&mut self) {
        if self.node.is_instance_valid() && !self.node.is_playing() {
            self.volume.give_back();
        }
    }
}

/// A sound that comes from a place. It reads its properties only during physics ticks, so they are
/// borrowed only for those. Its ceiling is used, which leaves `volume_db` free to be animated.
pub struct Sound {
    node: Gd<AudioStreamPlayer3D>,
    ceiling: Loan,
    area_mask: Loan,
}

impl Sound {
    pub fn new(node: Gd<AudioStreamPlayer3D>) -> Self {
        let ceiling = Loan::new(Property::Ceiling(node.clone()));
        Self { ceiling, area_mask: Loan::new(Property::AreaMask(node.clone())), node }
    }

    /// `area_mask` finds the areas on its own turn, for reverb and buses.
    pub fn begin_tick(&mut self, strength: f32, listener: Vector3, area_mask: Option<u32>) {
        // One with a script may be started later in this tick.
        if !self.node.is_physics_processing_internal() && !self.node.is_physics_processing() {
            return;
        }
        if strength < 1.0 {
            let level = (self.ceiling.own() as f32).min(self.level_at(listener));
            self.ceiling.borrow_for(faded(level, strength));
        }
        if let Some(mask) = area_mask {
            self.area_mask.borrow_for(mask.into());
        }
    }

    pub fn end_tick(&mut self) {
        self.ceiling.give_back();
        self.area_mask.give_back();
    }

    /// A ceiling takes effect only below the level that reaches the listener.
    fn level_at(&self, listener: Vector3) -> f32 {
        let node = &self.node;
        let distance = node.get_global_position().distance_to(listener) / node.get_unit_size();
        let loss = match node.get_attenuation_model() {
            AttenuationModel::INVERSE_DISTANCE => 20.0 * distance.log10(),
            AttenuationModel::INVERSE_SQUARE_DISTANCE => 40.0 * distance.log10(),
            AttenuationModel::LOGARITHMIC => 20.0 * distance.ln(),
            _ => 0.0,
        };
        node.get_volume_db() - loss
    }
}
