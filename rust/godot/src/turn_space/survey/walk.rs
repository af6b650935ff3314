//! One pass over the changed parts of the tree, which decides the nodes that get items.

use std::cell::RefCell;

use godot::classes::{Light3D, LightmapGi, VisualInstance3D, WorldEnvironment};
use godot::prelude::*;
use rustc_hash::FxHashSet;
use shikake_core::turn_space::world::{Entry, Event, Key, Kind, Room, World};

use super::classes::{self, Physical};
use super::holders::PickableWatch;
use super::marks::{self, Mark, RoomMark};
use super::probe::AngleProbe;
use super::{Change, Found, Report, Survey};
use crate::support::{holding, scene};
use crate::turn_space::measure;

/// What a node in turn space takes over from those above it.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    parent: Option<Key>,
    room: Option<Room>,
    /// It is in a room, or is part of something that was carried out of one.
    is_from_room: bool,
    /// Whether it is hidden and cut, or only tracked.
    is_drawn: bool,
    /// Something above it is the root of a piece, with which it starts.
    is_in_piece: bool,
}

/// Where a node is: in this axis's turn space, in none, or in another axis's.
#[derive(Clone, Copy)]
enum Place {
    Inside(Scope),
    Outside,
    /// In a room of another axis.
    Foreign,
}

pub struct Walk<'a> {
    pub survey: &'a mut Survey,
    pub axis: &'a Gd<Node3D>,
    pub world: &'a RefCell<World>,
    pub entered: &'a FxHashSet<InstanceId>,
    pub report: &'a mut Report,
    pub seen: FxHashSet<InstanceId>,
}

