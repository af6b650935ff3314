//! Reading the controller, or the bare hand that has put it down.

use godot::prelude::*;
use shikake_core::throwing::hand::Side;

use super::{Bare, ThrowHand};

impl ThrowHand {
    pub fn side(&self) -> Option<Side> {
        self.controller.as_ref()?.side()
    }

    /// Returns false if the hand is lost, or has just changed between a controller and none.
    pub(super) fn sense(&mut self) -> bool {
        let was_bare = self.is_bare();
        let Some(controller) = &self.controller else { return true };
        if let Some((pose, joints)) = controller.bare_hand() {
            let own_transform =
                self.bare.take().map_or(self.base().get_transform(), |bare| bare.own_transform);
            self.bare = Some(Bare { joints, own_transform });
            self.base_mut().set_global_transform(pose);
            // A fist bends the index finger too, which must not brake a ride.
            (self.grip, self.trigger) = (joints.grip(), 0.0);
            return was_bare;
        }
        if !controller.is_tracked() {
            return !was_bare && !controller.is_lost();
        }
        self.grip = controller.input("grip").unwrap_or(self.grip);
        self.trigger = controller.input("trigger").unwrap_or(self.trigger);
        self.end_bare();
        !was_bare
    }

    pub(super) fn end_bare(&mut self) {
        if let Some(bare) = self.bare.take() {
            self.base_mut().set_transform(bare.own_transform);
        }
    }

    pub fn is_tracked(&self) -> bool {
        let has_controller = || self.controller.as_ref().is_none_or(|it| it.is_tracked());
        !self.was_lost && (self.is_bare() || has_controller())
    }
}
