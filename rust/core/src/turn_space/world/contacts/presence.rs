//! Finds the fixed colliders that have come or gone as the viewer moves.

use std::collections::BTreeSet;

use super::{Collider, Key};
use crate::turn_space::{Turns, View};

/// Steps in a turn.
const STEPS: f64 = 65536.0;

fn step_of(turns: Turns) -> i64 {
    (turns.fraction * STEPS) as i64
}

/// Colliders by the angles at which the seam has to be for one of their parts to come or go.
#[derive(Default)]
pub struct PresenceIndex(BTreeSet<(i64, Option<Key>)>);

impl PresenceIndex {
    fn steps(collider: &Collider) -> impl Iterator<Item = i64> {
        let anchors = collider.parts().iter().filter_map(|part| Some(part.anchor(collider.turns?)));
        anchors.map(step_of)
    }

    pub fn insert(&mut self, key: Key, collider: &Collider) {
        self.0.extend(Self::steps(collider).map(|step| (step, Some(key))));
    }

    pub fn remove(&mut self, key: Key, collider: &Collider) {
        for step in Self::steps(collider) {
            self.0.remove(&(step, Some(key)));
        }
    }

    /// The colliders whose presence may differ between two views.
    pub fn swept(&self, from: &View, to: &View) -> impl Iterator<Item = Key> {
        let (way, whole) = (to.viewer.net() - from.viewer.net(), STEPS as i64);
        let first = step_of(if way < 0.0 { to.viewer } else { from.viewer }.plus(0.5)) - 1;
        let count = match (way.abs().min(1.0) * STEPS) as i64 + 4 {
            _ if from == to => 0,
            _ if from.period != to.period => whole,
            count => count.min(whole),
        };
        // The stretch may run over either end of the turn.
        let stretches = [first - whole, first, first + whole].into_iter();
        stretches
            .flat_map(move |first| self.0.range((first, None)..(first + count, None)))
            .filter_map(|&(_, key)| key)
    }
}
