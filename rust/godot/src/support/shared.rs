//! Resources that are made once, for as long as anything uses them.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::prelude::*;

thread_local! {
    /// An id keeps no resource alive.
    static MADE: RefCell<HashMap<String, InstanceId>> = RefCell::default();
}

pub fn resource<T: Inherits<Resource>>(key: &str, make: impl FnOnce() -> Gd<T>) -> Gd<T> {
    let known = MADE.with_borrow(|made| made.get(key).copied());
    known.and_then(|id| Gd::try_from_instance_id(id).ok()).unwrap_or_else(|| {
        let resource = make();
        MADE.with_borrow_mut(|made| made.insert(key.to_owned(), resource.instance_id()));
        resource
    })
}
