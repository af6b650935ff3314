//! Remembers what was built from what, so that an edit rebuilds only what it touches.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use siphasher::sip::SipHasher13;

/// Crowns are seeded with it, so it never changes: SipHash and postcard's format are both specified.
pub fn key_of(inputs: impl Serialize) -> u64 {
    SipHasher13::new().hash(&postcard::to_allocvec(&inputs).expect("plain data can be written"))
}

pub struct Memo<T>(FxHashMap<u64, Arc<T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T: Send + Sync> Memo<T> {
    /// The value for each job, built on all cores if it is new. Everything else is forgotten.
    pub fn resolve<Job: Sync>(
        &mut self,
        jobs: &[(u64, Job)],
        build: impl Fn(&Job) -> T + Sync,
    ) -> Vec<Arc<T>> {
        let value = |(key, job): &(u64, Job)| {
            self.0.get(key).cloned().unwrap_or_else(|| Arc::new(build(job)))
        };
        let values: Vec<Arc<T>> = jobs.par_iter().map(value).collect();
        self.0 = jobs.iter().map(|(key, _)| *key).zip(values.iter().cloned()).collect();
        values
    }

    /// One value, which is taken over from `earlier` if it is there.
    pub fn carry(&mut self, earlier: &Self, key: u64, build: impl FnOnce() -> T) -> Arc<T> {
        let value = earlier.0.get(&key).cloned().unwrap_or_else(|| Arc::new(build()));
        self.0.insert(key, value.clone());
        value
    }
}
