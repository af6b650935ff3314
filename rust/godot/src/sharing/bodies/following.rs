//! Keeps this peer's copy of a body with its owner's. The copy stays in the physics, which fills in between
//! states, and lets it be hit or caught at once.

use godot::classes::RigidBody3D;
use godot::prelude::*;
use shikake_core::sharing::smoothing::{self, Correction, SLACK, TELEPORT};
use shikake_core::sharing::{Anchor, BodyState, Motion, Pose, Replica, Seat, Turn};

use crate::sharing::rig::pose_of;
use crate::sharing::turns::Axes;
use crate::support::convert::{ToCore, ToEngine};
use crate::support::physics;

/// A copy that is knocked from its rest moves freely for this many seconds. Most likely its owner's has been
/// knocked too, and the news is on its way.
const GRACE: f32 = 0.4;

/// What the owner last said of the body.
#[derive(Clone, Copy, Default)]
enum Goal {
    /// Nothing has been heard of it.
    #[default]
    Unknown,
    Moving,
    /// It is on its way to where it rests.
    Settling(Rest),
    /// With the seconds for which it has been out of place.
    Resting(Rest, f32),
    /// With its pose as measured from that part, once it has begun to follow that.
    Held {
        seat: Seat,
        anchor: Anchor,
        pose: Pose,
        has_begun: bool,
    },
}

/// Where a body has come to lie.
#[derive(Clone, Copy)]
struct Rest {
    pose: Pose,
    turn: Option<Turn>,
}

#[derive(Default)]
pub struct Follower {
    goal: Goal,
    correction: Correction,
}

fn put(node: &mut RigidBody3D, pose: Pose) {
    node.set_global_transform(pose.transform().engine());
}

fn jump(node: &mut RigidBody3D, pose: Pose) {
    put(node, pose);
    node.reset_physics_interpolation();
}

fn set_motion(node: &mut RigidBody3D, velocity: Vector3, spin: Vector3) {
    node.set_linear_velocity(velocity);
    node.set_angular_velocity(spin);
}

impl Follower {
    pub fn after_leading() -> Self {
        Self { goal: Goal::Moving, ..Self::default() }
    }

    pub fn is_held(&self) -> bool {
        matches!(self.goal, Goal::Held { .. })
    }

    pub fn is_resting(&self) -> bool {
        matches!(self.goal, Goal::Settling(_) | Goal::Resting(..))
    }

    /// Takes up a state that is `late` seconds overdue.
    pub fn aim(&mut self, node: &mut RigidBody3D, seat: Seat, state: BodyState, late: f32) {
        let is_frozen = state.motion == Motion::Resting { is_frozen: true };
        if node.is_freeze_enabled() != is_frozen {
            node.set_freeze_enabled(is_frozen);
        }
        let (wanted, goal) = match state.motion {
            Motion::Held(anchor) => {
                let has_begun = matches!(self.goal, Goal::Held { seat: old, anchor: part, has_begun: true, .. } if (old, part) == (seat, anchor));
                self.goal = Goal::Held { seat, anchor, pose: state.pose, has_begun };
                return;
            }
            Motion::Resting { .. } => {
                (state.pose, Goal::Settling(Rest { pose: state.pose, turn: state.turn }))
            }
            Motion::Moving { velocity, spin, is_falling } => {
                let gravity = if is_falling { physics::gravity_on(node) } else { Vector3::ZERO };
                let (pose, velocity) =
                    smoothing::carry_forward(state.pose, [velocity, spin], gravity.core(), late);
                node.set_sleeping(false);
                set_motion(node, velocity.engine(), spin.engine());
                (pose, Goal::Moving)
            }
        };
        let is_first = matches!(std::mem::replace(&mut self.goal, goal), Goal::Unknown);
        if is_first || pose_of(node).position.distance(wanted.position) > TELEPORT {
            jump(node, wanted);
        }
        self.correction = Correction::between(pose_of(node), wanted);
    }

    /// For each tick.
    pub fn advance(&mut self, node: &mut Gd<RigidBody3D>, axes: &Axes, step: f32) {
        match &mut self.goal {
            Goal::Moving if !self.correction.is_done() => {
                let pose = self.correction.apply(pose_of(node), step);
                put(node, pose);
            }
            &mut Goal::Settling(rest) => {
                self.correction.apply(rest.pose, step);
                set_motion(node, Vector3::ZERO, Vector3::ZERO);
                if self.correction.is_done() {
                    put(node, rest.pose);
                    node.set_sleeping(true);
                    axes.put(&node.clone().upcast(), rest.turn);
                    self.goal = Goal::Resting(rest, 0.0);
                } else {
                    put(node, self.correction.short_of(rest.pose));
                }
            }
            Goal::Resting(rest, astray) => {
                let actual = pose_of(node);
                *astray = if actual.gap(rest.pose) > SLACK { *astray + step } else { 0.0 };
                if *astray > GRACE {
                    self.correction = Correction::between(actual, rest.pose);
                    self.goal = Goal::Settling(*rest);
                }
            }
            _ => {}
        }
    }

    /// For each frame in which it is held. It eases into the hand from wherever it was.
    pub fn show_held(
        &mut self,
        node: &mut RigidBody3D,
        replica: &Replica,
        ahead: f64,
        delta: f32,
    ) -> Option<()> {
        let Goal::Held { seat, anchor, pose, has_begun } = &mut self.goal else { return None };
        let in_hand =
            |ahead: f64| Some(replica.figure_of(*seat, ahead)?.pose_of(*anchor).place(*pose));
        let wanted = in_hand(ahead)?;
        if !std::mem::replace(has_begun, true) {
            self.correction = Correction::between(pose_of(node), wanted);
        }
        self.correction.apply(wanted, delta);
        jump(node, self.correction.short_of(wanted));
        // With the hand's velocity it pushes things as the owner's does.
        const MOMENT: f32 = 0.02;
        let stride = wanted.position - in_hand(ahead - f64::from(MOMENT))?.position;
        node.set_sleeping(false);
        set_motion(node, (stride / MOMENT).clamp_length_max(30.0).engine(), Vector3::ZERO);
        Some(())
    }

    /// Leaves the body to this peer's physics. One that a hand here has taken stays where that found it.
    pub fn stop(&mut self, node: &mut RigidBody3D, is_taken: bool) {
        match self.goal {
            Goal::Settling(rest) if !is_taken => put(node, rest.pose),
            Goal::Held { .. } if !is_taken => set_motion(node, Vector3::ZERO, Vector3::ZERO),
            _ => {}
        }
    }
}
