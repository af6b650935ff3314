//! Most insets only move each corner along its mitre, which is far quicker than the general way.

use glam::{DVec2, Vec2};

use super::{Contour, Outline, point};

/// Edges are tried in pairs, so the general way is quicker for more.
const MOST_EDGES: usize = 160;
/// The cosine of the sharpest turn that is mitred.
const SHARPEST: f64 = -0.3;

fn edge(contour: &Contour, index: usize) -> [DVec2; 2] {
    [index, index + 1].map(|index| contour[index % contour.len()].into())
}

fn way(contour: &Contour, index: usize) -> DVec2 {
    let [from, to] = edge(contour, index);
    to - from
}

/// `None` where an edge would vanish.
fn moved(contour: &Contour, distance: f64) -> Option<Contour> {
    let corner = |index: usize| {
        let [before, after] =
            [index + contour.len() - 1, index].map(|it| way(contour, it).normalize_or_zero());
        let mitre = (before + after).perp() / (1.0 + before.dot(after));
        (before.dot(after) > SHARPEST)
            .then(|| (DVec2::from(contour[index]) + mitre * distance).into())
    };
    let moved: Contour = (0..contour.len()).map(corner).collect::<Option<_>>()?;
    (0..contour.len()).all(|it| way(contour, it).dot(way(&moved, it)) > 1e-8).then_some(moved)
}

fn cross([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    let parts = |from: Vec2, to: Vec2, p: Vec2, q: Vec2| {
        (to - from).perp_dot(p - from) * (to - from).perp_dot(q - from) <= 0.0
    };
    a.min(b).cmple(c.max(d)).all()
        && c.min(d).cmple(a.max(b)).all()
        && b != c
        && a != d
        && parts(a, b, c, d)
        && parts(c, d, a, b)
}

impl Outline {
    /// `inset`, unless that would make edges vanish or meet.
    pub(super) fn mitred(&self, distance: f64) -> Option<Self> {
        if self.contours.iter().map(Vec::len).sum::<usize>() > MOST_EDGES {
            return None;
        }
        let contours = self.contours.iter().map(|contour| moved(contour, distance));
        let inset = Self::new(contours.collect::<Option<_>>()?);
        let edges: Vec<[Vec2; 2]> = inset.edges().collect();
        let is_tangled =
            (0..edges.len()).any(|later| edges[..later].iter().any(|&it| cross(it, edges[later])));
        // One contour may have passed right over another.
        let is_clear = |contour: &Contour| self.depth(point(contour[0])) / distance as f32 > 0.99;
        let is_nested =
            self.contours.len() == 1 || (inset.area() > 0.0 && inset.contours.iter().all(is_clear));
        (!is_tangled && is_nested).then_some(inset)
    }

    /// The triangles between it and one of its insets.
    pub(crate) fn band_to(&self, inner: &Self) -> (Vec<Vec2>, Vec<u32>) {
        let is_parallel = |(outer, inner): (&Contour, &Contour)| {
            let is_parallel = |index: usize| {
                let [own, other] = [outer, inner].map(|contour| way(contour, index));
                own.dot(other) > 0.0 && own.perp_dot(other).abs() < 1e-9
            };
            outer.len() == inner.len() && (0..outer.len()).all(is_parallel)
        };
        let pairs = || self.contours.iter().zip(&inner.contours);
        if self.contours.len() != inner.contours.len() || !pairs().all(is_parallel) {
            return self.around(inner).triangulate();
        }
        let (mut corners, mut indices) = (Vec::new(), Vec::new());
        for (outer, inner) in pairs() {
            let (first, count) = (corners.len() as u32, 2 * outer.len() as u32);
            corners.extend(
                outer.iter().zip(inner).flat_map(|(&outer, &inner)| [point(outer), point(inner)]),
            );
            let quads = (0..count)
                .step_by(2)
                .flat_map(|at| [0, 2, 3, 0, 3, 1].map(|step| (at + step) % count));
            indices.extend(quads.map(|index| first + index));
        }
        (corners, indices)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(400))]

        #[test]
        fn it_gives_what_the_general_way_does(
            radii in prop::collection::vec(2f32..5.0, 3..9),
            hole in (-3f32..3.0, 0.2f32..3.0),
            distance in -1f32..2.0,
        ) {
            let step = std::f32::consts::TAU / radii.len() as f32;
            let corners = radii.iter().zip(0u8..).map(|(&radius, it)| Vec2::from_angle(step * f32::from(it)) * radius);
            let outline = Outline::of_polygon(corners).without(&Outline::of_disc(Vec2::X * hole.0, hole.1));
            let (inset, general) = (outline.inset(distance), outline.inset_in_general(distance));
            prop_assert!((inset.area() - general.area()).abs() < 0.01, "{inset:?} {general:?}");
            let (corners, indices) = outline.band_to(&outline.inset(distance.abs()));
            let area = |&[a, b, c]: &[u32; 3]| {
                let [a, b, c] = [a, b, c].map(|index| corners[index as usize]);
                f64::from((b - a).perp_dot(c - a).abs()) / 2.0
            };
            let band: f64 = indices.as_chunks().0.iter().map(area).sum();
            prop_assert!((band + outline.inset(distance.abs()).area() - outline.area()).abs() < 0.01);
        }
    }
}