impl Walk<'_> {
    pub fn run(mut self, roots: Vec<InstanceId>) {
        let had_areas = self.survey.has_areas;
        // Outer nodes first, since the inner ones take over from them.
        let mut roots: Vec<Gd<Node>> = roots.into_iter().filter_map(scene::in_tree).collect();
        roots.retain(|root| !scene::is::<AngleProbe>(root));
        roots.sort_by_cached_key(|root| scene::ancestors(root).count());
        for root in roots {
            if !self.seen.contains(&root.instance_id()) {
                let place = self.place_above(&root);
                self.visit(&root, place);
            }
        }
        // A room's first area has come. From now on it matters what is outside the rooms too.
        if self.survey.has_areas
            && !had_areas
            && let Some(viewport) = self.axis.get_viewport()
        {
            self.visit(&viewport.upcast(), Place::Outside);
        }
    }

    fn key_of(&self, id: InstanceId) -> Option<Key> {
        self.survey.directory.borrow().key_of(id)
    }

    /// Works out from its ancestors what a walk from the top would have passed down to it.
    fn place_above(&mut self, node: &Gd<Node>) -> Place {
        for ancestor in scene::ancestors(node) {
            let id = ancestor.instance_id();
            if let Some(key) = self.key_of(id)
                && let Some(scope) = self.survey.found[key].scope_below
            {
                let is_in_piece = scope.is_in_piece && self.world.borrow().takes_newcomers(key);
                return Place::Inside(Scope { is_in_piece, ..scope });
            }
            match marks::of(id) {
                Some(Mark::Room(mark)) => return self.place_in_room(&ancestor, mark),
                Some(Mark::Adopted { .. }) => return Place::Foreign,
                _ => {}
            }
        }
        Place::Outside
    }

    fn place_in_room(&mut self, group: &Gd<Node>, mark: RoomMark) -> Place {
        let id = group.instance_id();
        if marks::axis_of(group).as_ref() != Some(self.axis) {
            self.survey.rooms.remove(&id);
            return Place::Foreign;
        }
        let room = Some(Room { id: id.to_i64() as u64, turn: mark.turn });
        self.survey.rooms.insert(id, mark);
        Place::Inside(Scope { room, is_from_room: true, is_drawn: true, ..Scope::default() })
    }

    fn visit(&mut self, node: &Gd<Node>, above: Place) {
        let id = node.instance_id();
        // A child that is yet to enter the tree gets a notice of its own.
        if scene::is::<AngleProbe>(node)
            || !node.is_inside_tree()
            || self.survey.exited.contains(&id)
        {
            return;
        }
        self.seen.insert(id);
        if is_of_use_to_others(node) {
            self.report.noticed.push(node.clone());
        }
        let below = match marks::of(id) {
            Some(Mark::Room(mark)) => self.place_in_room(node, mark),
            _ => self.register(node, above),
        };
        for child in scene::all_children(node) {
            self.visit(&child, below);
        }
    }

    /// Makes, keeps or drops the node's item, and returns the place of its children.
    fn register(&mut self, node: &Gd<Node>, mut above: Place) -> Place {
        let id = node.instance_id();
        let adopter = marks::adopter(node);
        let is_in_room = |place| matches!(place, Place::Inside(Scope { is_from_room: true, .. }));
        if adopter.is_some() && is_in_room(above) {
            above = Place::Foreign;
        }
        // Such a thing is still its first room's child in the tree, but goes by its own turn.
        let is_carried = match (adopter, self.key_of(id)) {
            (Some(adopter), _) => adopter == self.axis.instance_id(),
            (None, Some(key)) if !is_in_room(above) && !matches!(above, Place::Foreign) => {
                self.world.borrow().is_carried_out(key, self.entered.contains(&id))
            }
            (None, _) => false,
        };
        let trackers = self.survey.trackers.marks_of(id);
        let is_rig = self.survey.rig.is_some_and(|rig| rig.root == id) && !scene::is_editor();
        let mut scope = match above {
            Place::Inside(scope) => scope,
            _ if is_carried || is_rig || !trackers.is_empty() => Scope::default(),
            _ => {
                self.register_outsider(node, matches!(above, Place::Foreign));
                return above;
            }
        };
        scope.is_from_room |= is_carried;
        scope.is_drawn |= is_carried || trackers.iter().any(|tracker| tracker.is_culled);

        let kind = if scope.is_drawn { classes::kind_of(node) } else { Kind::Unseen };
        let physical = Physical::of(node, scope.is_drawn).filter(|_| !scene::is_editor());
        // An AngleCollider takes charge of its parent.
        let physical = physical.filter(|_| !has_angle_collider(node));
        let (is_tracked, is_mover) = (!trackers.is_empty(), classes::is_mover(node));
        let begins_piece = !scope.is_in_piece && scene::is::<Node3D>(node);
        let has_own_turn = is_mover || is_tracked || is_rig || is_carried || begins_piece;
        let is_held = holding::holder_of(id).is_some();
        // A mere holder of other nodes needs no item. Its children follow the nearest item above
        // it.
        if kind == Kind::Unseen && physical.is_none() && !has_own_turn && !is_held {
            self.survey.forget(id, self.report);
            return Place::Inside(scope);
        }

        self.survey.has_areas |= physical == Some(Physical::Area) && scope.is_from_room;
        // Its angle is that of all that is below it, since it has no shape of its own or is
        // tracked as a whole.
        let is_assembly = is_tracked || (kind == Kind::Unseen && physical.is_none());
        let with_descendants = || measure::with_descendants(node).0;
        let needs_piece_bounds = begins_piece && !is_assembly && node.get_child_count() > 0;
        let anchor = trackers.first().and_then(|tracker| tracker.anchor);
        let entry = Entry {
            parent: scope.parent,
            room: scope.room,
            kind,
            bounds: if is_assembly { with_descendants() } else { measure::own(node) },
            piece_bounds: needs_piece_bounds.then(with_descendants),
            tracker: trackers.first().map(|tracker| tracker.initial_turn),
            has_anchor: anchor.is_some(),
            is_rig,
            is_mover,
            collides: physical.is_some(),
            is_restless: anchor.is_some() || physical.is_some_and(|it| it != Physical::Fixed),
            is_carried,
            is_outside: false,
        };
        let key = self.enter(node, entry, physical, anchor);
        let below = Scope { parent: Some(key), is_in_piece: true, ..scope };
        let found = &mut self.survey.found[key];
        (found.scope_below, found.is_assembly) = (Some(below), is_assembly);
        Place::Inside(below)
    }

    /// A body outside turn space is on all turns, so it has to meet absent bodies and areas too.
    fn register_outsider(&mut self, node: &Gd<Node>, is_foreign: bool) {
        let is_wanted = |physical: &Physical| match physical {
            Physical::Mover => !has_angle_collider(node),
            Physical::Fixed | Physical::Area => self.survey.has_areas && !is_foreign,
            Physical::Query => false,
        };
        let is_in_world =
            |_: &Physical| node.clone().cast::<Node3D>().get_world_3d() == self.axis.get_world_3d();
        let physical = Physical::of(node, false).filter(|_| !scene::is_editor());
        let Some(physical) = physical.filter(is_wanted).filter(is_in_world) else {
            return self.survey.forget(node.instance_id(), self.report);
        };
        let is_restless = physical != Physical::Fixed;
        let entry = Entry { is_outside: true, collides: true, is_restless, ..Entry::default() };
        let key = self.enter(node, entry, Some(physical), None);
        self.survey.found[key].scope_below = None;
    }

    /// Tells the world and the appliers of an item that is new, or has been read again.
    fn enter(
        &mut self,
        node: &Gd<Node>,
        entry: Entry,
        physical: Option<Physical>,
        anchor: Option<InstanceId>,
    ) -> Key {
        let key = self.survey.directory.borrow_mut().insert(node, anchor);
        if !self.survey.found.contains_key(key) {
            let is_loose = physical == Some(Physical::Mover);
            let _pickable = is_loose.then(|| PickableWatch::new(node)).flatten();
            let found = Found { scope_below: None, is_assembly: false, probe: None, _pickable };
            self.survey.found.insert(key, found);
        }
        let may_sleep = !entry.is_restless && scene::is::<Node3D>(node);
        if may_sleep || scene::is::<VisualInstance3D>(node) {
            self.survey.unprobed.push(key);
        }
        self.report.events.push(Event::Enter(key, entry));
        let (node, kind) = (node.clone(), entry.kind);
        self.report.changes.push(Change::Entered { key, node, kind, physical });
        key
    }
}

fn has_angle_collider(node: &Gd<Node>) -> bool {
    scene::all_children(node).any(|it| matches!(marks::of(it.instance_id()), Some(Mark::Collider)))
}

/// Lights, lightmaps, environments and navigation are of concern even outside the rooms.
fn is_of_use_to_others(node: &Gd<Node>) -> bool {
    match_class! { node.clone(),
        _ @ Light3D => true,
        _ @ LightmapGi => true,
        _ @ WorldEnvironment => true,
        other => classes::is_navigation(&other),
    }
}
