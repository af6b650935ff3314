//! A collider round the axis has both ends of its turn at the doorway. A body there must touch
//! only one of them, so it meets the collider half by half. Halves of a convex shape are convex.

use std::f64::consts::TAU;

use glam::Vec3;

use super::Turns;

/// Which part of an object a collider is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sector {
    /// All of an object that has no halves.
    Only,
    /// All of one that has. It serves away from the doorway, where halves would leave a seam.
    Whole,
    /// The half turn before the anchor.
    First,
    /// The half turn after it.
    Second,
}

impl Sector {
    /// Whether this part of the object at `anchor` is there for something at `other`.
    pub fn meets(self, anchor: Turns, other: Turns, period: i64) -> bool {
        let is_central = || {
            let apart = (anchor.fraction - other.fraction).abs();
            period == 1 || (apart.min(1.0 - apart) < 0.25 && anchor.meets(other, period))
        };
        match self {
            Self::Only => anchor.meets(other, period),
            Self::Whole => is_central(),
            Self::First | Self::Second => !is_central() && self.anchor(anchor).meets(other, period),
        }
    }

    pub fn is_half(self) -> bool {
        matches!(self, Self::First | Self::Second)
    }

    pub fn anchor(self, anchor: Turns) -> Turns {
        match self {
            Self::First => anchor.plus(-0.25),
            Self::Second => anchor.plus(0.25),
            Self::Only | Self::Whole => anchor,
        }
    }

    /// The direction from the axis to the middle of this part.
    pub fn direction(self, anchor: Turns) -> Vec3 {
        let (sin, cos) = (self.anchor(anchor).fraction * TAU).sin_cos();
        Vec3::new(cos as f32, 0.0, -sin as f32)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Solid {
    /// The hull of these points.
    Convex(Vec<Vec3>),
    /// Three corners for each triangle.
    Triangles(Vec<Vec3>),
}

impl Solid {
    pub fn points(&self) -> &[Vec3] {
        let (Self::Convex(points) | Self::Triangles(points)) = self;
        points
    }

    /// The part where `height`, which has to be linear, is positive.
    pub fn clip(&self, height: impl Fn(Vec3) -> f32) -> Self {
        let crossing =
            |from: Vec3, to: Vec3| from.lerp(to, height(from) / (height(from) - height(to)));
        match self {
            Self::Convex(points) => {
                let (mut kept, lost): (Vec<Vec3>, Vec<Vec3>) =
                    points.iter().partition(|&&point| height(point) > 0.0);
                let pairs = kept.iter().flat_map(|&from| lost.iter().map(move |&to| (from, to)));
                let section: Vec<Vec3> = pairs.map(|(from, to)| crossing(from, to)).collect();
                kept.extend(section);
                Self::Convex(kept)
            }
            Self::Triangles(corners) => {
                let mut kept = Vec::new();
                for &[a, b, c] in corners.as_chunks().0 {
                    let mut polygon = Vec::with_capacity(4);
                    for (from, to) in [(a, b), (b, c), (c, a)] {
                        if height(from) > 0.0 {
                            polygon.push(from);
                        }
                        polygon.extend(
                            ((height(from) > 0.0) != (height(to) > 0.0))
                                .then(|| crossing(from, to)),
                        );
                    }
                    for last in 2..polygon.len() {
                        kept.extend([polygon[0], polygon[last - 1], polygon[last]]);
                    }
                }
                Self::Triangles(kept)
            }
        }
    }
}

/// The shares of the way from `from` to `to` at which a ray crosses the planes through the axis
/// at `angles`, in order and with both ends.
pub fn ray_breaks(from: Vec3, to: Vec3, angles: impl IntoIterator<Item = f64>) -> Vec<f32> {
    let crossing = |angle: f64| {
        let normal = Sector::Second.direction(Turns::new(angle));
        Some(from.dot(normal) / (from - to).dot(normal))
            .filter(|share| (1e-6..1.0 - 1e-6).contains(share))
    };
    let mut breaks: Vec<f32> = angles.into_iter().filter_map(crossing).chain([0.0, 1.0]).collect();
    breaks.sort_by(f32::total_cmp);
    breaks.dedup();
    breaks
}
