//! The state of one axis's turn space: which turn everything is on, and what follows from that.
//!
//! A [`World`] knows nothing of scene trees. Its owner says what has happened with [`Event`]s,
//! answers for where things are with [`Poses`], and carries out the [`Effects`] that come back.
//!
//! ```
//! use shikake_core::glam::{Affine3A, Vec3};
//! use shikake_core::turn_space::world::*;
//!
//! // One thing, a quarter of the way round the room on turn 1.
//! let mut poses = slotmap::SlotMap::<Key, Affine3A>::with_key();
//! let thing = poses.insert(Affine3A::from_translation(Vec3::NEG_Z));
//! let entry = Entry { room: Some(Room { id: 7, turn: 1 }), ..Entry::default() };
//!
//! let settings = Settings { period: 3, viewer: Some(Vec3::NEG_X), ..Settings::default() };
//! let mut world = World::default();
//! world.step(Phase::Frame, settings, vec![Event::Enter(thing, entry)], &poses);
//!
//! let turns = world.turns(thing).unwrap();
//! assert_eq!(turns.net(), 1.25);
//! assert!(!world.view().is_present(turns));
//! ```

pub mod contacts;
mod handover;
mod item;
mod leads;
mod membership;
mod messages;
mod settings;
mod showing;
mod tracking;

pub use handover::{Roamer, Territory};
use item::{Item, Lead};
pub use messages::{
    Announcement, Effects, Entry, Event, Holder, Key, Kind, Look, Phase, Placement, Poses, Room,
};
use rustc_hash::FxHashSet;
pub use settings::{Settings, ranges};
use slotmap::SecondaryMap;

use super::{SeamIndex, Turns, View};

/// Everything that is known of one axis's turn space.
#[derive(Default)]
pub struct World {
    settings: Settings,
    /// `None` until there has been a viewer.
    viewer: Option<Turns>,
    /// The frame in which the viewer's count was last started or set.
    viewer_set_in: u64,
    items: SecondaryMap<Key, Item>,
    viewer_followers: FxHashSet<Key>,
    tracked: FxHashSet<Key>,

    /// The items whose poses are read in every frame. The rest sleep until an event wakes them.
    awake: Vec<Key>,
    /// The sleepers, by where the seam starts and stops crossing them.
    seam: SeamIndex<Key>,
    /// The items near the seam that change with every move of the eye, as a fading light does.
    watched: FxHashSet<Key>,
    /// The items whose look has to be worked out again.
    touched: Vec<Key>,
    /// The view that the items were last shown for.
    shown: Option<View>,

    steps: u64,
    frames: u64,
    effects: Effects,
}

impl World {
    /// Takes in what has happened since the last step, and returns what has to be done about it.
    pub fn step(
        &mut self,
        phase: Phase,
        settings: Settings,
        events: Vec<Event>,
        poses: &impl Poses,
    ) -> Effects {
        self.steps += 1;
        let old = std::mem::replace(&mut self.settings, settings);
        // The viewer comes first, since what it holds is placed by it.
        for event in &events {
            if let Event::SetViewer(turns) = event {
                self.viewer = *turns;
                self.viewer_set_in = self.frames;
            }
        }
        self.follow_viewer();
        for event in events {
            self.handle(event, poses);
        }
        if old.period != settings.period && old.is_period_automatic && settings.is_period_automatic
        {
            self.keep_rooms(old.period, poses);
        }
        if settings.moves_everything(&old) {
            for key in self.items.keys().collect::<Vec<_>>() {
                self.place(key, poses);
                self.touch(key);
            }
        }

        if phase != Phase::Query {
            self.poll(phase, poses);
            self.announce();
        }
        if phase == Phase::Frame {
            self.show_touched();
            self.frames += 1;
        }
        std::mem::take(&mut self.effects)
    }

    fn handle(&mut self, event: Event, poses: &impl Poses) {
        match event {
            Event::Enter(key, entry) => self.enter(key, entry, poses),
            Event::Leave(key) => self.leave(key),
            Event::Resize(key, bounds) => self.resize(key, bounds, poses),
            Event::Move(key) => self.wake(key),
            Event::Reshow(key) => self.show_afresh(key),
            Event::Locate(key) => self.locate(key, poses),
            Event::Hold(key, holder) => self.hold(key, holder, poses),
            Event::SetTurns(key, turns) => self.set_turns(key, turns, poses),
            Event::SetViewer(_) => {}
        }
    }

    /// Those that are in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Turn space as the viewer has it. This decides what is present.
    pub fn view(&self) -> View {
        let viewer = self.settings.single_turn.map(Turns::middle).or(self.viewer);
        View {
            viewer: viewer.unwrap_or(Turns::middle(self.settings.viewer_initial_turn)),
            period: self.settings.period,
        }
    }

    /// Turn space as the camera has it, which stays within half a turn of the viewer.
    pub fn eye_view(&self) -> View {
        let view = self.view();
        match self.settings.eye_angle() {
            Some(angle) => View { viewer: item::nearest(view.viewer, angle), ..view },
            None => view,
        }
    }

    /// The view for eyes and ears, in which `shows_all` makes every turn the same.
    pub fn drawn_view(&self) -> View {
        let view = self.eye_view();
        View { period: if self.settings.shows_all { 1 } else { view.period }, ..view }
    }

    /// An item's net angle as it was last placed, or `None` if it is on all turns.
    pub fn turns(&self, key: Key) -> Option<Turns> {
        self.member(key).map(|item| item.turns)
    }

    /// Whether the item is part of the viewer's rig, or is held or carried by it.
    pub fn follows_viewer(&self, key: Key) -> bool {
        self.member(key).is_some_and(|item| item.lead == Lead::Viewer)
    }

    /// Whether the item is the root of the viewer's rig or a part of that, and not just held by it.
    pub fn is_rig(&self, key: Key) -> bool {
        self.member(key).is_some_and(|item| {
            item.lead == Lead::Viewer && item.ties.home.room.is_none() && !item.entry.is_carried
        })
    }

    /// Whether the item goes about by itself, as opposed to scenery and the parts of things.
    pub fn is_loose(&self, key: Key) -> bool {
        self.member(key).is_some_and(|item| item.lead == Lead::Itself && item.leads())
    }

    /// The item, unless it is unknown or on all turns.
    fn member(&self, key: Key) -> Option<&Item> {
        self.items.get(key).filter(|item| item.lead != Lead::Nothing)
    }
}

#[cfg(test)]
mod tests;
