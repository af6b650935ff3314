//! Sorts objects into hidden, cut and whole, and finds those that the moving seam has reached.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::{Turns, View};

/// Slices in a turn.
const SLICES: i64 = 256;
/// Objects are cut this many slices before the seam reaches them, since the camera that draws
/// them may be a little ahead of the viewer that sorted them.
const MARGIN: i64 = 6;

fn slice(turns: Turns) -> i64 {
    turns.whole * SLICES + (turns.fraction * SLICES as f64) as i64
}

/// How much of an object is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Visibility {
    /// None of it.
    Hidden,
    /// The part on the viewer's side of the seam, which a shader has to cut it at.
    Cut,
    /// All of it, with its own materials.
    Whole,
}

/// The slices from which to which an object reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span([i64; 2]);

impl Span {
    /// Of an object at `anchor`, whose edges are at `reach` from that.
    pub fn new(anchor: Turns, reach: [f32; 2]) -> Self {
        let [first, last] = reach.map(|reach| slice(anchor.plus(reach.into())));
        Self([first - MARGIN, last + 1 + MARGIN])
    }

    /// The least span that holds both.
    pub fn union(self, other: Self) -> Self {
        Self([self.0[0].min(other.0[0]), self.0[1].max(other.0[1])])
    }

    /// Whether it lies between the two doorways of one turn, modulo the period.
    pub fn is_within(self, turn: i64, period: i64) -> bool {
        let [first, last] = self.0;
        (first - turn * SLICES).rem_euclid(period * SLICES) + last - first <= SLICES
    }

    /// How much of it this viewer sees.
    pub fn visibility(self, view: &View) -> Visibility {
        let (whole_way, [first, last]) = (view.period * SLICES, self.0);
        let start = (first - slice(view.viewer) + SLICES / 2).rem_euclid(whole_way);
        let end = start + last - first;
        if end <= SLICES || view.period == 1 {
            Visibility::Whole
        } else if start >= SLICES && end <= whole_way {
            Visibility::Hidden
        } else {
            Visibility::Cut
        }
    }
}

/// Objects by the slices of their two edges: visibility changes only as the seam passes an edge.
pub struct SeamIndex<Key>(Vec<FxHashSet<Key>>);

impl<Key> Default for SeamIndex<Key> {
    fn default() -> Self {
        Self((0..SLICES).map(|_| FxHashSet::default()).collect())
    }
}

impl<Key: Copy + Eq + Hash> SeamIndex<Key> {
    /// Has an object found whenever the seam passes one of its edges.
    pub fn insert(&mut self, key: Key, span: Span) {
        for edge in span.0 {
            self.0[edge.rem_euclid(SLICES) as usize].insert(key);
        }
    }

    /// Undoes `insert`, and has to be given the same span.
    pub fn remove(&mut self, key: Key, span: Span) {
        for edge in span.0 {
            self.0[edge.rem_euclid(SLICES) as usize].remove(&key);
        }
    }

    /// The objects whose visibility may differ between two views, some of them twice.
    pub fn swept(&self, from: &View, to: &View) -> impl Iterator<Item = Key> {
        let (start, end) = (slice(from.viewer), slice(to.viewer));
        let count = match (end - start).abs() {
            _ if from.period != to.period => SLICES,
            0 => 0,
            steps => (steps + 1).min(SLICES),
        };
        let seam = start.min(end) + SLICES / 2;
        (seam..seam + count)
            .flat_map(|slice| self.0[slice.rem_euclid(SLICES) as usize].iter().copied())
    }
}
