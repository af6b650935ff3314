//! Gives each item the look that the eye's angle calls for.

use super::item::{Item, Lead};
use super::{Announcement, Key, Kind, Look, Settings, World};
use crate::turn_space::{Extent, View, Visibility};

impl World {
    /// How an item has to look and sound now, or `None` if it is on all turns.
    pub fn look(&self, key: Key) -> Option<Look> {
        self.member(key).map(|item| look_of(item, &self.drawn_view(), &self.settings))
    }

    /// Has its look worked out again at the end of this step.
    pub(super) fn touch(&mut self, key: Key) {
        if let Some(item) = self.items.get_mut(key)
            && item.entry.kind != Kind::Unseen
            && !std::mem::replace(&mut item.is_touched, true)
        {
            self.touched.push(key);
        }
    }

    /// Has the item's look given again, even if it is the same.
    pub(super) fn show_afresh(&mut self, key: Key) {
        if let Some(item) = self.items.get_mut(key) {
            item.look = None;
            self.touch(key);
        }
    }

    /// For an item that has moved. Its span is the range of angles that it covers.
    pub(super) fn update_span(&mut self, key: Key) {
        let item = &mut self.items[key];
        if item.entry.kind == Kind::Unseen {
            return;
        }
        let span = item.find_span(self.settings.fade);
        let old = std::mem::replace(&mut item.span, span);
        let is_asleep = item.still_for.is_none();
        if span != old && is_asleep {
            self.seam.remove(key, old);
            self.seam.insert(key, span);
        }
        // What is cut may have gone so far that it needs another anchor.
        let is_cut = item.look.is_some_and(|look| look.visibility == Visibility::Cut);
        if is_cut || (span != old && is_asleep) {
            self.touch(key);
        }
    }

    /// Only sleepers are in the seam's index, so those that are awake are checked one by one.
    pub(super) fn touch_if_overtaken(&mut self, key: Key, view: &View) {
        let item = &self.items[key];
        if let Some(look) = item.look
            && look.visibility != visibility_of(item, view, &self.settings)
        {
            self.touch(key);
        }
    }

    /// Of the sleepers, only those that the seam has swept over since the last time are looked at.
    pub(super) fn show_touched(&mut self) {
        let view = self.drawn_view();
        let mut due: Vec<Key> = self.watched.iter().copied().collect();
        match self.shown.replace(view) {
            // The viewer has changed rooms, and so any item may now be in another room's light.
            Some(shown)
                if self.settings.has_environments && shown.viewer.whole != view.viewer.whole =>
            {
                due.extend(self.items.keys());
            }
            Some(shown) => due.extend(self.seam.swept(&shown, &view)),
            None => {}
        }
        for key in due {
            self.touch(key);
        }
        let mut touched = std::mem::take(&mut self.touched);
        for key in touched.drain(..) {
            self.show(key, &view);
        }
        self.touched = touched;
    }

    fn show(&mut self, key: Key, view: &View) {
        let Some(item) = self.items.get_mut(key) else { return };
        item.is_touched = false;
        let look = look_of(item, view, &self.settings);
        // Geometry needs no watching: its shader follows the camera.
        let is_watched = look.visibility == Visibility::Cut
            && matches!(item.entry.kind, Kind::Fading | Kind::Whole);
        if std::mem::replace(&mut item.is_watched, is_watched) != is_watched {
            if is_watched {
                self.watched.insert(key);
            } else {
                self.watched.remove(&key);
            }
        }
        // What is fading has to follow its own colour and volume too.
        let is_fading = look.strength > 0.0 && look.strength < 1.0;
        if item.look.replace(look) != Some(look) || is_fading {
            self.effects.shown.push((key, look));
        }
    }

    /// Lists the changes for trackers' signals. A tracker's first state is no change.
    pub(super) fn announce(&mut self) {
        let view = self.view();
        for &key in &self.tracked {
            let item = &mut self.items[key];
            let (turn, is_present) = (item.turns.whole, view.is_present(item.turns));
            let Some((last_turn, was_present)) = item.ties.announced.replace((turn, is_present))
            else {
                continue;
            };
            if turn != last_turn {
                self.effects.announced.push((key, Announcement::Turn(turn)));
            }
            if is_present != was_present {
                self.effects.announced.push((key, Announcement::Presence(is_present)));
            }
        }
    }
}

fn visibility_of(item: &Item, view: &View, settings: &Settings) -> Visibility {
    if item.lead == Lead::Viewer {
        return Visibility::Whole;
    }
    // What is beyond the doorway needs its own room's fog and light. Only a twin can draw those,
    // so it counts as cut.
    let is_in_other_air = || {
        settings.has_environments
            && matches!(item.entry.kind, Kind::Geometry | Kind::Instances | Kind::Particles)
            && view.period > 1
            && !item.span.is_within(view.viewer.whole, view.period)
    };
    match item.span.visibility(view) {
        Visibility::Whole if is_in_other_air() => Visibility::Cut,
        visibility => visibility,
    }
}

fn look_of(item: &Item, view: &View, settings: &Settings) -> Look {
    let is_seen = item.lead == Lead::Viewer || view.is_present(item.turns);
    let strength = if item.entry.kind == Kind::Fading && item.lead != Lead::Viewer {
        view.fade(item.turns, settings.fade.into(), item.extent == Extent::Surrounding)
    } else {
        f32::from(is_seen)
    };
    Look {
        visibility: visibility_of(item, view, settings),
        anchor: item.extent.shared_anchor(item.center(), settings.period),
        is_seen,
        strength,
    }
}
