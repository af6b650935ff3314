//! Finds the bodies that are near enough to touch soon.

use std::hash::Hash;

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, Envelope, RTree, RTreeObject};
use rustc_hash::FxHashMap;

use super::Bounds;

/// A body's box has this much room, in metres, so that it seldom has to be filed again.
pub(super) const SLACK: f32 = 0.3;

type Entry<Key> = GeomWithData<Rectangle<[f32; 3]>, Key>;

pub struct Neighbours<Key> {
    tree: RTree<Entry<Key>>,
    entries: FxHashMap<Key, Entry<Key>>,
}

impl<Key> Default for Neighbours<Key> {
    fn default() -> Self {
        Self { tree: RTree::new(), entries: FxHashMap::default() }
    }
}

fn envelope(bounds: Bounds) -> AABB<[f32; 3]> {
    AABB::from_corners(bounds.low().into(), bounds.high().into())
}

impl<Key: Copy + Eq + Hash> Neighbours<Key> {
    pub fn place(&mut self, key: Key, bounds: Bounds) {
        if self
            .entries
            .get(&key)
            .is_some_and(|entry| entry.envelope().contains_envelope(&envelope(bounds)))
        {
            return;
        }
        self.remove(key);
        // The tree's areas would overflow.
        if bounds.center.length() + bounds.half_size.length() < 1e9 {
            let entry = Entry::new(Rectangle::from_aabb(envelope(bounds.grown(SLACK))), key);
            self.tree.insert(entry);
            self.entries.insert(key, entry);
        }
    }

    pub fn remove(&mut self, key: Key) {
        if let Some(entry) = self.entries.remove(&key) {
            self.tree.remove(&entry);
        }
    }

    pub fn near(&self, key: Key) -> impl Iterator<Item = Key> {
        let own = self.entries.get(&key).into_iter();
        let found =
            own.flat_map(|entry| self.tree.locate_in_envelope_intersecting(entry.envelope()));
        found.map(|entry| entry.data).filter(move |&other| other != key)
    }
}
