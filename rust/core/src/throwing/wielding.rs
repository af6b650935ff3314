//! Where a held body goes, and what it does to what it hits.

use glam::{Affine3A, Quat, Vec3};

use super::MAX_SPEED;

/// Two hands steer a body by the line between them once they are this far apart, and not at all
/// within the second, in metres.
const FULL_LEVERAGE: f32 = 0.12;
const NO_LEVERAGE: f32 = 0.04;
/// The arm behind a held body adds this to its mass, in kilograms.
const ARM_MASS: f32 = 3.0;
/// Anything slower is a push, which the physics engine sees to, in metres per second.
const SLOWEST_STRIKE: f32 = 2.0;

/// One hand on a body.
#[derive(Clone, Copy)]
pub struct Grasp {
    pub hand: Affine3A,
    /// The body's pose in the hand's space.
    pub offset: Affine3A,
}

/// The pose of a body in two hands. `share` is the second hand's say in its position and its roll.
pub fn between(grasps: [Grasp; 2], share: f32) -> Affine3A {
    let [first, second] = grasps.map(|it| (it.hand * it.offset).to_scale_rotation_translation());
    let (scale, rotation) = (first.0, first.1.normalize().slerp(second.1.normalize(), share));
    let [near, far] = grasps.map(|it| Vec3::from(it.offset.inverse().translation) * scale);
    let [from, to] = grasps.map(|it| Vec3::from(it.hand.translation));

    let (span, apart) = (rotation * (far - near), to - from);
    let leverage =
        (span.length().min(apart.length()) - NO_LEVERAGE) / (FULL_LEVERAGE - NO_LEVERAGE);
    let mut swing = Quat::IDENTITY;
    if leverage > 0.0 {
        let full = Quat::from_rotation_arc(span.normalize(), apart.normalize());
        swing = swing.slerp(full, leverage.min(1.0));
    }
    let rotation = (swing * rotation).normalize();
    let position = from.lerp(to, share) - rotation * near.lerp(far, share);
    Affine3A::from_scale_rotation_translation(scale, rotation, position)
}

/// One of two bodies that meet.
#[derive(Clone, Copy)]
pub struct Contact {
    /// Of the point that touches.
    pub velocity: Vec3,
    pub mass: f32,
    /// Negative if it absorbs.
    pub bounce: f32,
}

/// The ball's new velocity, if it is struck and not just pushed. `away` is the normal towards it.
pub fn strike(bat: Contact, ball: Contact, away: Vec3) -> Option<Vec3> {
    let closing = (bat.velocity.clamp_length_max(MAX_SPEED) - ball.velocity).dot(away);
    let share = (bat.mass + ARM_MASS) / (bat.mass + ARM_MASS + ball.mass);
    // Godot adds the two bounces up in the same way.
    let bounce = (bat.bounce + ball.bounce).clamp(0.0, 1.0);
    (closing > SLOWEST_STRIKE).then(|| ball.velocity + away * closing * share * (1.0 + bounce))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A pole along X, taken 0.2 m to each side of its middle.
    fn pole_in(hands: [Affine3A; 2], share: f32) -> Affine3A {
        let offsets = [0.2, -0.2].map(|x| Affine3A::from_translation(Vec3::X * x));
        between([0, 1].map(|side| Grasp { hand: hands[side], offset: offsets[side] }), share)
    }

    #[test]
    fn a_pole_lies_along_the_line_between_the_hands() {
        let hands = [Vec3::ZERO, Vec3::Y * 0.6].map(Affine3A::from_translation);
        for (share, middle) in [(0.5, 0.3), (0.0, 0.2)] {
            let pose = pole_in(hands, share);
            assert!(pose.transform_vector3(Vec3::X).abs_diff_eq(Vec3::Y, 1e-5));
            assert!(Vec3::from(pose.translation).abs_diff_eq(Vec3::Y * middle, 1e-5));
        }
    }

    #[test]
    fn hands_that_meet_or_cross_do_not_spin_it() {
        for gap in [0.03, 0.0, -0.03] {
            let pose = pole_in([Vec3::ZERO, Vec3::X * gap].map(Affine3A::from_translation), 0.5);
            assert!(pose.transform_vector3(Vec3::X).abs_diff_eq(Vec3::X, 1e-5));
        }
    }

    #[test]
    fn a_light_ball_leaves_at_the_bats_speed_and_a_nudge_is_left_to_physics() {
        let ball = Contact { velocity: Vec3::ZERO, mass: 0.04, bounce: 0.0 };
        let bat = |speed: f32| Contact { velocity: Vec3::X * speed, mass: 1.0, bounce: 0.0 };
        assert!(strike(bat(25.0), ball, Vec3::X).unwrap().abs_diff_eq(Vec3::X * 25.0, 0.3));
        assert_eq!(strike(bat(1.0), ball, Vec3::X), None);
    }
}
