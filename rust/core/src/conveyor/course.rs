//! A belt as others see it.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::track::{SIDE_WIDTH, Track};
use crate::curve::Curve;

/// One end of a belt, whichever way it runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    /// At offset 0.
    Start,
    /// At the curve's length.
    Finish,
}

impl End {
    /// In the order of their offsets.
    pub const BOTH: [Self; 2] = [Self::Start, Self::Finish];

    /// The offset that is `inward` metres from this end.
    pub fn offset(self, curve: &Curve, inward: f64) -> f64 {
        if self == Self::Start { inward } else { curve.length() - inward }
    }
}

/// A belt's curve, width and place: all that is needed to tell whether it meets another.
#[derive(Clone, Debug)]
pub struct Course {
    /// Measured by its real length.
    pub curve: Arc<Curve>,
    /// Of the surface, in metres.
    pub width: f32,
    /// From the curve's space to the one that is being worked in.
    pub place: Affine3A,
}

/// A point of a belt's middle line, which goes straight on past its ends.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// On the surface.
    pub position: Vec3,
    /// Towards greater offsets, of unit length.
    pub forward: Vec3,
    /// Square to the surface, of unit length.
    pub up: Vec3,
}

impl Pose {
    /// Across the surface, of unit length.
    pub fn right(&self) -> Vec3 {
        self.forward.cross(self.up)
    }
}

/// Where a point is from a belt.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    /// It may be beyond an end.
    pub offset: f64,
    /// To the right of the middle line, in metres.
    pub across: f32,
    /// Above the surface, in metres.
    pub height: f32,
    /// The surface's normal there.
    pub up: Vec3,
}

impl Course {
    /// In its own space.
    pub fn of(track: &Track) -> Self {
        let curve = track.curve.remeasured().into();
        Self { curve, width: track.width, place: Affine3A::IDENTITY }
    }

    /// Half of its width with its side frames.
    pub fn half_frame(&self) -> f32 {
        self.width / 2.0 + SIDE_WIDTH
    }

    /// The same belt in the space of something that is at `place`.
    pub fn seen_from(&self, place: Affine3A) -> Self {
        Self { place: place.inverse() * self.place, ..self.clone() }
    }

    /// Whether both have the same curve and width, and stand within 2 mm of each other.
    pub fn is_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.curve, &other.curve)
            && self.width == other.width
            && self.place.abs_diff_eq(other.place, 2e-3)
    }

    /// The place `offset` metres along.
    pub fn pose(&self, offset: f64) -> Pose {
        let (curve, frame) = (&self.curve, self.curve.sample(offset));
        let chord = curve.extended(offset + 0.05) - curve.extended(offset - 0.05);
        let forward = chord.normalize_or(frame.forward());
        let up = frame.up().reject_from_normalized(forward).normalize_or(frame.up());
        Pose {
            position: self.place.transform_point3(curve.extended(offset)),
            forward: self.place.transform_vector3(forward),
            up: self.place.transform_vector3(up),
        }
    }

    /// Its `forward` points into the belt.
    pub fn pose_from(&self, end: End, inward: f64) -> Pose {
        let pose = self.pose(end.offset(&self.curve, inward));
        Pose { forward: if end == End::Start { pose.forward } else { -pose.forward }, ..pose }
    }

    /// The point of the middle line that is closest to `point`.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        self.pose(self.closest_offset(point)).position
    }

    fn closest_offset(&self, point: Vec3) -> f64 {
        self.curve.closest_offset(self.place.inverse().transform_point3(point))
    }

    /// How far along, across and above the belt a point is.
    pub fn locate(&self, point: Vec3) -> Spot {
        self.spot(point, self.closest_offset(point))
    }

    /// As `locate`, on the stretch round `hint`.
    pub fn locate_near(&self, point: Vec3, hint: f64) -> Spot {
        let own = self.place.inverse().transform_point3(point);
        self.spot(point, self.curve.closest_offset_near(own, hint))
    }

    fn spot(&self, point: Vec3, offset: f64) -> Spot {
        let pose = self.pose(offset);
        let way = point - pose.position;
        let offset = offset + f64::from(way.dot(pose.forward));
        Spot { offset, across: way.dot(pose.right()), height: way.dot(pose.up), up: pose.up }
    }

    /// How far an offset is beyond the nearer end, or 0.
    pub fn overrun(&self, offset: f64) -> f64 {
        if self.curve.is_closed() { 0.0 } else { (offset - self.curve.confine(offset)).abs() }
    }

    /// The lowest corner and the highest of a box that holds it.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let (low, high) = self.curve.bounds();
        let (center, axes) = (self.place.transform_point3(low.midpoint(high)), self.place.matrix3);
        let reach =
            Vec3::from(axes.abs() * glam::Vec3A::from(high - low) / 2.0) + self.half_frame();
        (center - reach, center + reach)
    }
}

/// The first place on the way from `outside` to `inside` that `is_inside`, or else `inside`.
pub(super) fn boundary(mut outside: f64, mut inside: f64, is_inside: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..20 {
        let middle = outside.midpoint(inside);
        *if is_inside(middle) { &mut inside } else { &mut outside } = middle;
    }
    inside
}
