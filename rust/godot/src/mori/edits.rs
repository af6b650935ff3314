//! Counts changes to any marker or species. An anchored tree does not know its generator, and nor does a
//! species, so generators and forests watch this.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

static EDITS: AtomicU64 = AtomicU64::new(1);

pub fn edit_count() -> u64 {
    EDITS.load(Relaxed)
}

pub fn note_edit() {
    EDITS.fetch_add(1, Relaxed);
}
