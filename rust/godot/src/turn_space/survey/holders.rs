//! Finds out who holds what, from `support::holding` and from Godot XR Tools' pickables.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use shikake_core::turn_space::world::{Event, Holder, Key};

use super::Survey;
use crate::support::{holding, scene};

/// What a pickable is known by. Godot XR Tools need not be installed, so no class is named.
const ASK: &str = "get_picked_up_by";
const SIGNALS: [&str; 4] = ["picked_up", "grabbed", "released", "dropped"];

/// Passes on who has picked a pickable up, for as long as this lives.
pub struct PickableWatch {
    node: Gd<Node>,
    handler: Callable,
}

impl PickableWatch {
    /// `None` if the node is no pickable.
    pub fn new(node: &Gd<Node>) -> Option<Self> {
        if !node.has_method(ASK) || !SIGNALS.iter().all(|signal| node.has_signal(*signal)) {
            return None;
        }
        let id = node.instance_id();
        let holder = move || {
            let answer = Gd::<Node>::try_from_instance_id(id).ok()?.call(ASK, &[]);
            Some(answer.try_to::<Gd<Node>>().ok()?.instance_id())
        };
        if let Some(holder) = holder() {
            holding::set_holder(id, Some(holder));
        }
        let handler = Callable::from_fn("note_holder", move |_| holding::set_holder(id, holder()));
        for signal in SIGNALS {
            node.clone().connect(signal, &handler);
        }
        Some(Self { node: node.clone(), handler })
    }
}

impl Drop for PickableWatch {
    fn drop(&mut self) {
        for signal in SIGNALS {
            if self.node.is_instance_valid() {
                self.node.disconnect(signal, &self.handler);
            }
        }
    }
}

impl Survey {
    /// Tells the world of every grip that has begun, ended or changed hands.
    pub(super) fn find_holders(&mut self, events: &mut Vec<Event>) {
        self.holding_changes = holding::changes();
        let directory = self.directory.borrow();
        let mut now: FxHashMap<Key, Holder> = FxHashMap::default();
        for (thing, holder) in holding::all() {
            if let (Some(key), Some(holder)) = (directory.key_of(thing), scene::in_tree(holder)) {
                let is_member = |key: &Key| self.found[*key].scope_below.is_some();
                let item = directory.keys_from(&holder).find(is_member);
                now.insert(key, item.map_or(Holder::Viewer, Holder::Item));
            }
        }
        let old = std::mem::replace(&mut self.holders, now);
        for &key in old.keys().filter(|key| !self.holders.contains_key(key)) {
            events.push(Event::Hold(key, None));
        }
        for (&key, &holder) in &self.holders {
            if old.get(&key) != Some(&holder) {
                events.push(Event::Hold(key, Some(holder)));
            }
        }
    }
}
