//! What has happened since an axis last looked. Anyone may write to it at any time.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::prelude::*;
use rustc_hash::FxHashSet;
use shikake_core::turn_space::world::Event;

use crate::support::globals;

#[derive(Default)]
pub struct Notices {
    /// The nodes to look at again, with all below them.
    pub changed: Vec<InstanceId>,
    /// Those of them that have just entered the tree.
    pub entered: FxHashSet<InstanceId>,
    /// The nodes that have left the tree, and not come back.
    pub exited: FxHashSet<InstanceId>,
    /// The trackers whose `net_turns` has been set, as replication does every frame.
    pub requests: Vec<InstanceId>,
    pub events: Vec<Event>,
}

/// A handle to one axis's notices. Clones write to the same ones.
#[derive(Clone, Default)]
pub struct Inbox(Rc<RefCell<Notices>>);

/// The notices of every axis, for a change that does not know which axis it concerns.
#[derive(Default)]
struct Subscribers(Vec<Weak<RefCell<Notices>>>);

impl Inbox {
    /// Has it receive what is sent to every axis.
    pub fn subscribe(&self) {
        let own = Rc::downgrade(&self.0);
        globals::with(|Subscribers(all)| {
            all.retain(|other| other.strong_count() > 0 && !other.ptr_eq(&own));
            all.push(own);
        });
    }

    pub fn all() -> Vec<Self> {
        globals::read(|Subscribers(all)| all.iter().filter_map(Weak::upgrade).map(Self).collect())
    }

    /// Has every axis look at a node again.
    pub fn tell_all(node: InstanceId) {
        for inbox in Self::all() {
            inbox.note_change(node);
        }
    }

    pub fn note_change(&self, node: InstanceId) {
        self.0.borrow_mut().changed.push(node);
    }

    pub fn note_entry(&self, node: InstanceId) {
        let mut notices = self.0.borrow_mut();
        notices.changed.push(node);
        notices.entered.insert(node);
        notices.exited.remove(&node);
    }

    pub fn note_exit(&self, node: InstanceId) {
        self.0.borrow_mut().exited.insert(node);
    }

    pub fn note_request(&self, tracker: InstanceId) {
        self.0.borrow_mut().requests.push(tracker);
    }

    pub fn send(&self, event: Event) {
        self.0.borrow_mut().events.push(event);
    }

    /// Whether there are nodes to look at.
    pub fn has_changes(&self) -> bool {
        !self.0.borrow().changed.is_empty()
    }

    pub(super) fn take_events(&self) -> Vec<Event> {
        std::mem::take(&mut self.0.borrow_mut().events)
    }

    pub(super) fn take(&self) -> Notices {
        self.0.take()
    }
}
