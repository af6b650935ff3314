//! Turns what happens in the scene tree into events for the core's `World`.

pub mod classes;
mod directory;
mod holders;
mod inbox;
pub mod marks;
mod probe;
mod rig;
mod trackers;
mod walk;

use std::cell::RefCell;
use std::rc::Rc;

use classes::Physical;
pub use directory::Directory;
use godot::prelude::*;
use holders::PickableWatch;
pub use inbox::Inbox;
use marks::{Mark, RoomMark};
use probe::Probe;
use rig::Rig;
use rustc_hash::{FxHashMap, FxHashSet};
use shikake_core::turn_space::Bounds;
use shikake_core::turn_space::world::{Event, Holder, Key, Kind, Phase, Settings, World};
use slotmap::SecondaryMap;
use trackers::Trackers;
use walk::{Scope, Walk};

use super::measure;
use crate::support::{holding, scene};

/// A change in which nodes have items, for those that look after the nodes.
#[derive(Clone)]
pub enum Change {
    Entered { key: Key, node: Gd<Node>, kind: Kind, physical: Option<Physical> },
    Left(Key),
}

/// What one look at the tree has found.
#[derive(Default)]
pub struct Report {
    pub events: Vec<Event>,
    pub changes: Vec<Change>,
    /// The nodes that were looked at and are of use to others, such as lamps, wherever they are.
    pub noticed: Vec<Gd<Node>>,
}

/// What the survey keeps about an item.
struct Found {
    /// `None` for a node outside turn space.
    scope_below: Option<Scope>,
    /// Whether its bounds hold its descendants too.
    is_assembly: bool,
    probe: Option<Probe>,
    _pickable: Option<PickableWatch>,
}

#[derive(Default)]
pub struct Survey {
    inbox: Inbox,
    /// Shared, so that it can be read while the survey is running someone's script.
    directory: Rc<RefCell<Directory>>,
    found: SecondaryMap<Key, Found>,
    rooms: FxHashMap<InstanceId, RoomMark>,
    trackers: Trackers,
    rig: Option<Rig>,
    holders: FxHashMap<Key, Holder>,
    holding_changes: u64,
    /// Static bodies and areas outside turn space matter only once there is an area inside it.
    has_areas: bool,
    /// The nodes that are out of the tree. They keep their items until the next tick or frame,
    /// since they may only be on their way to another parent.
    exited: FxHashSet<InstanceId>,
    unprobed: Vec<Key>,
}

impl Survey {
    pub fn new(inbox: Inbox, directory: Rc<RefCell<Directory>>) -> Self {
        Self { inbox, directory, ..Self::default() }
    }

    /// The rooms of this axis, by their groups.
    pub fn rooms(&self) -> &FxHashMap<InstanceId, RoomMark> {
        &self.rooms
    }

    pub fn automatic_period(&self) -> i64 {
        Settings::automatic_period(self.rooms.values().map(|room| room.turn))
    }

    /// The node whose laps count, as of the last look.
    pub fn viewer(&self) -> Option<Gd<Node3D>> {
        scene::in_tree(self.rig?.viewer)
    }

    pub fn trackers_of(&self, target: InstanceId) -> &[InstanceId] {
        self.trackers.ids_of(target)
    }

