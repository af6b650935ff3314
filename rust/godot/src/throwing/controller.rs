//! The tracked node above a hand, and the bare hand on its side.

use glam::Vec3;
use godot::classes::xr_hand_tracker::{HandJoint, HandTrackingSource};
use godot::classes::{XrController3D, XrHandTracker, XrNode3D, XrServer};
use godot::obj::EngineEnum;
use godot::prelude::*;
use shikake_core::throwing::hand::{Joints, Side};

use crate::support::convert::{ToCore, ToEngine};
use crate::support::{scene, tracking};

/// Parts of the interaction profiles with which runtimes pass a bare hand off as a controller.
const HAND_PROFILES: [&str; 2] = ["hand_interaction", "simple_controller"];

pub struct Controller {
    node: Gd<XrNode3D>,
    buttons: Option<Gd<XrController3D>>,
    has_analog_grip: bool,
}

impl Controller {
    pub fn above(hand: &Node) -> Option<Self> {
        let node: Gd<XrNode3D> = scene::ancestor_of_type(hand)?;
        Some(Self { buttons: node.clone().try_cast().ok(), node, has_analog_grip: false })
    }

    pub fn side(&self) -> Option<Side> {
        tracking::side_of(&self.node)
    }

    pub fn is_lost(&self) -> bool {
        tracking::is_lost(&self.node)
    }

    pub fn is_tracked(&self) -> bool {
        self.node.get_has_tracking_data()
    }

    pub fn input(&self, action: &str) -> Option<f32> {
        self.buttons.as_ref().map(|buttons| buttons.get_float(action))
    }

    /// A runtime's grip is taken for a button until it has been seen half closed.
    pub fn is_click(&mut self, grip: f32) -> bool {
        self.has_analog_grip |= grip > 0.0 && grip < 1.0;
        !self.has_analog_grip && !tracking::profile_of(&self.node).is_empty()
    }

    /// The runtime's own velocity for a point that moves with the controller, in the play space.
    pub fn velocity_at(&self, point: Vec3) -> Option<Vec3> {
        let (pose, server) = (self.node.get_pose()?, XrServer::singleton());
        let frame = server.get_reference_frame().basis;
        let linear = frame * pose.get_linear_velocity() * server.get_world_scale() as f32;
        let lever = point.engine() - pose.get_adjusted_transform().origin;
        let velocity = linear + (frame * pose.get_angular_velocity()).cross(lever);
        // Godot gives zero when the runtime gives none.
        (linear != Vector3::ZERO).then(|| velocity.core())
    }

    /// Where the runtime says that the player points, in world space.
    pub fn aim(&self) -> Option<Transform3D> {
        let pose = tracking::pose(&self.node.get_tracker(), "aim")?;
        Some(self.play_space() * pose.get_adjusted_transform())
    }

    pub fn pulse(&self, strength: f32) {
        self.node.clone().trigger_haptic_pulse("haptic", 0.0, f64::from(strength), 0.02, 0.0);
    }

    /// The grip pose in world space and the joints, if this side's hand is tracked and empty.
    pub fn bare_hand(&self) -> Option<(Transform3D, Joints)> {
        let (side, server) = (self.side()?, XrServer::singleton());
        let name = match side {
            Side::Left => "/user/hand_tracker/left",
            Side::Right => "/user/hand_tracker/right",
        };
        let hand = server.get_tracker(name)?.try_cast::<XrHandTracker>().ok()?;
        let is_bare = match hand.get_hand_tracking_source() {
            HandTrackingSource::UNOBSTRUCTED => true,
            // Some runtimes make joints up from a controller, and do not say so.
            HandTrackingSource::UNKNOWN => !self.is_real_and_tracked(),
            _ => false,
        };
        if !is_bare || !hand.get_has_tracking_data() {
            return None;
        }
        let joint = |index: usize| hand.get_hand_joint_transform(HandJoint::from_ord(index as i32));
        let tracked = Joints(std::array::from_fn(|index| joint(index).origin.core()));
        let (mut pose, joints) = tracked.into_grip_space(side)?;
        pose.translation *= server.get_world_scale() as f32;
        Some((self.play_space() * server.get_reference_frame() * pose.engine(), joints))
    }

    fn is_real_and_tracked(&self) -> bool {
        let profile = tracking::profile_of(&self.node);
        self.buttons.is_some()
            && self.is_tracked()
            && !HAND_PROFILES.iter().any(|part| profile.contains(part))
    }

    fn play_space(&self) -> Transform3D {
        let origin = self.node.get_parent_node_3d();
        origin.map_or(Transform3D::IDENTITY, |origin| origin.get_global_transform())
    }
}
