//! Reports a body that this peer simulates.

use godot::classes::RigidBody3D;
use godot::prelude::*;
use shikake_core::sharing::smoothing::{News, RestWatch};
use shikake_core::sharing::{BodyState, Key, Motion, Replica, Turn};

use super::claiming::MOMENTUM;
use super::{Body, Role};
use crate::sharing::rig::{Rig, pose_of};
use crate::sharing::turns::Axes;
use crate::support::convert::ToCore;
use crate::support::physics;

#[derive(Default)]
pub struct Leader {
    watch: RestWatch,
    was_held: bool,
    velocity: Vector3,
    /// As it was last reported.
    turn: Option<Turn>,
}

impl Leader {
    pub fn of(node: &RigidBody3D) -> Self {
        let mut leader = Self::default();
        if node.is_sleeping() || node.is_freeze_enabled() {
            leader.watch.observe(pose_of(node), f32::MAX);
        }
        leader
    }

    pub fn is_resting(&self) -> bool {
        self.watch.is_resting()
    }
}

impl Body {
    /// A script may move a resting body to another turn. That is looked for only if `checks_turn`.
    pub fn lead(
        &mut self,
        key: Key,
        replica: &mut Replica,
        (rig, axes): (Option<&Rig>, &Axes),
        step: f32,
        checks_turn: bool,
    ) {
        let Role::Leads(leader) = &mut self.role else { return };
        let (node, mut pose) = (self.node.clone().upcast::<Node>(), pose_of(&self.node));
        let hold = self
            .holder
            .as_ref()
            .filter(|it| it.is_instance_valid())
            .zip(rig)
            .map(|(it, rig)| rig.anchor_of(it));
        if hold.is_some() {
            leader.watch = RestWatch::default();
        }
        let news = leader.watch.observe(pose, step);
        let is_sudden = std::mem::replace(&mut leader.was_held, hold.is_some()) != hold.is_some();
        let is_falling = news == News::Moving && leader.is_falling(&self.node, step);
        let is_due = match news {
            News::Moving => is_sudden || replica.is_sending() || replica.is_hurried(key),
            News::Stopped => true,
            News::Nothing => checks_turn && axes.turn_of(&node) != leader.turn,
        };
        if is_due || !replica.is_reported(key) {
            let is_frozen = self.node.is_freeze_enabled();
            let motion = match hold {
                Some((anchor, hand)) => {
                    pose = hand.measure(pose);
                    Motion::Held(anchor)
                }
                // One that a script moves while it is frozen has no velocity to go by.
                None if is_frozen || news != News::Moving => Motion::Resting { is_frozen },
                None => Motion::Moving {
                    velocity: self.node.get_linear_velocity().core(),
                    spin: self.node.get_angular_velocity().core(),
                    is_falling: is_falling || is_sudden,
                },
            };
            leader.turn = axes.turn_of(&node);
            replica.report(key, BodyState { pose, motion, turn: leader.turn });
        } else if !is_falling && replica.now() - self.touched_at > MOMENTUM {
            // The host runs the belts, and knows best what else is about.
            replica.give_back(key);
        }
    }
}

impl Leader {
    fn is_falling(&mut self, node: &RigidBody3D, step: f32) -> bool {
        let change = node.get_linear_velocity()
            - std::mem::replace(&mut self.velocity, node.get_linear_velocity());
        let is_gravity = |pull: Vector3| change.distance_to(pull) < 0.3 * pull.length();
        change != Vector3::ZERO && is_gravity(physics::gravity_on(node) * step)
    }
}