    /// Looks at all that has changed. `source` is the viewer that was chosen, or else the camera.
    pub fn look(
        &mut self,
        phase: Phase,
        axis: &Gd<Node3D>,
        source: Option<(Gd<Node3D>, bool)>,
        world: &RefCell<World>,
    ) -> Report {
        let mut notices = self.inbox.take();
        let mut report = Report::default();
        self.exited.retain(|id| !notices.entered.contains(id));
        for &id in &notices.exited {
            let key = self.directory.borrow().key_of(id);
            if let Some(key) = key {
                self.directory.borrow_mut().suspend(key);
                self.exited.insert(id);
            }
        }
        let has_tree_changed = !notices.changed.is_empty() || !notices.exited.is_empty();
        self.find_rig(source, has_tree_changed, &mut notices.changed);

        if !notices.changed.is_empty() {
            let roots = self.update_trackers(&notices.changed, axis, &world.borrow());
            let (entered, report) = (&notices.entered, &mut report);
            Walk { survey: self, axis, world, entered, report, seen: FxHashSet::default() }
                .run(roots);
            self.rooms.retain(|&id, _| matches!(marks::of(id), Some(Mark::Room(_))));
        }
        if phase != Phase::Query {
            for id in std::mem::take(&mut self.exited) {
                self.forget(id, &mut report);
                if marks::is_adopted(id) {
                    marks::publish(id, None);
                }
            }
        }
        if has_tree_changed || self.holding_changes != holding::changes() {
            self.find_holders(&mut report.events);
        }
        for &id in notices.changed.iter().chain(&notices.requests) {
            report.events.extend(self.grant_request(id));
        }
        report.events.append(&mut notices.events);
        report
    }

    /// The events that were sent while there is no tree to look at.
    pub fn take_events(&self) -> Report {
        Report { events: self.inbox.take_events(), ..Report::default() }
    }

    fn find_rig(
        &mut self,
        source: Option<(Gd<Node3D>, bool)>,
        has_tree_changed: bool,
        changed: &mut Vec<InstanceId>,
    ) {
        let id = source.as_ref().map(|(source, _)| source.instance_id());
        if self.rig.map(|rig| rig.source) == id && !has_tree_changed {
            return;
        }
        let rig = source.map(|(source, was_chosen)| Rig::find(&source, was_chosen));
        let roots = [std::mem::replace(&mut self.rig, rig), rig].map(|rig| rig.map(|it| it.root));
        if roots[0] != roots[1] && !scene::is_editor() {
            changed.extend(roots.into_iter().flatten());
        }
    }

    /// Returns the nodes that have changed, with the targets of those that are trackers.
    fn update_trackers(
        &mut self,
        changed: &[InstanceId],
        axis: &Gd<Node3D>,
        world: &World,
    ) -> Vec<InstanceId> {
        let directory = self.directory.borrow();
        let turns_of = |target| world.turns(directory.key_of(target)?);
        let mut roots = changed.to_vec();
        for &id in changed {
            roots.extend(self.trackers.update(id, axis.instance_id(), turns_of).iter().flatten());
        }
        roots
    }

    fn grant_request(&self, tracker: InstanceId) -> Option<Event> {
        let key = self.directory.borrow().key_of(self.trackers.target_of(tracker)?)?;
        Some(Event::SetTurns(key, self.trackers.take_request(tracker)?))
    }

    /// Drops the node's item, if it has one.
    fn forget(&mut self, id: InstanceId, report: &mut Report) {
        let key = self.directory.borrow_mut().remove(id);
        if let Some(key) = key {
            self.found.remove(key);
            self.holders.remove(&key);
            report.events.push(Event::Leave(key));
            report.changes.push(Change::Left(key));
        }
    }

    /// Gives the newcomers their probes. That adds children, which Godot allows only at some times.
    pub fn plant_probes(&mut self) {
        for key in std::mem::take(&mut self.unprobed) {
            let node = self.directory.borrow().node(key);
            if let (Some(mut node), Some(found)) = (node, self.found.get_mut(key)) {
                found.probe.get_or_insert_with(|| Probe::new(&mut node, &self.inbox, key));
            }
        }
    }

    pub fn watch_sleepers(&mut self, sleepers: &[Key]) {
        for &key in sleepers {
            if let Some(probe) = self.found.get_mut(key).and_then(|found| found.probe.as_mut()) {
                probe.arm();
            }
        }
    }

    /// Whether an item's bounds hold its descendants too.
    pub fn is_assembly(&self, key: Key) -> bool {
        self.found.get(key).is_some_and(|found| found.is_assembly)
    }

    /// An item's bounds as they are now, and how many nodes were measured for them.
    pub fn measure(&self, key: Key, node: &Gd<Node>) -> (Bounds, usize) {
        if self.is_assembly(key) {
            measure::with_descendants(node)
        } else {
            (measure::own(node), 1)
        }
    }
}
