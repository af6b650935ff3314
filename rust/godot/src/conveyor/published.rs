//! Each ConveyorCurve's curve, by the resource's id. Borrowing a Rust object from Godot makes a system
//! call, which takes longer than searching ten thousand points, so the search looks here instead.

use std::sync::{Arc, RwLock};

use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use shikake_core::curve::Curve;

static CURVES: RwLock<FxHashMap<InstanceId, Arc<Curve>>> =
    RwLock::new(FxHashMap::with_hasher(FxBuildHasher));

/// Keeps a curve listed for as long as it lives.
#[derive(Default)]
pub struct Listing(Option<InstanceId>);

impl Listing {
    pub fn set(&mut self, id: InstanceId, curve: Option<&Arc<Curve>>) {
        if let Ok(mut curves) = CURVES.write() {
            curves.remove(&id);
            curves.extend(curve.map(|curve| (id, curve.clone())));
            self.0 = Some(id);
        }
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        self.0.into_iter().for_each(|id| self.set(id, None));
    }
}

pub fn with_curve<T>(id: InstanceId, read: impl FnOnce(&Curve) -> T) -> Option<T> {
    CURVES.read().ok()?.get(&id).map(|curve| read(curve))
}
