//! Items come and go, and each starts on its room's turn.

use super::item::{Home, Item, Lead, Piece};
use super::{Entry, Key, Kind, Poses, World};
use crate::turn_space::{Extent, Turns};

impl World {
    /// Whether a node keeps its place in turn space though it is in no room any more. It does if
    /// it was moved out of one, as into a hand, and does not if its room was taken from the axis.
    pub fn is_carried_out(&self, key: Key, was_reparented: bool) -> bool {
        let is_kept = |item: &Item| {
            item.entry.is_carried || (was_reparented && item.ties.home.room.is_some())
        };
        !self.settings.is_editing && self.member(key).is_some_and(is_kept)
    }

    /// Whether a node that is added below this item later on starts as part of its piece. A bare
    /// node on the axis only holds things together, so there a newcomer is a piece of its own.
    pub fn takes_newcomers(&self, key: Key) -> bool {
        let is_folder = |item: &Item| {
            item.entry.kind == Kind::Unseen
                && item.lead == Lead::Itself
                && !item.leads()
                && self.settings.angle_of(item.transform.translation.into()).is_none()
        };
        self.member(key).is_some_and(|item| self.settings.is_editing || !is_folder(item))
    }

    /// The items that a saved game has to name, with their angles: those that travel, and any
    /// other that has left the turn on which it would start. Parents come before their children.
    pub fn travellers(&self) -> Vec<(Key, Turns)> {
        let has_travelled = |item: &Item| {
            let home = item.ties.home.room.map(|room| room.turn);
            let is_own = item.lead == Lead::Itself || item.ties.holder.is_some();
            item.entry.is_carried || (is_own && (item.leads() || home != Some(item.turns.whole)))
        };
        let found = self.items.iter().filter(|(_, item)| item.lead != Lead::Nothing);
        let mut found: Vec<_> = found
            .filter(|(_, item)| has_travelled(item))
            .map(|(key, item)| (key, item.turns))
            .collect();
        found.sort_by_cached_key(|&(key, _)| self.ancestors(key).count());
        found
    }

    pub(super) fn ancestors(&self, key: Key) -> impl Iterator<Item = Key> {
        let parent = |key: &Key| self.items.get(*key)?.entry.parent;
        std::iter::successors(parent(&key), parent)
    }

    pub(super) fn enter(&mut self, key: Key, mut entry: Entry, poses: &impl Poses) {
        entry.parent = entry.parent.filter(|&parent| self.member(parent).is_some());
        let known = self.member(key).filter(|_| !self.settings.is_editing);
        let old_home = known.map(|item| item.ties.home);
        let was_carried = known.is_some_and(|item| item.entry.is_carried);
        let home = old_home.filter(|_| entry.is_carried).unwrap_or(self.home_of(&entry));
        // What is carried back into a room keeps its laps. What goes straight from one room into
        // another starts afresh.
        let starts = old_home.is_none_or(|old| old != home && !was_carried);
        let inherited = self.piece_above(&entry);

        self.file(key, entry);
        self.read_pose(key, poses);
        let (viewer, world_to_axis) = (self.view().viewer, self.settings.world_to_axis);
        let item = &mut self.items[key];
        let mut piece = inherited.unwrap_or(Piece { root: key, anchor: item.turns });
        if starts {
            if inherited.is_none() {
                let of_piece = |bounds| Extent::of(bounds, &(world_to_axis * item.transform));
                let extent = entry.piece_bounds.map_or(item.extent, of_piece);
                piece.anchor = extent.start(home.room.map_or(0, |room| room.turn));
            }
            piece.anchor.whole += entry.tracker.unwrap_or(0);
            let is_adopted = entry.is_carried;
            item.turns = if is_adopted { item.follow(viewer) } else { item.start(piece.anchor) };
            item.ties.set_in = self.frames;
            // Until a node has started, its tracker has nothing to announce.
            item.ties.announced = item.ties.announced.filter(|_| old_home.is_some());
        }
        if item.leads() || entry.is_carried || !starts {
            piece.anchor = item.turns;
        }
        item.ties.home = home;
        item.ties.piece = Some(piece);
        item.ties.entered_in = self.steps;

        self.wake(key);
        self.find_lead(key);
        self.settle(key, true);
        self.show_afresh(key);
    }

    /// Makes or updates the item, and lists it with its parent.
    fn file(&mut self, key: Key, entry: Entry) {
        let old_parent = self.items.get(key).and_then(|item| item.entry.parent);
        if let Some(parent) = old_parent.and_then(|parent| self.items.get_mut(parent)) {
            parent.ties.children.remove(&key);
        }
        if let Some(parent) = entry.parent {
            self.items[parent].ties.children.insert(key);
        }
        match self.items.get_mut(key) {
            Some(item) => item.entry = entry,
            None => drop(self.items.insert(key, Item::new(entry))),
        }
        if entry.tracker.is_some() {
            self.tracked.insert(key);
        } else {
            self.tracked.remove(&key);
        }
    }

    fn home_of(&self, entry: &Entry) -> Home {
        let above = entry.parent.map(|parent| self.items[parent].ties.home).unwrap_or_default();
        Home {
            room: entry.room.or(above.room),
            initial_turn: entry.tracker.unwrap_or(above.initial_turn),
        }
    }

    /// The piece that a node starts as part of, unless it is the root of one.
    fn piece_above(&self, entry: &Entry) -> Option<Piece> {
        let parent_key = entry.parent?;
        let parent = &self.items[parent_key];
        // Outside rooms a tracker's initial turn counts from 0, whatever is above it.
        if entry.tracker.is_some() && self.home_of(entry).room.is_none() {
            return None;
        }
        if parent.ties.entered_in == self.steps {
            return parent.ties.piece;
        }
        let piece = parent.ties.piece.filter(|_| self.takes_newcomers(parent_key))?;
        Some(Piece { anchor: parent.turns, ..piece })
    }

    pub(super) fn leave(&mut self, key: Key) {
        if !self.items.contains_key(key) {
            return;
        }
        self.set_holder(key, None);
        self.set_lead(key, Lead::Nothing);
        let Some(item) = self.items.remove(key) else { return };
        if let Some(parent) = item.entry.parent.and_then(|parent| self.items.get_mut(parent)) {
            parent.ties.children.remove(&key);
        }
        self.seam.remove(key, item.span);
        self.watched.remove(&key);
        self.tracked.remove(&key);
        for &child in &item.ties.children {
            self.items[child].entry.parent = None;
        }
        for &held in &item.ties.held {
            self.items[held].ties.holder = None;
        }
        for &other in item.ties.children.iter().chain(&item.ties.held) {
            self.find_lead(other);
        }
    }

    /// After a change of period, takes whatever had gone more than once through the rooms back to
    /// its first time through. Otherwise its laps would now lead to another room.
    pub(super) fn keep_rooms(&mut self, old_period: i64, poses: &impl Poses) {
        let surplus = |turns: Turns| turns.whole - turns.whole.rem_euclid(old_period);
        // A count that has only just been set was meant for the new period.
        if let Some(viewer) = self.viewer.as_mut().filter(|_| self.viewer_set_in != self.frames) {
            viewer.whole -= surplus(*viewer);
        }
        for (key, _) in self.travellers() {
            let item = &self.items[key];
            let is_at_home = item.ties.home.room.is_some_and(|room| room.turn == item.turns.whole);
            let travels = item.leads() || item.entry.is_carried;
            if travels
                && item.lead == Lead::Itself
                && !is_at_home
                && item.ties.set_in != self.frames
            {
                self.shift(key, -surplus(item.turns), poses);
            }
        }
    }
}
