//! A human hand: its joints, what they are doing, and a glove to show them.
//!
//! Everything is in OpenXR's grip space. Its origin is inside the fist, and -Z leaves the fist by
//! the thumb.

mod gesture;
mod glove;
mod posing;

use std::ops::Range;

use glam::{Affine3A, Quat, Vec3};
pub use glove::Glove;

pub const JOINT_COUNT: usize = 26;
const WRIST: usize = 1;
/// The joints of each finger from the wrist to the tip, thumb first, as OpenXR numbers them.
const FINGERS: [Range<usize>; 5] = [2..6, 6..11, 11..16, 16..21, 21..26];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Left,
    Right,
}

/// Where each joint is, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joints(pub [Vec3; JOINT_COUNT]);

impl Joints {
    /// The pose that a controller in this hand would have, and the joints in its space. `None` if
    /// they make no palm.
    pub fn into_grip_space(self, side: Side) -> Option<(Affine3A, Self)> {
        let pose = self.palm() * Self::relaxed(side).palm().inverse();
        let joints = self.0.map(|joint| pose.inverse().transform_point3(joint));
        joints.iter().all(|joint| joint.is_finite()).then_some((pose, Self(joints)))
    }

    /// The last two joints of a finger, counting from the thumb.
    pub fn finger_end(&self, finger: usize) -> [Vec3; 2] {
        [2, 1].map(|back| self.0[FINGERS[finger].end - back])
    }

    /// For each joint, what takes the bone that starts there from `rest` to this pose. Runtimes
    /// differ in how they turn joints, so only positions are used.
    pub fn bones_from(&self, rest: &Self) -> [Affine3A; JOINT_COUNT] {
        let size = self.palm_length() / rest.palm_length();
        let bone = |joint: usize, turn: Quat| {
            Affine3A::from_scale_rotation_translation(Vec3::splat(size), turn, self.0[joint])
                * Affine3A::from_translation(-rest.0[joint])
        };
        let mut bones = [bone(WRIST, Quat::IDENTITY); JOINT_COUNT];
        for finger in FINGERS {
            let mut turn = Quat::IDENTITY;
            for (joint, place) in finger.clone().zip(&mut bones[finger.start..finger.end - 1]) {
                let was = turn * rest.bone(joint).normalize();
                turn = Quat::from_rotation_arc(was, self.bone(joint).normalize_or(was)) * turn;
                *place = bone(joint, turn.normalize());
            }
        }
        bones
    }

    fn bone(&self, joint: usize) -> Vec3 {
        self.0[joint + 1] - self.0[joint]
    }

    fn knuckle(&self, finger: usize) -> Vec3 {
        self.0[FINGERS[finger].start + 1]
    }

    fn palm_length(&self) -> f32 {
        self.knuckle(2).distance(self.0[WRIST])
    }

    fn palm(&self) -> Affine3A {
        let along = (self.knuckle(2) - self.0[WRIST]).normalize();
        let across = (self.knuckle(1) - self.knuckle(4)).reject_from_normalized(along).normalize();
        let [x, y, z, origin] = [across, along, across.cross(along), self.knuckle(2)];
        Affine3A::from_cols(x.into(), y.into(), z.into(), origin.into())
    }
}

#[cfg(test)]
mod tests;
