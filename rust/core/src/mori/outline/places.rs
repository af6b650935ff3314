//! Places in an outline and along its edge, where something might be put.

use glam::{Vec2, uvec2, vec2};

use super::{Outline, closest_on, distance_to_segment};

impl Outline {
    /// How far a point is inside. Outside, it is negative.
    pub fn depth(&self, at: Vec2) -> f32 {
        let distance = self.closest(at).map_or(1e6, |edge| edge.distance(at));
        if self.contains(at) { distance } else { -distance }
    }

    /// Of its bounds.
    pub(crate) fn middle(&self) -> Vec2 {
        let (low, high) = self.bounds();
        low.midpoint(high)
    }

    /// Those at which its edge turns sharply.
    pub(crate) fn corners(&self) -> impl Iterator<Item = Vec2> {
        self.contours().flat_map(|contour| {
            (0..contour.len()).filter_map(move |index| {
                let [before, at, after] =
                    [0, 1, 2].map(|step| contour[(index + step) % contour.len()]);
                let turn = (at - before).normalize_or_zero().dot((after - at).normalize_or_zero());
                (turn < 0.77).then_some(at)
            })
        })
    }

    /// Even places along its edge, no more than about `most`, each with the way inward.
    pub(crate) fn spots(&self, spacing: f32, most: usize) -> impl Iterator<Item = (Vec2, Vec2)> {
        let length: f32 = self.edges().map(|[from, to]| from.distance(to)).sum();
        let spacing = spacing.max(length / most as f32);
        let mut next = spacing / 2.0;
        self.edges().flat_map(move |[from, to]| {
            let (first, length, along) =
                (next, from.distance(to), (to - from).normalize_or(Vec2::X));
            let count = ((length - first) / spacing).ceil().max(0.0);
            next += count * spacing - length;
            (0..count as u32)
                .map(move |index| (from + along * (first + index as f32 * spacing), along.perp()))
        })
    }

    /// The place on its edge that is nearest to a point, with the way inward.
    pub(crate) fn nearest_spot(&self, target: Vec2) -> Option<(Vec2, Vec2)> {
        let gap = |edge: &[Vec2; 2]| distance_to_segment(target, *edge);
        let edge = self.edges().min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        Some((closest_on(edge, target), (edge[1] - edge[0]).try_normalize()?.perp()))
    }

    /// Points all over its bounds, with no more than `most` in a row.
    pub(crate) fn grid(&self, spacing: f32, most: u32) -> impl Iterator<Item = Vec2> + use<> {
        let (low, high) = if self.is_empty() { Default::default() } else { self.bounds() };
        let counts = ((high - low) / spacing).ceil().as_uvec2().min(uvec2(most, most));
        (0..counts.x * counts.y).map(move |index| {
            low + (high - low) * (uvec2(index % counts.x, index / counts.x).as_vec2() + 0.5)
                / counts.as_vec2()
        })
    }

    /// Lines across it along Z, at whole multiples of `spacing`.
    pub(crate) fn chords(&self, spacing: f32) -> Vec<[Vec2; 2]> {
        let (low, high) = if self.is_empty() { Default::default() } else { self.bounds() };
        let along = |line: i32| {
            // Off the round numbers, at which there are corners.
            let [from, to] =
                [low.y - 1.0, high.y + 1.0].map(|z| vec2(line as f32 * spacing + 0.013, z));
            let mut shares: Vec<f32> = self.crossings(from, to).collect();
            shares.sort_by(f32::total_cmp);
            let pairs =
                shares.windows(2).map(|pair| [from.lerp(to, pair[0]), from.lerp(to, pair[1])]);
            pairs
                .filter(|[from, to]| from.distance(*to) > 0.2 && self.contains(from.midpoint(*to)))
                .collect::<Vec<_>>()
        };
        ((low.x / spacing).ceil() as i32..=(high.x / spacing).floor() as i32)
            .flat_map(along)
            .collect()
    }
}
