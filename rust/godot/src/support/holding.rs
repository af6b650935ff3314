//! Who holds what. Hands say so here, and turn space keeps each thing on its holder's turn.

use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::globals;

#[derive(Default)]
struct Ledger {
    holders: FxHashMap<InstanceId, InstanceId>,
    changes: u64,
}

pub fn set_holder(thing: InstanceId, holder: Option<InstanceId>) {
    globals::with(|ledger: &mut Ledger| {
        ledger.holders.retain(|thing, holder| thing.lookup_validity() && holder.lookup_validity());
        let old = match holder {
            Some(holder) => ledger.holders.insert(thing, holder),
            None => ledger.holders.remove(&thing),
        };
        ledger.changes += u64::from(old != holder);
    });
}

pub fn holder_of(thing: InstanceId) -> Option<InstanceId> {
    globals::read(|ledger: &Ledger| ledger.holders.get(&thing).copied())
}

/// Each thing that is held, with its holder. Either may have been freed.
pub fn all() -> Vec<(InstanceId, InstanceId)> {
    globals::read(|ledger: &Ledger| {
        ledger.holders.iter().map(|(&thing, &by)| (thing, by)).collect()
    })
}

/// Goes up with every change, so that a reader can tell whether to look again.
pub fn changes() -> u64 {
    globals::read(|ledger: &Ledger| ledger.changes)
}
