//! The rules for pairs: two things meet only within half a turn of each other, on all turns at once.
//!
//! A physics engine offers two means to that end. Bodies heed *exceptions*, so each mover gets one
//! for every neighbour that it must pass through. Areas heed only *layers*, so each is lent a
//! layer that its neighbours on other turns are not on.

mod exceptions;
mod presence;
mod sensing;

use std::collections::BTreeSet;

use presence::PresenceIndex;
use slotmap::SecondaryMap;

use super::Key;
use crate::turn_space::pairs::{Neighbours, SLACK};
use crate::turn_space::sectors::Sector;
use crate::turn_space::{Bounds, Turns, View};

/// What a collider does in physics.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// A static or animated body, which nothing stops.
    Fixed,
    /// A rigid body or a character.
    Mover,
    /// It senses others, and stops nothing.
    Area,
    /// A point that looks for the areas round it, as a sound does for reverb.
    Listener,
}

/// One node's part in physics, as its user set it up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collider {
    /// What it does.
    pub role: Role,
    /// The layers that it is on.
    pub layer: u32,
    /// The layers that it looks for.
    pub mask: u32,
    /// It surrounds the axis, and has two halves beside its whole.
    pub is_halved: bool,
    /// In world space, with room for where it may get to in a tick.
    pub reach: Bounds,
    /// `None` for one that is on all turns.
    pub turns: Option<Turns>,
    /// An area that goes with the viewer senses whatever is present.
    pub follows_viewer: bool,
}

/// The layers that are given over to turn space, as masks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reserved {
    /// Where the colliders are that the viewer cannot meet.
    pub absent: u32,
    /// Those that may be lent to areas. Any that the game turns out to use is left alone.
    pub pool: u32,
}

impl Reserved {
    /// The layer that things on other turns are moved to by default, counted from 1.
    pub const ABSENT_LAYER: i64 = 32;
    /// Layers 24 to 31: Godot XR Tools stops at 23.
    pub const POOL: u32 = 0xff << 23;
}

impl Default for Reserved {
    fn default() -> Self {
        Self { absent: 1 << (Self::ABSENT_LAYER - 1), pool: Self::POOL }
    }
}

/// The layers and the mask that a collider is to have in the engine. Parts are in the order of
/// [`Collider::parts`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Filing {
    /// For each part, its own layers or the absent one.
    pub layers: [u32; 3],
    /// For each part, the layers of the areas that have to sense it.
    pub lent: [u32; 3],
    /// The layers that it is to look for.
    pub mask: u32,
}

/// A mover has to pass through a part of another collider.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Exception {
    /// The one that passes through.
    pub mover: Key,
    /// The one that is passed through.
    pub other: Key,
    /// An index into that one's [`Collider::parts`].
    pub part: usize,
}

/// What has to be written to the engine. Exceptions are to be removed before any are added.
#[derive(Debug, Default)]
pub struct Changes {
    /// Exceptions that have ended.
    pub removed: Vec<Exception>,
    /// Exceptions that have begun.
    pub added: Vec<Exception>,
    /// Colliders whose layers or mask have changed.
    pub filed: Vec<(Key, Filing)>,
    /// An area that misses something, because no layer was left to lend it.
    pub short_of_layers: Option<Key>,
}

struct Contact {
    collider: Collider,
    /// Its reach with some room round it, so that its neighbours seldom have to be looked up.
    roomy_reach: Bounds,
    near: BTreeSet<Key>,
    /// Sorted.
    exceptions: Vec<Exception>,
    /// A mover that has come near a room watches the absent layer from then on.
    watches_absent: bool,
    filing: Filing,
    /// The filing that the engine was last given.
    given: Option<Filing>,
    /// For each part, the lent layers of the areas that must not sense it.
    barred: [u32; 3],
    /// The layers that it was lent as an area, which it keeps if it can.
    borrowed: u32,
}

/// All the colliders in and round one axis's turn space.
#[derive(Default)]
pub struct Contacts {
    contacts: SecondaryMap<Key, Contact>,
    neighbours: Neighbours<Key>,
    /// All but the fixed ones, which cost nothing while nothing happens to them.
    active: Vec<Key>,
    presence: PresenceIndex,
    /// The fixed colliders whose filing may have changed.
    to_file: Vec<Key>,
    /// The fixed colliders that have lent or barred layers.
    marked: Vec<Key>,
    /// Every layer that a user's collider has been on.
    layers_in_use: u32,
    /// What the last changes were worked out for.
    resolved: Option<(View, Reserved)>,
    is_stale: bool,
    was_short_of_layers: bool,
    changes: Changes,
}

impl Collider {
    /// The sectors that it needs a body for: the whole, and both halves if it is halved.
    pub fn parts(&self) -> &'static [Sector] {
        if self.is_halved {
            &[Sector::Whole, Sector::First, Sector::Second]
        } else {
            &[Sector::Only]
        }
    }

    /// Whether one of its parts is there for something at `other`.
    pub fn is_there(&self, part: Sector, other: Turns, period: i64) -> bool {
        self.turns.is_none_or(|turns| part.meets(turns, other, period))
    }
}

/// Whether two colliders can have anything to do with each other.
fn can_meet(one: Role, other: Role) -> bool {
    match (one, other) {
        (Role::Area, _) | (_, Role::Area) => true,
        (Role::Listener, _) | (_, Role::Listener) | (Role::Fixed, Role::Fixed) => false,
        _ => true,
    }
}

