//! What only a headset's player does.

use godot::classes::{Engine, XrPositionalTracker, XrServer};
use godot::prelude::*;

use super::ShikakePlayer;

/// A stick counts as pushed beyond the first, and as back in the middle within the second.
const PUSHED: f32 = 0.7;
const CENTRED: f32 = 0.3;

impl ShikakePlayer {
    pub(super) fn match_ticks(&self) {
        let openxr =
            XrServer::singleton().find_interface("OpenXR").filter(|xr| xr.is_initialized());
        let rate = openxr.and_then(|xr| xr.get("display_refresh_rate").try_to::<f32>().ok());
        if let Some(rate) = rate.filter(|&rate| self.match_refresh_rate && rate >= 60.0) {
            Engine::singleton().set_physics_ticks_per_second(rate.round() as i32);
        }
    }

    pub(super) fn turn(&mut self, stick: f32) {
        let is_aiming = self.parts.as_ref().is_some_and(|(_, arc, _)| arc.is_shown());
        let was_turned = self.is_stick_turned;
        self.is_stick_turned = stick.abs() > if was_turned { CENTRED } else { PUSHED };
        if self.is_stick_turned && !was_turned && !is_aiming {
            let angle = -stick.signum() * self.snap_turn;
            self.with_parts(|_, (rig, ..)| {
                let pivot = rig.head.get_global_position();
                rig.origin.global_rotate(Vector3::UP, angle);
                rig.origin.global_translate(pivot - rig.head.get_global_position());
            });
        }
    }

    pub(super) fn aim_teleport(&mut self, stick: Vector2) {
        let range = self.teleport_range;
        let landing = self.with_parts(|body, (rig, arc, _)| {
            let is_aiming =
                if arc.is_shown() { stick.length() > CENTRED } else { stick.y > PUSHED };
            if !is_aiming || range == 0.0 {
                return arc.finish();
            }
            let controller = &rig.controllers[1];
            let tracker = XrServer::singleton().get_tracker(&controller.get_tracker());
            let tracker =
                tracker.and_then(|tracker| tracker.try_cast::<XrPositionalTracker>().ok());
            let aim = tracker.and_then(|tracker| tracker.get_pose("aim"));
            let pose = aim.map_or(controller.get_global_transform(), |aim| {
                rig.origin.get_global_transform() * aim.get_adjusted_transform()
            });
            arc.aim(body, pose.origin, -pose.basis.col_c(), range);
            None
        });
        landing.flatten().into_iter().for_each(|landing| self.teleport(landing));
    }
}
