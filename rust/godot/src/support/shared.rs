//! Resources that are made once, for as long as anything uses them.

use std::collections::HashMap;

use godot::prelude::*;

use super::globals;

/// By id, since an id keeps no resource alive.
#[derive(Default)]
struct Made(HashMap<String, InstanceId>);

pub fn find<T: Inherits<Resource>>(key: &str) -> Option<Gd<T>> {
    Gd::try_from_instance_id(globals::read(|Made(made)| made.get(key).copied())?).ok()
}

pub fn resource<T: Inherits<Resource>>(key: &str, make: impl FnOnce() -> Gd<T>) -> Gd<T> {
    find(key).unwrap_or_else(|| {
        let resource = make();
        globals::with(|Made(made)| made.insert(key.to_owned(), resource.instance_id()));
        resource
    })
}
