//! The point of a curve that is closest to a position.

use glam::{Vec3, Vec3A};

use super::{Curve, Frame};

/// Segments in a leaf.
const LEAF: usize = 4;

/// Boxes round runs of segments, in a binary tree where node n has the children 2n and 2n + 1.
/// Neighbours along a curve are neighbours in space, so this needs no sorting, and is several times
/// faster to search than a general R-tree.
#[derive(Debug)]
pub struct Index(Vec<[Vec3A; 2]>);

impl Index {
    fn new(frames: &[Frame]) -> Self {
        let leaves = (frames.len() - 1).div_ceil(LEAF).next_power_of_two();
        let join =
            |[low, high]: [Vec3A; 2], other: [Vec3A; 2]| [low.min(other[0]), high.max(other[1])];
        let mut boxes = vec![[Vec3A::INFINITY, Vec3A::NEG_INFINITY]; 2 * leaves];
        for (segment, ends) in frames.windows(2).enumerate() {
            let leaf = &mut boxes[leaves + segment / LEAF];
            *leaf = ends.iter().fold(*leaf, |bounds, end| join(bounds, [end.position.into(); 2]));
        }
        for node in (1..leaves).rev() {
            boxes[node] = join(boxes[2 * node], boxes[2 * node + 1]);
        }
        Self(boxes)
    }

    fn distance_squared(&self, node: usize, position: Vec3A) -> f32 {
        let [low, high] = self.0[node];
        (low - position).max(position - high).max(Vec3A::ZERO).length_squared()
    }
}

impl Curve {
    /// The lowest corner and the highest of a box round it.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let [low, high] = self.index.get_or_init(|| Index::new(&self.frames)).0[1];
        (low.into(), high.into())
    }

    /// Searches the whole curve. A position that is not finite gives 0.
    pub fn closest_offset(&self, position: Vec3) -> f64 {
        let mut best = (0.0, f32::INFINITY);
        if position.is_finite() {
            self.search(
                self.index.get_or_init(|| Index::new(&self.frames)),
                1,
                position.into(),
                &mut best,
            );
        }
        best.0
    }

    fn search(&self, index: &Index, node: usize, position: Vec3A, best: &mut (f64, f32)) {
        if let Some(leaf) = node.checked_sub(index.0.len() / 2) {
            for segment in leaf * LEAF..((leaf + 1) * LEAF).min(self.frames.len() - 1) {
                let candidate = self.project(segment, position.into());
                if candidate.1 < best.1 {
                    *best = candidate;
                }
            }
            return;
        }
        let distances = [0, 1].map(|child| index.distance_squared(2 * node + child, position));
        let nearer = usize::from(distances[1] < distances[0]);
        for child in [nearer, 1 - nearer] {
            if distances[child] < best.1 {
                self.search(index, 2 * node + child, position, best);
            }
        }
    }

    /// Follows the curve from `hint` while it gets closer, and so keeps to one stretch where
    /// another passes nearby.
    pub fn closest_offset_near(&self, position: Vec3, hint: f64) -> f64 {
        let count = self.frames.len() - 1;
        let start = self.segment_at(self.confine(hint));
        let mut best = self.project(start, position);
        for step in [1, count - 1] {
            let mut segment = start;
            loop {
                let next = (segment + step) % count;
                let candidate = self.project(next, position);
                if candidate.1 < best.1 && (self.closed || next.abs_diff(segment) == 1) {
                    (segment, best) = (next, candidate);
                } else {
                    break;
                }
            }
        }
        best.0
    }

    /// The closest offset on one segment, and its squared distance.
    fn project(&self, segment: usize, position: Vec3) -> (f64, f32) {
        let start = self.frames[segment].position;
        let chord = self.frames[segment + 1].position - start;
        let weight =
            ((position - start).dot(chord) / chord.length_squared().max(1e-12)).clamp(0.0, 1.0);
        let (from, to) = (self.offsets[segment], self.offsets[segment + 1]);
        (from + (to - from) * f64::from(weight), position.distance_squared(start + chord * weight))
    }
}
