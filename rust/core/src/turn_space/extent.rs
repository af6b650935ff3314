//! The angles that an object takes up.

use std::f32::consts::TAU;

use glam::{Affine3A, BVec3, Vec3, Vec3Swizzles};

use super::{Turns, angle_of};

/// A box along the axes of some space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// Its middle.
    pub center: Vec3,
    /// From its middle to its greatest corner.
    pub half_size: Vec3,
}

impl Bounds {
    /// The least box that holds the points, if there are any.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        let ends = points.into_iter().map(|point| (point, point));
        let (low, high) =
            ends.reduce(|(low, high), (point, _)| (low.min(point), high.max(point)))?;
        Some(Self { center: (low + high) / 2.0, half_size: (high - low) / 2.0 })
    }

    /// The least box that holds the boxes, if there are any.
    pub fn union(all: impl IntoIterator<Item = Self>) -> Option<Self> {
        Self::around(all.into_iter().flat_map(|bounds| [bounds.low(), bounds.high()]))
    }

    /// Its least corner.
    pub fn low(&self) -> Vec3 {
        self.center - self.half_size
    }

    /// Its greatest corner.
    pub fn high(&self) -> Vec3 {
        self.center + self.half_size
    }

    /// All eight.
    pub fn corners(self) -> [Vec3; 8] {
        let mask = |bits: usize| BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
        std::array::from_fn(|bits| Vec3::select(mask(bits), self.high(), self.low()))
    }

    /// Whether all of `other` is inside it.
    pub fn contains(&self, other: Self) -> bool {
        ((other.center - self.center).abs() + other.half_size).cmple(self.half_size).all()
    }

    /// With each side moved out by `margin`.
    pub fn grown(self, margin: f32) -> Self {
        Self { half_size: self.half_size + margin, ..self }
    }

    /// The least box that holds this one after `transform`.
    pub fn transformed(self, transform: &Affine3A) -> Self {
        Self {
            center: transform.transform_point3(self.center),
            half_size: transform.matrix3.abs() * self.half_size,
        }
    }
}

/// The angles that an object takes up, as seen from the axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    /// Off to one side: the angle of its centre, and how far before and after that it reaches.
    Aside {
        /// Of its centre, from 0 up to 1.
        angle: f64,
        /// From that to its first edge and to its last, in turns. The first is not positive.
        reach: [f32; 2],
    },
    /// Round the axis, or on it.
    Surrounding,
}

impl Extent {
    /// Of `bounds`, which `transform` places in the axis's space.
    pub fn of(bounds: Bounds, transform: &Affine3A) -> Self {
        let upright = bounds.transformed(transform);
        let Some(angle) = angle_of(upright.center) else { return Self::Surrounding };
        let center = upright.center.xz();
        // Most things are small and far off. For those an arc is hardly longer than its sine.
        let sine = upright.half_size.xz().length() / center.length();
        if sine < 0.2 {
            return Self::Aside { angle, reach: [-1.0, 1.0].map(|side| side * sine * 1.01 / TAU) };
        }
        let mut reach = [0.0f32; 2];
        for corner in bounds.corners() {
            let corner = transform.transform_point3(corner).xz();
            let offset = corner.perp_dot(center).atan2(corner.dot(center)) / TAU;
            reach = [reach[0].min(offset), reach[1].max(offset)];
        }
        if reach[1] - reach[0] < 0.499 { Self::Aside { angle, reach } } else { Self::Surrounding }
    }

    /// Of something that has no size.
    pub fn of_point(point: Vec3) -> Self {
        angle_of(point).map_or(Self::Surrounding, |angle| Self::Aside { angle, reach: [0.0; 2] })
    }

    /// Its net angle as the game starts, if it is in the room on `turn`.
    pub fn start(self, turn: i64) -> Turns {
        match self {
            Self::Aside { angle, .. } => Turns::start(turn, angle),
            Self::Surrounding => Turns::middle(turn),
        }
    }

    /// The anchor nearest to `from`, which stays as it is on the axis.
    pub fn follow(self, from: Turns) -> Turns {
        match self {
            // What started in the doorway stays there until it really moves.
            Self::Aside { angle, .. } if Turns::start(from.whole, angle) == from => from,
            Self::Aside { angle, .. } => from.towards(angle),
            Self::Surrounding => from,
        }
    }

    /// From its anchor to its first edge and to its last, in turns.
    pub fn reach(self) -> [f32; 2] {
        match self {
            Self::Aside { reach, .. } => reach,
            Self::Surrounding => [-0.5, 0.5],
        }
    }

    /// Whether it reaches across angle 0, where one room ends and the next begins.
    pub fn straddles_doorway(self) -> bool {
        let Self::Aside { angle, reach } = self else { return false };
        angle + f64::from(reach[0]) < -1e-3 || angle + f64::from(reach[1]) > 1.0 + 1e-3
    }

    /// An anchor that gives the same picture as `anchor`, and that many objects have in common, so
    /// that they can share a material. It is in 4096ths of a turn, modulo the period.
    pub fn shared_anchor(self, anchor: Turns, period: i64) -> u32 {
        let [before, after] = self.reach();
        let middle = anchor.plus(f64::from(before + after) / 2.0).wrapped(period);
        let steps = if self == Self::Surrounding { 4096.0 } else { 4.0 };
        ((middle * steps).round() * 4096.0 / steps) as u32 % (period as u32 * 4096)
    }
}
