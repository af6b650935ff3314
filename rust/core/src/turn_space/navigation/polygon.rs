//! Convex pieces of floor.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

/// The hole round the pillar has this many sides.
const PILLAR_SIDES: usize = 8;

/// Its inside is to the left of each edge, with X to the right and Z up the page.
#[derive(Clone)]
pub struct Polygon {
    corners: Vec<Vec3>,
    pub region: usize,
}

impl Polygon {
    /// `None` if it has no area.
    pub fn new(mut corners: Vec<Vec3>, region: usize) -> Option<Self> {
        corners.dedup_by(|one, other| one.xz().distance(other.xz()) < 1e-5);
        let mut polygon = Self { corners, region };
        let first = polygon.corners.first()?.xz();
        let area: f32 =
            polygon.edges().map(|(from, to)| (from.xz() - first).perp_dot(to.xz() - first)).sum();
        if area < 0.0 {
            polygon.corners.reverse();
        }
        (area.is_finite() && area.abs() > 1e-7).then_some(polygon)
    }

    pub fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }

    pub fn center(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / self.corners.len() as f32
    }

    /// Whether a point is in it or on its edge, seen from above.
    pub fn covers(&self, point: Vec2) -> bool {
        self.edges().all(|(from, to)| (to - from).xz().perp_dot(point - from.xz()) >= -1e-5)
    }

    pub fn nearest_point(&self, point: Vec3) -> Vec3 {
        if self.covers(point.xz()) {
            let center = self.center();
            let normal: Vec3 = self.edges().map(|(a, b)| (a - center).cross(b - center)).sum();
            return point - Vec3::Y * (point - center).dot(normal) / normal.y;
        }
        let on_edges = self.edges().map(|(from, to)| nearest_on_segment(from, to, point));
        on_edges.min_by_key(|it| it.distance_squared(point).to_bits()).unwrap_or(point)
    }

    /// The part that lies further than `offset` along `normal`.
    fn beyond(&self, normal: Vec2, offset: f32) -> Option<Self> {
        let height = |point: Vec3| point.xz().dot(normal) - offset;
        let mut kept = Vec::new();
        for (from, to) in self.edges() {
            if height(from) >= 0.0 {
                kept.push(from);
            }
            if height(from) * height(to) < 0.0 {
                kept.push(from.lerp(to, height(from) / (height(from) - height(to))));
            }
        }
        Self::new(kept, self.region)
    }

    /// Its parts on either side of the plane that the doorway is in.
    pub fn cut_along_doorway(&self) -> impl Iterator<Item = Self> {
        [Vec2::Y, Vec2::NEG_Y].into_iter().filter_map(|normal| self.beyond(normal, 0.0))
    }

    /// Its parts that are at least `clearance` from the axis.
    pub fn without_pillar(self, clearance: f32) -> Vec<Self> {
        let (mut outside, mut rest) = (Vec::new(), self.clone());
        for side in 0..PILLAR_SIDES {
            let normal = Vec2::from_angle(TAU * side as f32 / PILLAR_SIDES as f32);
            outside.extend(rest.beyond(normal, clearance));
            match rest.beyond(-normal, -clearance) {
                Some(inside) => rest = inside,
                // None of it is in the hole.
                None => return vec![self],
            }
        }
        outside
    }
}

fn nearest_on_segment(from: Vec3, to: Vec3, point: Vec3) -> Vec3 {
    let share = (point - from).dot(to - from) / (to - from).length_squared().max(1e-12);
    from.lerp(to, share.clamp(0.0, 1.0))
}
