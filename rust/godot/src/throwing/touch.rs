//! What a held body meets on its way.

use godot::classes::{KinematicCollision3D, RigidBody3D};
use godot::prelude::*;

/// One point at which the held body meets another.
pub struct Touch {
    pub point: Vector3,
    /// Towards the held body.
    pub normal: Vector3,
    /// The other body, if it is free to move.
    pub loose_body: Option<Gd<RigidBody3D>>,
}

pub fn touches(hit: &KinematicCollision3D) -> impl Iterator<Item = Touch> {
    (0..hit.get_collision_count()).map(|index| {
        let other = hit.get_collider_ex().collision_index(index).done();
        let body = other.and_then(|other| other.try_cast::<RigidBody3D>().ok());
        Touch {
            point: hit.get_position_ex().collision_index(index).done(),
            normal: hit.get_normal_ex().collision_index(index).done(),
            loose_body: body.filter(|body| !body.is_freeze_enabled()),
        }
    })
}

/// `way`, less the part of it that would go into what cannot move.
pub fn past_fixed(way: Vector3, hit: &KinematicCollision3D) -> Vector3 {
    let mut rest = hit.get_remainder();
    for touch in touches(hit).filter(|touch| touch.loose_body.is_none()) {
        rest -= touch.normal * rest.dot(touch.normal).min(0.0);
    }
    way - hit.get_remainder() + rest
}
