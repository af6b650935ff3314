//! Gives each item the state that the viewer's angle calls for.

use std::collections::VecDeque;

use godot::prelude::*;
use rustc_hash::FxHashSet;
use shikake_core::turn_space::{Extent, View, Visibility};

use super::Space;
use super::item::{Lead, Role};
use crate::turn_space::drawing;

/// Items near the seam whose materials are checked each frame.
const CUT_CHECKS: usize = 8;
/// Items that are measured again each frame, at most.
const FULL_CHECKS: f32 = 2.0;
/// No item is measured again more often than once in this many frames.
const SHORTEST_ROUND: f32 = 15.0;
const FRAMES_PER_TIDYING: u32 = 600;

/// Godot gives no notice of a new mesh, material, shape or layer. So a few items are checked each
/// frame, in turn, which costs the same however many there are.
#[derive(Default)]
pub struct Rounds {
    all: VecDeque<InstanceId>,
    listed: FxHashSet<InstanceId>,
    cut: Vec<InstanceId>,
    credit: f32,
    frame: u32,
    /// Where the viewer was when the lamps' shadows were last drawn.
    shadowed: Option<View>,
}

impl Rounds {
    pub fn join(&mut self, id: InstanceId) {
        if self.listed.insert(id) {
            self.all.push_back(id);
        }
    }
}

impl Space {
    /// The view for eyes and ears, which `show_all` changes.
    fn drawn_view(&self) -> View {
        View { period: if self.settings.shows_all { 1 } else { self.period() }, ..self.view() }
    }

    pub(super) fn touch(&mut self, id: InstanceId) {
        if self
            .items
            .get_mut(&id)
            .is_some_and(|item| !std::mem::replace(&mut item.is_touched, true))
        {
            self.touched.push(id);
        }
    }

    pub(super) fn show_touched(&mut self) {
        let view = self.view();
        let mut due: Vec<InstanceId> = self.watched.iter().copied().collect();
        if let Some(shown) = self.shown.replace(view) {
            due.extend(self.seam.swept(&shown, &view));
        }
        due.into_iter().for_each(|id| self.touch(id));
        let mut touched = std::mem::take(&mut self.touched);
        touched.drain(..).for_each(|id| self.show(id, false));
        self.touched = touched;
    }

    /// `insists` writes again what the user's own settings may have overwritten unseen.
    fn show(&mut self, id: InstanceId, insists: bool) {
        let (view, drawn) = (self.view(), self.drawn_view());
        let Some(item) = self.items.get_mut(&id) else { return };
        item.is_touched = false;
        if !item.is_in_tree() {
            return self.release(id);
        }
        let (visibility, is_seen) = (item.span.visibility(&drawn), drawn.is_present(item.turns));
        let strength = || {
            drawn.fade(item.turns, self.settings.fade.into(), item.extent == Extent::Surrounding)
        };
        let anchor = item.extent.shared_anchor(item.center(), view.period);
        match &mut item.role {
            Role::None => {}
            Role::Geometry(geometry) => geometry.show(visibility, anchor, is_seen, &mut self.twins),
            Role::Grid(grid) => grid.show(anchor, &mut self.twins),
            Role::Light(dimmer) => dimmer.fade(strength(), insists),
            Role::Sound(sound) => sound.fade(strength(), self.viewer_position),
            Role::Area(sensor) => {
                sensor.set_present(view.is_present(item.turns), self.settings.absent_layer)
            }
            Role::Occluder(veil) => veil.set_hidden(visibility != Visibility::Whole),
            Role::Whole(veil) => veil.set_hidden(!is_seen),
        }
        if let Some(body) = item.has_body.then(|| self.bodies.get_mut(id)).flatten() {
            body.file_layers(&view, self.settings.absent_layer);
        }

        item.visibility = item.span.visibility(&view);
        let is_near_seam = item.lead != Lead::Nothing && item.visibility == Visibility::Cut;
        let memberships = [
            is_near_seam && matches!(item.role, Role::Geometry(_)),
            is_near_seam && item.needs_watching(),
        ];
        let before = std::mem::replace(&mut item.memberships, memberships);
        for ((set, is_member), was_member) in
            [&mut self.cut, &mut self.watched].into_iter().zip(memberships).zip(before)
        {
            if is_member && !was_member {
                set.insert(id);
            } else if was_member && !is_member {
                set.remove(&id);
            }
        }

        let now = (item.turns.whole, view.is_present(item.turns));
        if let Some(last) =
            item.announced.replace(now).filter(|&last| item.is_tracked && last != now)
        {
            for tracker in self.members.trackers_of(id) {
                let signals = [
                    ("turn_changed", last.0 != now.0, now.0.to_variant()),
                    ("presence_changed", last.1 != now.1, now.1.to_variant()),
                ];
                for (signal, _, value) in
                    signals.into_iter().filter(|(_, has_changed, _)| *has_changed)
                {
                    let mut tracker = tracker.clone();
                    self.errands.push_back(Box::new(move || {
                        if tracker.is_instance_valid() {
                            tracker.emit_signal(signal, &[value]);
                        }
                    }));
                }
            }
        }
    }

