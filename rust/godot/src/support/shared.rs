//! Resources that are made once, for as long as anything uses them.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::prelude::*;

thread_local! {
    /// An id keeps no resource alive.
    static MADE: RefCell<HashMap<String, InstanceId>> = RefCell::default();
}

pub fn find<T: Inherits<Resource>>(key: &str) -> Option<Gd<T>> {
    Gd::try_from_instance_id(MADE.with_borrow(|made| made.get(key).copied())?).ok()
}

pub fn resource<T: Inherits<Resource>>(key: &str, make: impl FnOnce() -> Gd<T>) -> Gd<T> {
    find(key).unwrap_or_else(|| {
        let resource = make();
        MADE.with_borrow_mut(|made| made.insert(key.to_owned(), resource.instance_id()));
        resource
    })
}
