//! Fades sounds with their turn.

use godot::classes::audio_stream_player_3d::AttenuationModel;
use godot::classes::{AudioStreamPlayer, AudioStreamPlayer3D};
use godot::prelude::*;

/// Holds the user's own level while ours is in its place, so that a duplicate gets it back too.
const OWN_LEVEL: &str = "_shikake_own_level";
const SILENCE: f32 = -200.0;

/// The audio server has no volume for one player, so this borrows a property. For a 3D player that
/// is its ceiling, `max_db`, which leaves `volume_db` free to be animated.
pub struct Sound {
    node: Gd<Node>,
    property: StringName,
    written: Option<f32>,
}

impl Sound {
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        let property = match_class! { node.clone(),
            _ @ AudioStreamPlayer3D => "max_db",
            _ @ AudioStreamPlayer => "volume_db",
            _ => return None,
        };
        let mut sound = Self { node: node.clone(), property: property.into(), written: None };
        sound.written = node.has_meta(OWN_LEVEL).then(|| sound.level());
        Some(sound)
    }

    pub fn fade(&mut self, strength: f32, listener: Vector3) {
        let level = self.level();
        // A level other than the one that was written is the user's new choice.
        let own = match self.written {
            Some(written) if written == level => {
                self.node.get_meta(OWN_LEVEL).try_to().unwrap_or(0.0)
            }
            _ => level,
        };
        if strength < 1.0 {
            let faded = (self.heard_level(own, listener) + 20.0 * strength.log10()).max(SILENCE);
            self.node.set_meta(OWN_LEVEL, &own.to_variant());
            self.node.set(&self.property, &faded.to_variant());
            self.written = Some(self.level());
        } else if self.written.take().is_some() {
            self.node.remove_meta(OWN_LEVEL);
            self.node.set(&self.property, &own.to_variant());
        }
    }

    fn level(&self) -> f32 {
        self.node.get(&self.property).try_to().unwrap_or(0.0)
    }

    /// A ceiling takes effect only below the level that reaches the listener.
    fn heard_level(&self, own: f32, listener: Vector3) -> f32 {
        let Ok(player) = self.node.clone().try_cast::<AudioStreamPlayer3D>() else { return own };
        let distance = player.get_global_position().distance_to(listener) / player.get_unit_size();
        let loss = match player.get_attenuation_model() {
            AttenuationModel::INVERSE_DISTANCE => 20.0 * distance.log10(),
            AttenuationModel::INVERSE_SQUARE_DISTANCE => 40.0 * distance.log10(),
            AttenuationModel::LOGARITHMIC => 20.0 * distance.ln(),
            _ => 0.0,
        };
        own.min(player.get_volume_db() - loss)
    }
}

impl Drop for Sound {
    fn drop(&mut self) {
        if self.node.is_instance_valid() {
            self.fade(1.0, Vector3::ZERO);
        }
    }
}
