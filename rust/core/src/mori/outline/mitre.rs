//! Short cuts for the usual outlines: a floor, perhaps round one trunk. Most insets only move each
//! corner along its mitre, which is far quicker than the general way.

use glam::{DVec2, Vec2};

use super::{Contour, Outline, point};

/// With more, some edge is likely to vanish.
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

/// Each edge is tried only against those that it overlaps in X.
fn is_tangled(mut edges: Vec<[Vec2; 2]>) -> bool {
    let left = |[from, to]: &[Vec2; 2]| from.x.min(to.x);
    edges.sort_unstable_by(|a, b| left(a).total_cmp(&left(b)));
    edges.iter().enumerate().any(|(index, &edge)| {
        let is_near = |other: &&[Vec2; 2]| left(other) <= edge[0].x.max(edge[1].x);
        edges[index + 1..].iter().take_while(is_near).any(|&other| cross(edge, other))
    })
}

impl Outline {
    /// `inset`, unless that would make edges vanish or meet.
    pub(super) fn mitred(&self, distance: f64) -> Option<Self> {
        if self.contours.iter().map(Vec::len).sum::<usize>() > MOST_EDGES {
            return None;
        }
        let contours = self.contours.iter().map(|contour| moved(contour, distance));
        let inset = Self::new(contours.collect::<Option<_>>()?);
        // One contour may have passed right over another.
        let is_clear = |contour: &Contour| self.depth(point(contour[0])) / distance as f32 > 0.99;
        let is_nested =
            self.contours.len() == 1 || (inset.area() > 0.0 && inset.contours.iter().all(is_clear));
        (is_nested && !is_tangled(inset.edges().collect())).then_some(inset)
    }

    /// Whether it is a ring that is plainly nowhere deeper than `depth`. It may deny one that is.
    pub(crate) fn is_ring_within(&self, depth: f32) -> bool {
        let [outer, hole] = &self.contours[..] else { return false };
        let hole = Self::new(vec![hole.clone()]);
        let middle = hole.middle();
        let reach = hole.depth(middle) + depth;
        let core = Self::new(vec![outer.clone()]).mitred(depth.into());
        hole.area() < 0.0
            && core.is_some_and(|core| core.edges().all(|[at, _]| at.distance(middle) < reach))
    }

    /// The triangles of a ring, from walking round both of its sides in step. `None` if any would fold over.
    pub(super) fn zipped(&self) -> Option<(Vec<Vec2>, Vec<u32>)> {
        let [outer, hole] = &self.contours[..] else { return None };
        let corners: Vec<Vec2> =
            outer.iter().chain(hole.iter().rev()).copied().map(point).collect();
        let (outer, inner) = corners.split_at(outer.len());
        let middle = inner.iter().sum::<Vec2>() / inner.len() as f32;
        let along_first =
            |&index: &usize| (inner[index] - middle).normalize_or_zero().dot(outer[0] - middle);
        let start = (0..inner.len()).max_by(|a, b| along_first(a).total_cmp(&along_first(b)))?;
        let outside = |step: usize| step % outer.len();
        let inside = |step: usize| outer.len() + (start + step) % inner.len();
        let (mut far, mut near, mut indices) = (0, 0, Vec::with_capacity(3 * corners.len()));
        while far < outer.len() || near < inner.len() {
            let [next_far, next_near] =
                [outside(far + 1), inside(near + 1)].map(|it| corners[it] - middle);
            let is_far_next =
                near == inner.len() || (far < outer.len() && next_far.perp_dot(next_near) > 0.0);
            let next = if is_far_next { outside(far + 1) } else { inside(near + 1) };
            let triangle = [inside(near), outside(far), next];
            let [a, b, c] = triangle.map(|index| corners[index]);
            if (b - a).perp_dot(c - a) <= 0.0 {
                return None;
            }
            indices.extend(triangle.map(|index| index as u32));
            *(if is_far_next { &mut far } else { &mut near }) += 1;
        }
        Some((corners, indices))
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
            prop_assert!(approx::abs_diff_eq!(inset.area(), general.area(), epsilon = 0.01), "{inset:?} {general:?}");
            prop_assert!(!outline.is_ring_within(distance.abs()) || outline.inset_in_general(distance.abs()).area() < 1e-3);
            let (corners, indices) = outline.band_to(&outline.inset(distance.abs()));
            let area = |&[a, b, c]: &[u32; 3]| {
                let [a, b, c] = [a, b, c].map(|index| corners[index as usize]);
                f64::from((b - a).perp_dot(c - a).abs()) / 2.0
            };
            let band: f64 = indices.as_chunks().0.iter().map(area).sum();
            prop_assert!(approx::abs_diff_eq!(band + outline.inset(distance.abs()).area(), outline.area(), epsilon = 0.01));
        }
    }
}
