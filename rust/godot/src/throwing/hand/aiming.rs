//! Choosing what a hand would grab.

use godot::classes::{PhysicsBody3D, XrServer};
use godot::prelude::*;

use super::ThrowHand;
use crate::grab::{Seeker, Target};
use crate::support::convert::ToEngine;
use crate::support::scene;

/// A bare hand points away from the shoulders, which are this far below the eyes, in metres.
const SHOULDERS: f32 = 0.15;

impl ThrowHand {
    pub(super) fn seeker(&self) -> Seeker {
        Seeker { bodies: Some(self.group.clone()), side: self.side(), mask: self.collision_mask }
    }

    /// Where it would take hold, in world space.
    pub(super) fn focus(&self) -> Vector3 {
        let focus = self.joints().map_or(Vector3::ZERO, |joints| joints.focus().engine());
        self.pose() * (focus * XrServer::singleton().get_world_scale() as f32)
    }

    pub(super) fn aim(&mut self) {
        let is_able = self.is_tracked() && self.base().is_visible();
        let (target, far_spot) = is_able.then(|| self.find_target()).flatten().unzip();
        self.far_spot = far_spot.flatten();
        if self.aim.set(target, self.highlight, self.highlight_material.clone()) {
            self.tick_haptics(0.4);
        }
    }

    fn find_target(&mut self) -> Option<(Target, Option<Vector3>)> {
        let (hand, seeker) = (self.to_gd().upcast::<Node3D>(), self.seeker());
        let near = self.search.nearest(&hand, self.focus(), self.reach, &seeker);
        if near.is_some() || self.distance_reach == 0.0 {
            return near.map(|near| (near, None));
        }
        let own = scene::ancestor_of_type::<PhysicsBody3D>(&hand).map(|body| body.get_rid());
        let far = self.search.pointed_at(&hand, self.pointer(), self.distance_reach, &seeker, own);
        far.map(|(target, spot)| (target, Some(spot)))
    }

    /// It points along -Z.
    fn pointer(&self) -> Transform3D {
        let from_shoulders = || {
            let eyes = scene::camera_of(&self.base()).filter(|_| self.is_bare())?;
            let at = self.pose().origin;
            let ahead = at - eyes.get_global_position() + Vector3::UP * SHOULDERS;
            let turn = Quaternion::from_rotation_arc(Vector3::FORWARD, ahead.try_normalized()?);
            Some(Transform3D::new(Basis::from_quaternion(turn), at))
        };
        let aim = self.controller.as_ref().and_then(|controller| controller.aim());
        aim.or_else(from_shoulders).unwrap_or(self.pose()).orthonormalized()
    }

    pub(super) fn tick_haptics(&self, share: f32) {
        if let Some(controller) = self.controller.as_ref().filter(|_| self.haptic_strength > 0.0) {
            controller.pulse(self.haptic_strength * share);
        }
    }
}