    pub(super) fn make_rounds(&mut self) {
        self.rounds.frame = self.rounds.frame.wrapping_add(1);
        if self.rounds.frame.is_multiple_of(FRAMES_PER_TIDYING) {
            self.twins.tidy();
            self.lamps.retain(|_, lamp| lamp.is_instance_valid());
        }
        if self.rounds.cut.is_empty() {
            self.rounds.cut.extend(&self.cut);
        }
        for id in self.rounds.cut.split_off(self.rounds.cut.len().saturating_sub(CUT_CHECKS)) {
            if let Some(item) = self.items.get_mut(&id).filter(|item| item.is_in_tree())
                && let Role::Geometry(geometry) = &mut item.role
            {
                geometry.recheck(&mut self.twins, false);
                self.touch(id);
            }
        }

        self.rounds.credit = self.rounds.credit.min(1.0)
            + (self.rounds.all.len() as f32 / SHORTEST_ROUND).min(FULL_CHECKS);
        while self.rounds.credit >= 1.0
            && let Some(id) = self.rounds.all.pop_front()
        {
            if self.items.contains_key(&id) {
                self.rounds.all.push_back(id);
                self.rounds.credit -= 1.0 + self.recheck(id) as f32 / 8.0;
                // In the editor, any call to the renderer has the view drawn again.
                if !self.settings.is_editor {
                    self.show(id, true);
                }
            } else {
                self.rounds.listed.remove(&id);
            }
        }
    }

    /// Measures an item again, and returns how many nodes and shapes that took.
    pub(super) fn recheck(&mut self, id: InstanceId) -> usize {
        let Some(item) = self.items.get_mut(&id).filter(|item| item.is_in_tree()) else { return 0 };
        let (bounds, mut work) = (item.bounds, 0);
        match self.bodies.get_mut(id) {
            // Measuring a large mesh of shapes is slow, and the body knows if they have changed.
            Some(body) if !item.is_assembly && matches!(item.role, Role::None) => {
                work += body.recheck();
                item.bounds = body.bounds();
            }
            body => work += item.measure() + body.map_or(0, |body| body.recheck()),
        }
        let is_resized = item.bounds != bounds;
        match &mut item.role {
            Role::Geometry(geometry) => {
                geometry.recheck(&mut self.twins, is_resized || !self.settings.is_editor)
            }
            Role::Grid(grid) => grid.recheck(&mut self.twins),
            _ => {}
        }
        if is_resized || item.has_body {
            self.place(id);
        }
        work
    }

    pub(super) fn update_materials(&mut self) {
        let view = self.drawn_view();
        self.twins.update(self.settings.world_to_axis, &view, self.settings.single_turn.is_none());
        if self.rounds.shadowed.replace(view) != Some(view) {
            for (id, lamp) in self.lamps.iter_mut().filter(|(_, lamp)| lamp.is_instance_valid()) {
                drawing::redraw_shadow(lamp);
                if let Some(Role::Light(dimmer)) = self.items.get(id).map(|item| &item.role) {
                    dimmer.redraw_shadow();
                }
            }
        }
    }
}
