//! Keeps things on different turns from touching or sensing each other, on all turns at once.
//! The core's `Contacts` decides how, and this writes that to the physics server.

mod casts;
mod collidable;
mod exceptions;
pub mod queries;

use casts::Cast;
use collidable::Collidable;
use exceptions::Exceptions;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shikake_core::turn_space::world::contacts::{Collider, Contacts, Reserved, Role};
use shikake_core::turn_space::world::{Key, Placement};
use shikake_core::turn_space::{Bounds, View};
use slotmap::SecondaryMap;

use crate::support::scene;

/// What physics has to know of the axis, at one moment.
#[derive(Clone, Copy, Default)]
pub struct Conditions {
    pub world_to_axis: glam::Affine3A,
    pub reserved: Reserved,
    /// The length of a tick, in seconds.
    pub step: f32,
}

#[derive(Default)]
pub struct Physics {
    pub conditions: Conditions,
    contacts: Contacts,
    collidables: SecondaryMap<Key, Collidable>,
    keys: FxHashMap<InstanceId, Key>,
    /// All but the fixed ones, which are looked at only when they move.
    active: Vec<Key>,
    released: FxHashSet<Key>,
    casts: FxHashMap<Key, Cast>,
    exceptions: Exceptions,
    footprint: Option<Option<Bounds>>,
    has_warned: bool,
}

impl Physics {
    pub fn is_idle(&self) -> bool {
        self.collidables.is_empty() && self.casts.is_empty() && self.exceptions.is_empty()
    }

    /// Starts looking after a node, if it is not doing so already.
    pub fn admit(&mut self, key: Key, node: &Gd<Node>) {
        if self.collidables.contains_key(key) || self.casts.contains_key(&key) {
            return;
        }
        if let Some(cast) = Cast::of(node) {
            self.casts.insert(key, cast);
        } else if let Some(collidable) = Collidable::of(node) {
            if collidable.role() != Role::Fixed && !self.released.remove(&key) {
                self.active.push(key);
            }
            self.keys.insert(node.instance_id(), key);
            self.collidables.insert(key, collidable);
        }
    }

    pub fn release(&mut self, key: Key) {
        self.casts.remove(&key);
        let Some(collidable) = self.collidables.remove(key) else { return };
        self.keys.remove(&collidable.id());
        self.contacts.remove(key);
        if collidable.role() == Role::Fixed {
            self.footprint = None;
        } else {
            self.released.insert(key);
        }
    }

    pub fn place(&mut self, placement: Placement) {
        let key = placement.key;
        if let Some(collidable) = self.collidables.get_mut(key) {
            collidable.placement = Some(placement);
            if collidable.role() == Role::Fixed || self.contacts.get(key).is_none() {
                self.file(key);
            }
        } else if let Some(cast) = self.casts.get_mut(&key) {
            cast.turns = placement.turns.filter(|_| !placement.follows_viewer);
        }
    }

    /// Notices new shapes and layers. Returns the bounds, and how many shapes were looked at.
    pub fn recheck(&mut self, key: Key) -> Option<(Bounds, usize)> {
        let collidable = self.collidables.get_mut(key).filter(|it| it.is_alive())?;
        let count = collidable.recheck();
        let bounds = collidable.bounds();
        self.file(key);
        Some((bounds, count))
    }

    /// Brings a collidable's parts up to date with where it is, and tells the core.
    fn file(&mut self, key: Key) {
        let collidable = &mut self.collidables[key];
        if !collidable.is_alive() {
            return;
        }
        if collidable.fit_parts(&self.conditions.world_to_axis) {
            self.contacts.remove(key);
            self.footprint = None;
        }
        if let Some(collider) = collidable.collider(self.conditions.step) {
            self.contacts.set(key, collider);
        }
    }

    /// Sorts out who meets whom in the coming tick.
    pub fn sort(&mut self, view: View) {
        if !self.released.is_empty() {
            let released = std::mem::take(&mut self.released);
            self.active.retain(|key| !released.contains(key));
        }
        for &key in &self.active {
            let collidable = &mut self.collidables[key];
            collidable.notice_layers();
            if let Some(collider) = collidable.collider(self.conditions.step) {
                self.contacts.set(key, collider);
            }
        }
        let changes = self.contacts.resolve(view, self.conditions.reserved);
        for exception in changes.removed {
            self.exceptions.remove(exception);
        }
        for exception in changes.added {
            self.exceptions.add(exception, &self.collidables);
        }
        for (key, filing) in changes.filed {
            self.collidables[key].write(filing);
        }
        if let Some(area) = changes.short_of_layers.filter(|_| !self.has_warned)
            && let Some(area) = scene::in_tree(self.collidables[area].id())
        {
            self.has_warned = true;
            let cause = "it misses some bodies, because too many rooms have areas in this place. \
                 Give the axis more area_layers, or take what they need not sense out of their masks";
            scene::warn(&area, cause);
        }
    }

    /// Whether it has given a mover an exception for some part of another body.
    pub fn is_kept_apart(&self, mover: InstanceId, other: InstanceId) -> bool {
        let (Some(&mover), Some(&other)) = (self.keys.get(&mover), self.keys.get(&other)) else {
            return false;
        };
        self.exceptions.count(mover, other) > 0
    }

    /// The mask with which a sound finds the areas on its own turn.
    pub fn area_mask_of(&self, key: Key) -> Option<u32> {
        Some(self.collidables.get(key)?.filing()?.mask)
    }

    /// The box round the floors and walls of the rooms.
    pub fn footprint(&mut self) -> Option<Bounds> {
        *self.footprint.get_or_insert_with(|| self.contacts.footprint())
    }

    /// The footprint is worked out again when it is next asked for, in case its floors have moved.
    pub fn forget_footprint(&mut self) {
        self.footprint = None;
    }

    /// What a query has hit, if it is one of ours, and which part of it.
    fn identify(&self, node: InstanceId, rid: Rid) -> Option<(&Collider, usize)> {
        let key = *self.keys.get(&node)?;
        Some((self.contacts.get(key)?, self.collidables[key].part_of(rid)?))
    }
}