impl Contacts {
    /// A collider, as it was last set.
    pub fn get(&self, key: Key) -> Option<&Collider> {
        self.contacts.get(key).map(|contact| &contact.collider)
    }

    /// The box round the fixed bodies of the rooms.
    pub fn footprint(&self) -> Option<Bounds> {
        let colliders = self.contacts.values().map(|contact| &contact.collider);
        let in_rooms = colliders.filter(|it| it.role == Role::Fixed && it.turns.is_some());
        Bounds::union(in_rooms.filter(|it| !it.follows_viewer).map(|collider| collider.reach))
    }

    /// Adds a collider, or updates it. One whose role or parts change has to be removed first.
    pub fn set(&mut self, key: Key, collider: Collider) {
        let old = self.contacts.get(key).map(|contact| contact.collider);
        if old == Some(collider) {
            return;
        }
        self.is_stale = true;
        self.layers_in_use |= collider.layer;
        if collider.role == Role::Fixed {
            if let Some(old) = old {
                self.presence.remove(key, &old);
            }
            self.presence.insert(key, &collider);
            self.to_file.push(key);
        } else if old.is_none() {
            self.active.push(key);
        }
        match self.contacts.get_mut(key) {
            Some(contact) => {
                contact.collider = collider;
                if contact.roomy_reach.contains(collider.reach) {
                    return;
                }
            }
            None => drop(self.contacts.insert(key, Contact::new(collider))),
        }
        self.find_neighbours(key);
    }

    /// Forgets a collider.
    pub fn remove(&mut self, key: Key) {
        let Some(contact) = self.contacts.remove(key) else { return };
        self.is_stale = true;
        self.neighbours.remove(key);
        self.changes.removed.extend(contact.exceptions);
        if contact.collider.role == Role::Fixed {
            self.presence.remove(key, &contact.collider);
        } else {
            self.active.retain(|&other| other != key);
        }
        for other in contact.near {
            self.part_from(other, key);
        }
    }

    fn find_neighbours(&mut self, key: Key) {
        let contact = &mut self.contacts[key];
        let Collider { role, reach, .. } = contact.collider;
        contact.roomy_reach = reach.grown(SLACK);
        let old = std::mem::take(&mut contact.near);
        self.neighbours.remove(key);
        self.neighbours.place(key, reach);
        let is_of_note = |&other: &Key| can_meet(role, self.contacts[other].collider.role);
        let near: BTreeSet<Key> = self.neighbours.near(key).filter(is_of_note).collect();
        for &other in old.difference(&near) {
            self.part_from(other, key);
        }
        for &other in near.difference(&old) {
            self.contacts[other].near.insert(key);
        }
        self.contacts[key].near = near;
    }

    /// Has `key` forget a neighbour.
    fn part_from(&mut self, key: Key, gone: Key) {
        let contact = &mut self.contacts[key];
        contact.near.remove(&gone);
        let ended = contact.exceptions.extract_if(.., |exception| exception.other == gone);
        self.changes.removed.extend(ended);
    }

    /// Works out what has to change in the engine, for the colliders as they are now.
    pub fn resolve(&mut self, view: View, reserved: Reserved) -> Changes {
        let last = self.resolved.replace((view, reserved));
        match last {
            Some((last_view, last_reserved)) if last_reserved == reserved => {
                self.to_file.extend(self.presence.swept(&last_view, &view));
            }
            _ => self.to_file.extend(self.contacts.keys()),
        }
        let is_same_world =
            last.is_some_and(|last| (last.0.period, last.1) == (view.period, reserved));
        let has_changed = std::mem::take(&mut self.is_stale) || !is_same_world;
        if !has_changed && last == self.resolved {
            return std::mem::take(&mut self.changes);
        }

        let mut to_file = std::mem::take(&mut self.to_file);
        to_file.extend(&self.active);
        let mut has_flipped = false;
        for &key in &to_file {
            if let Some(contact) = self.contacts.get_mut(key) {
                has_flipped |= contact.file_by_presence(&view, reserved.absent);
            }
        }
        if has_changed {
            self.find_exceptions(view.period);
        }
        if has_changed || has_flipped {
            to_file.extend(&self.marked);
            self.lend_layers(&view, reserved);
            to_file.extend(&self.marked);
            for &key in &to_file {
                if let Some(contact) = self.contacts.get_mut(key)
                    && contact.given.replace(contact.filing) != Some(contact.filing)
                {
                    self.changes.filed.push((key, contact.filing));
                }
            }
        }
        to_file.clear();
        self.to_file = to_file;
        std::mem::take(&mut self.changes)
    }
}

impl Contact {
    fn new(collider: Collider) -> Self {
        Self {
            collider,
            roomy_reach: collider.reach,
            near: BTreeSet::new(),
            exceptions: Vec::new(),
            watches_absent: false,
            filing: Filing::default(),
            given: None,
            barred: [0; 3],
            borrowed: 0,
        }
    }

    /// Moves the parts that the viewer cannot meet to the layer `absent`, out of the way of the
    /// player's rays and hands. Returns whether that is a change.
    fn file_by_presence(&mut self, view: &View, absent: u32) -> bool {
        let (collider, old) = (&self.collider, self.filing.layers);
        for (layer, &part) in self.filing.layers.iter_mut().zip(collider.parts()) {
            let is_present = collider.is_there(part, view.viewer, view.period);
            *layer = if is_present || collider.layer == 0 { collider.layer } else { absent };
        }
        if collider.role == Role::Fixed {
            self.filing.mask = collider.mask;
        }
        self.filing.layers != old
    }
}
