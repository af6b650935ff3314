//! What a held body does to a loose one that it hits. A swing goes further in a tick than a bat
//! is thick, so the physics engine cannot be left to find that out.

use godot::classes::{KinematicCollision3D, RigidBody3D};
use godot::prelude::*;
use shikake_core::throwing::MAX_SPEED;

/// The arm behind a held body adds this to its mass, in kilograms.
const ARM_MASS: f32 = 3.0;
/// Anything slower is a push, which the physics engine sees to, in metres per second.
const SLOWEST_STRIKE: f32 = 2.0;

/// The body that was hit, if it is free to move.
pub fn loose_body(hit: &KinematicCollision3D) -> Option<Gd<RigidBody3D>> {
    hit.get_collider()?.try_cast::<RigidBody3D>().ok().filter(|body| !body.is_freeze_enabled())
}

/// `velocity` is that of the bat's point of contact.
pub fn strike(bat: &RigidBody3D, hit: &KinematicCollision3D, velocity: Vector3) {
    let Some(mut ball) = loose_body(hit) else { return };
    let (away, own) = (-hit.get_normal(), ball.get_linear_velocity());
    let closing = (velocity.limit_length(Some(MAX_SPEED)) - own).dot(away);
    if closing > SLOWEST_STRIKE {
        let mass = bat.get_mass() + ARM_MASS;
        let share = mass / (mass + ball.get_mass());
        // Godot adds the two bounces up in the same way.
        let bounce = (bounce_of(bat) + bounce_of(&ball)).clamp(0.0, 1.0);
        ball.set_sleeping(false);
        ball.set_linear_velocity(own + away * closing * share * (1.0 + bounce));
    }
}

fn bounce_of(body: &RigidBody3D) -> f32 {
    body.get_physics_material_override().map_or(0.0, |material| {
        if material.is_absorbent() { -material.get_bounce() } else { material.get_bounce() }
    })
}
