//! What only a headset's player does.

use godot::classes::{Engine, XrController3D};
use godot::prelude::*;

use super::{Parts, ShikakePlayer};
use crate::player::display::DisplayOptions;
use crate::support::tracking;
use crate::throwing::session;

/// A stick counts as pushed beyond the first, and as back in the middle within the second.
const PUSHED: f32 = 0.7;
const CENTRED: f32 = 0.3;
/// Parts of the interaction profiles whose `primary` is a trackpad.
const TRACKPADS: [&str; 2] = ["/htc/vive_controller", "/huawei/controller"];

/// A trackpad gives a position on a mere touch, so it counts only while it is pressed.
pub fn stick_of(controller: &Gd<XrController3D>) -> Vector2 {
    let profile = tracking::profile_of(&controller.clone().upcast());
    let is_trackpad = TRACKPADS.iter().any(|name| profile.ends_with(name));
    if is_trackpad && !controller.is_button_pressed("primary_click") {
        return Vector2::ZERO;
    }
    controller.get_vector2("primary")
}

impl ShikakePlayer {
    pub(super) fn measure_again(&mut self) {
        self.is_boost_stale = true;
    }

    /// Raises a seated player, once their head is tracked.
    pub(super) fn fit_height(&mut self) -> Option<()> {
        self.is_boost_stale.then_some(())?;
        let head = tracking::pose(&"head".into(), "default")?.get_adjusted_transform();
        let is_seated = self.seated_eye_height > 0.0;
        let boost = if is_seated { self.seated_eye_height - head.origin.y } else { 0.0 };
        let rise = Vector3::UP * (boost - self.boost);
        self.with_parts(|_, Parts { rig, .. }| rig.origin.global_translate(rise))?;
        (self.boost, self.is_boost_stale) = (boost, false);
        Some(())
    }

    /// Sets up the headset's picture, and keeps physics in step with it.
    pub(super) fn follow_display(&mut self) -> Option<()> {
        let display_options = DisplayOptions {
            foveation: self.foveation,
            msaa: self.msaa,
            refresh_rate: self.refresh_rate,
            has_session: session::frame().is_some(),
        };
        let (viewport, openxr) = (self.base().get_viewport()?, session::openxr()?);
        self.display.apply(display_options, viewport, openxr.clone());
        let rate = openxr.get("display_refresh_rate").try_to::<f32>().ok()?;
        if self.match_refresh_rate && rate >= 60.0 {
            Engine::singleton().set_physics_ticks_per_second(rate.round() as i32);
        }
        Some(())
    }

    pub(super) fn turn(&mut self, stick: f32, step: f32) {
        let is_aiming = self.parts.as_ref().is_some_and(|parts| parts.arc.is_shown());
        let was_turned = self.is_stick_turned;
        self.is_stick_turned = stick.abs() > if was_turned { CENTRED } else { PUSHED };
        let amount = if self.smooth_turn_speed > 0.0 {
            ((stick.abs() - CENTRED) / (1.0 - CENTRED)).max(0.0) * self.smooth_turn_speed * step
        } else {
            f32::from(self.is_stick_turned && !was_turned) * self.snap_turn
        };
        if amount > 0.0 && !is_aiming {
            let angle = -stick.signum() * amount;
            self.with_parts(|_, Parts { rig, .. }| {
                let pivot = rig.head.get_global_position();
                rig.origin.global_rotate(Vector3::UP, angle);
                rig.origin.global_translate(pivot - rig.head.get_global_position());
            });
        }
    }

    pub(super) fn aim_teleport(&mut self, stick: Vector2) {
        let range = self.teleport_range;
        let landing = self.with_parts(|body, Parts { rig, arc, .. }| {
            let is_aiming =
                if arc.is_shown() { stick.length() > CENTRED } else { stick.y > PUSHED };
            let controller = &rig.controllers[1];
            if !is_aiming || range == 0.0 {
                // Under the system menu the stick reads 0, though the player has not let go.
                return arc.finish().filter(|_| !tracking::is_lost(controller));
            }
            let aim = tracking::pose(&controller.get_tracker(), "aim");
            let pose = aim.map_or(controller.get_global_transform(), |aim| {
                rig.origin.get_global_transform() * aim.get_adjusted_transform()
            });
            arc.aim(body, pose.origin, -pose.basis.col_c(), range);
            None
        });
        if let Some(landing) = landing.flatten() {
            self.put_feet_at(landing);
        }
    }
}
