//! Keeps what a world asks of a physics engine, and tells who would then meet whom.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::turn_space::world::Key;
use crate::turn_space::world::contacts::{Changes, Exception, Filing};

#[derive(Default)]
pub struct Written {
    filings: FxHashMap<Key, Filing>,
    exceptions: FxHashSet<Exception>,
}

impl Written {
    pub fn take(&mut self, changes: Changes) {
        assert_eq!(changes.short_of_layers, None);
        for exception in changes.removed {
            assert!(self.exceptions.remove(&exception), "it was never added");
        }
        for exception in changes.added {
            assert!(self.exceptions.insert(exception), "it was added twice");
        }
        self.filings.extend(changes.filed);
    }

    pub fn layers(&self, key: Key) -> u32 {
        self.filings[&key].layers[0] | self.filings[&key].lent[0]
    }

    pub fn senses(&self, area: Key, other: Key) -> bool {
        self.filings[&area].mask & self.layers(other) != 0
    }

    pub fn is_stopped_by(&self, mover: Key, other: Key) -> bool {
        self.senses(mover, other) && !self.exceptions.contains(&Exception { mover, other, part: 0 })
    }
}
