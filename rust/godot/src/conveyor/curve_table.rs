//! Each ConveyorCurve's curve, by the resource's id. Borrowing a Rust object from Godot makes a system
//! call, which takes longer than searching ten thousand points, so the search looks here instead.

use std::sync::Arc;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use shikake_core::curve::Curve;

use crate::support::globals;

/// Curves are loaded, and may be searched, on any thread.
#[derive(Default)]
struct Table(FxHashMap<InstanceId, Arc<Curve>>);

/// Keeps a curve in the table for as long as it lives.
#[derive(Default)]
pub struct Entry(Option<InstanceId>);

impl Entry {
    pub fn set(&mut self, id: InstanceId, curve: Option<&Arc<Curve>>) {
        self.0 = Some(id);
        globals::with_lock(|Table(curves)| match curve {
            Some(curve) => curves.insert(id, curve.clone()),
            None => curves.remove(&id),
        });
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        if let Some(id) = self.0 {
            self.set(id, None);
        }
    }
}

pub fn find(id: InstanceId) -> Option<Arc<Curve>> {
    globals::with_lock(|Table(curves)| curves.get(&id).cloned())
}
