//! Places, rotations and velocities, and the whole numbers that they are sent as. A whole number cannot be NaN.

use std::f32::consts::SQRT_2;

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// Nothing that is sent is further than this from the origin along any axis, in metres.
const FURTHEST: f32 = 100_000.0;
/// Each of a rotation's three smallest components is sent as a number from minus this to plus this.
const STEPS: f32 = 511.0;

/// A place and a rotation. It is sent to 1 mm and about 0.1°.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "PackedPose", into = "PackedPose")]
pub struct Pose {
    /// In metres.
    pub position: Vec3,
    /// It has a length of 1.
    pub rotation: Quat,
}

impl Pose {
    /// Drops any scale. What is not finite becomes no move, or no rotation.
    pub fn of(transform: &Affine3A) -> Self {
        let axes = transform.matrix3;
        let [x, y] = [axes.x_axis, axes.y_axis].map(|axis| Vec3::from(axis).normalize_or_zero());
        let rotation = Quat::from_rotation_axes(x, y, x.cross(y)).normalize();
        let position = Vec3::from(transform.translation);
        Self {
            position: if position.is_finite() { position } else { Vec3::ZERO },
            rotation: if rotation.is_finite() { rotation } else { Quat::IDENTITY },
        }
    }

    /// The same as a matrix.
    pub fn transform(self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.position)
    }

    /// Where `local`, which is measured from this pose, is in the world.
    pub fn place(self, local: Self) -> Self {
        let rotation = (self.rotation * local.rotation).normalize();
        Self { position: self.position + self.rotation * local.position, rotation }
    }

    /// The reverse of [`Self::place`].
    pub fn measure(self, other: Self) -> Self {
        let inverse = self.rotation.inverse();
        let rotation = (inverse * other.rotation).normalize();
        Self { position: inverse * (other.position - self.position), rotation }
    }

    /// A share of the way to another.
    pub fn towards(self, other: Self, share: f32) -> Self {
        let rotation = self.rotation.slerp(other.rotation, share).normalize();
        Self { position: self.position.lerp(other.position, share), rotation }
    }

    /// About how far the corners of a thing of 1 m would move on the way to `other`.
    pub fn gap(self, other: Self) -> f32 {
        // The vector part stays exact for small angles, where an arc cosine does not.
        let half_angle = (self.rotation.inverse() * other.rotation).xyz().length();
        self.position.distance(other.position).max(half_angle)
    }
}

#[derive(Serialize, Deserialize)]
struct PackedPose {
    millimetres: [i32; 3],
    /// Two bits say which component is the largest. That follows from the others, which have ten each.
    #[serde(with = "postcard::fixint::le")]
    rotation: u32,
}

impl From<Pose> for PackedPose {
    fn from(Pose { position, rotation }: Pose) -> Self {
        let parts = rotation.to_array();
        let largest = glam::Vec4::from(parts).abs().max_position();
        let mut bits = largest as u32;
        for index in (0..4).filter(|&index| index != largest) {
            let part = parts[index] * parts[largest].signum() * SQRT_2;
            bits = bits << 10 | ((part.clamp(-1.0, 1.0) + 1.0) * STEPS).round() as u32;
        }
        Self { millimetres: (position * 1e3).round().as_ivec3().to_array(), rotation: bits }
    }
}

impl From<PackedPose> for Pose {
    fn from(PackedPose { millimetres, rotation }: PackedPose) -> Self {
        let small =
            [20, 10, 0].map(|shift| ((rotation >> shift & 1023) as f32 / STEPS - 1.0) / SQRT_2);
        let mut parts = [small[0], small[1], small[2], 0.0];
        parts[3] = (1.0 - Vec3::from(small).length_squared()).max(0.0).sqrt();
        parts[(rotation >> 30) as usize..].rotate_right(1);
        let position =
            Vec3::from(millimetres.map(|it| (it as f32 / 1e3).clamp(-FURTHEST, FURTHEST)));
        Self { position, rotation: Quat::from_array(parts).normalize() }
    }
}

/// For `#[serde(with)]`: a velocity or a spin, in hundredths, up to 327 along each axis.
pub(super) mod hundredths {
    use glam::Vec3;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(value: &Vec3, serializer: S) -> Result<S::Ok, S::Error> {
        value.to_array().map(|it| (it * 100.0).round() as i16).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec3, D::Error> {
        Ok(<[i16; 3]>::deserialize(deserializer)?.map(|it| f32::from(it) / 100.0).into())
    }
}
