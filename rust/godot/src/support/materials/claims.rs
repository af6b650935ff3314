//! A node can wear the twins of one system at a time. This says whose turn it is.

use std::rc::{Rc, Weak};

use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::support::globals;

/// The token of each node's latest claim.
#[derive(Default)]
struct Holders(FxHashMap<InstanceId, Weak<()>>);

/// The right to put materials on a node, until it is dropped or someone seizes the node.
pub struct Claim {
    node: InstanceId,
    token: Rc<()>,
}

impl Claim {
    pub fn seize(node: InstanceId) -> Self {
        let token = Rc::new(());
        globals::with(|Holders(holders)| holders.insert(node, Rc::downgrade(&token)));
        Self { node, token }
    }

    pub fn if_free(node: InstanceId) -> Option<Self> {
        globals::read(|Holders(holders)| !holders.contains_key(&node)).then(|| Self::seize(node))
    }

    pub fn holds(&self) -> bool {
        Rc::weak_count(&self.token) > 0
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if self.holds() {
            globals::with(|Holders(holders)| holders.remove(&self.node));
        }
    }
}
