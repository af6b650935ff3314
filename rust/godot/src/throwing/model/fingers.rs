//! How far each finger of a hand on a controller is curled.

use godot::classes::{PhysicsShapeQueryParameters3D, RigidBody3D, SphereShape3D};
use godot::prelude::*;
use shikake_core::throwing::hand::{Joints, Side};

use crate::support::convert::ToEngine;
use crate::support::physics;
use crate::throwing::ThrowHand;

/// A finger goes from open to closed in no less than this, in seconds.
const CLOSING: f32 = 0.07;
/// How far the fingers close round a handle or a rung.
const ROUND_A_BAR: f32 = 0.8;
/// How many curls are tried to find where a finger touches, and its thickness there, in metres.
const STEPS: u8 = 12;
const RADIUS: f32 = 0.006;
const INDEX: usize = 1;

pub struct Fingers {
    curls: [f32; 5],
    /// Where each meets what is held.
    limits: [f32; 5],
    /// One finger is felt for in each tick.
    next: usize,
    query: Gd<PhysicsShapeQueryParameters3D>,
}

impl Default for Fingers {
    fn default() -> Self {
        let (mut query, mut tip) =
            (PhysicsShapeQueryParameters3D::new_gd(), SphereShape3D::new_gd());
        tip.set_radius(RADIUS);
        query.set_shape(&tip);
        Self { curls: [0.0; 5], limits: [1.0; 5], next: 0, query }
    }
}

impl Fingers {
    /// An empty hand points until its trigger is pulled.
    pub fn curl(&mut self, hand: &ThrowHand, step: f32) -> [f32; 5] {
        let mut wishes = [hand.grip; 5];
        wishes[INDEX] = hand.trigger;
        if hand.get_held().is_some() {
            wishes = [1.0; 5];
        }
        for ((curl, wish), limit) in self.curls.iter_mut().zip(wishes).zip(self.limits) {
            *curl += (wish.min(limit) - *curl).clamp(-step / CLOSING, step / CLOSING);
        }
        self.curls
    }

    /// For each tick.
    pub fn feel(&mut self, held: Option<Gd<Node3D>>, pose: Transform3D, side: Side) {
        match held.map(Gd::try_cast::<RigidBody3D>) {
            None => self.limits = [1.0; 5],
            Some(Err(_)) => self.limits = [ROUND_A_BAR; 5],
            Some(Ok(body)) => {
                self.next = (self.next + 1) % self.limits.len();
                self.limits[self.next] = self.touch(&body, pose, side).unwrap_or(ROUND_A_BAR);
            }
        }
    }

    /// The first curl at which the next finger touches the body.
    fn touch(&mut self, body: &Gd<RigidBody3D>, pose: Transform3D, side: Side) -> Option<f32> {
        let (mut space, finger) = (physics::space_of(body)?, self.next);
        let mut is_on_it = |joint: Vector3| {
            self.query.set_transform(Transform3D::new(Basis::IDENTITY, pose * joint));
            let hits = space.intersect_shape(&self.query);
            physics::colliders::<RigidBody3D>(&hits).any(|hit| hit == *body)
        };
        (0..=STEPS).map(|step| f32::from(step) / f32::from(STEPS)).find(|&curl| {
            let joints = Joints::curled(side, [curl; 5]).finger_end(finger);
            joints.into_iter().any(|joint| is_on_it(joint.engine()))
        })
    }
}
