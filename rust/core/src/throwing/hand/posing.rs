//! The joints of an adult's hand, from relaxed to a fist.
//!
//! The figures are those of a right hand seen from its palm: X is towards the thumb, Y towards the
//! fingertips, Z out of the palm, and the wrist is at the origin.

use glam::{Affine3A, Mat3, Quat, Vec3, vec3};

use super::{FINGERS, JOINT_COUNT, Joints, Side};

struct Finger {
    base: Vec3,
    knuckle: Vec3,
    lengths: [f32; 3],
    /// Towards the thumb, in degrees, when relaxed and in a fist.
    splay: [f32; 2],
}

const SHAPES: [Finger; 4] = [
    Finger {
        base: vec3(0.015, 0.025, 0.0),
        knuckle: vec3(0.026, 0.090, 0.0),
        lengths: [0.040, 0.024, 0.018],
        splay: [9.0, 3.0],
    },
    Finger {
        base: vec3(0.002, 0.026, -0.001),
        knuckle: vec3(0.005, 0.093, -0.003),
        lengths: [0.044, 0.028, 0.019],
        splay: [0.0, 2.0],
    },
    Finger {
        base: vec3(-0.010, 0.025, 0.0),
        knuckle: vec3(-0.015, 0.088, 0.0),
        lengths: [0.040, 0.026, 0.019],
        splay: [-8.0, 0.0],
    },
    Finger {
        base: vec3(-0.019, 0.022, 0.002),
        knuckle: vec3(-0.033, 0.078, 0.004),
        lengths: [0.032, 0.019, 0.017],
        splay: [-18.0, -3.0],
    },
];
/// How far a finger's three joints bend, in degrees, when relaxed and in a fist.
const BENDS: [[f32; 2]; 3] = [[12.0, 78.0], [16.0, 92.0], [9.0, 52.0]];

const THUMB_BASE: Vec3 = vec3(0.018, 0.018, 0.007);
/// Each bone's length, and its direction when relaxed and in a fist.
const THUMB: [(f32, [Vec3; 2]); 3] = [
    (0.041, [vec3(0.68, 0.62, 0.38), vec3(0.50, 0.60, 0.62)]),
    (0.031, [vec3(0.58, 0.74, 0.34), vec3(0.05, 0.62, 0.78)]),
    (0.023, [vec3(0.46, 0.84, 0.28), vec3(-0.70, 0.62, 0.35)]),
];

/// The middle of the fist.
const GRIP: Vec3 = vec3(0.0, 0.076, 0.028);
/// A handle lies across the palm at this slant, in degrees.
const SLANT: f32 = 25.0;

/// From the space of the figures above. For the left hand it mirrors.
pub(super) fn to_grip_space(side: Side) -> Affine3A {
    let palm = if side == Side::Right { Vec3::NEG_X } else { Vec3::X };
    let turn =
        Mat3::from_rotation_x(SLANT.to_radians()) * Mat3::from_cols(Vec3::NEG_Z, Vec3::NEG_Y, palm);
    Affine3A::from_mat3(turn) * Affine3A::from_translation(-GRIP)
}

pub(super) fn seen_from_palm(curls: [f32; 5]) -> Joints {
    let mut joints = [Vec3::ZERO; JOINT_COUNT];
    joints[0] = SHAPES[1].base.midpoint(SHAPES[1].knuckle);
    joints[FINGERS[0].start] = THUMB_BASE;
    for (joint, (length, [open, closed])) in FINGERS[0].clone().zip(THUMB) {
        joints[joint + 1] = joints[joint] + open.lerp(closed, curls[0]).normalize() * length;
    }
    for ((finger, shape), curl) in FINGERS[1..].iter().zip(&SHAPES).zip(&curls[1..]) {
        let angle = |[open, closed]: [f32; 2]| (open + (closed - open) * curl).to_radians();
        (joints[finger.start], joints[finger.start + 1]) = (shape.base, shape.knuckle);
        let mut turn = Quat::from_rotation_z(-angle(shape.splay));
        for ((joint, length), bend) in finger.clone().skip(1).zip(shape.lengths).zip(BENDS) {
            turn *= Quat::from_rotation_x(angle(bend));
            joints[joint + 1] = joints[joint] + turn * Vec3::Y * length;
        }
    }
    Joints(joints)
}

impl Joints {
    /// Each finger is curled from 0 (relaxed) to 1, thumb first.
    pub fn curled(side: Side, curls: [f32; 5]) -> Self {
        let to_grip = to_grip_space(side);
        Self(seen_from_palm(curls).0.map(|joint| to_grip.transform_point3(joint)))
    }

    pub fn relaxed(side: Side) -> Self {
        Self::curled(side, [0.0; 5])
    }
}
