//! Follows the viewer and the items round the axis. What stands still falls asleep, and costs nothing.

use glam::{Affine3A, Vec3, Vec3Swizzles};

use super::item::{Lead, nearest};
use super::{Key, Phase, Placement, Poses, World};
use crate::turn_space::{Bounds, Extent, Turns, View};

/// An item that has stood still for this many frames falls asleep.
const FRAMES_TO_SLEEP: u8 = 10;
/// One that has stood still for this many is measured again.
const FRAMES_TO_MEASURE: u8 = 2;
/// Two positions this near are the same, in metres.
const SAME_SPOT: f32 = 0.02;
/// How far something may have moved since a script read its position.
const STRIDE: f32 = 0.5;

impl World {
    pub(super) fn follow_viewer(&mut self) {
        let Some(position) = self.settings.viewer else { return };
        let (angle, first_turn) =
            (self.settings.angle_of(position), self.settings.viewer_initial_turn);
        if self.viewer.is_none() {
            self.viewer_set_in = self.frames;
        }
        // On the axis there is no angle, so the last one is kept.
        self.viewer = Some(match (self.viewer, angle) {
            (Some(last), Some(angle)) => nearest(last, angle),
            (Some(last), None) => last,
            (None, Some(angle)) => Turns::start(first_turn, angle),
            (None, None) => Turns::middle(first_turn),
        });
    }

    /// The net angle of whatever stands at a point in world space, for someone who is heading there
    /// and knows no more than that. Of several things in one spot, it is the nearest to `asker`.
    pub fn turns_at(&self, point: Vec3, asker: Key) -> Option<Turns> {
        let (own, view) = (self.turns(asker)?, self.view());
        let is_within = |position: Vec3, reach: f32| {
            (position - point).xz().length() <= reach && (position - point).y.abs() < 3.0
        };
        let nearest = |keys: &mut dyn Iterator<Item = Key>, reach: f32| {
            let others = keys.filter_map(|key| Some((key, self.member(key)?)));
            let there = others.filter(|(key, item)| {
                is_within(item.transform.translation.into(), reach)
                    && *key != asker
                    && self.ancestors(*key).all(|ancestor| ancestor != asker)
            });
            let turns = there.map(|(_, item)| item.turns);
            turns.min_by_key(|turns| turns.distance(own, view.period).to_bits())
        };
        let player = |reach: f32| {
            let is_viewer = self.settings.viewer.is_some_and(|viewer| is_within(viewer, reach));
            let of_rig = || nearest(&mut self.viewer_followers.iter().copied(), reach);
            is_viewer.then_some(view.viewer).or_else(of_rig)
        };
        let mut movers = self.awake.iter().copied().filter(|&key| self.is_loose(key));
        let found = player(SAME_SPOT)
            .or_else(|| nearest(&mut self.items.keys(), SAME_SPOT))
            .or_else(|| player(STRIDE))
            .or_else(|| nearest(&mut movers, STRIDE))?;
        Some(Extent::of_point(self.settings.world_to_axis.transform_point3(point)).follow(found))
    }

    pub(super) fn wake(&mut self, key: Key) {
        if let Some(item) = self.items.get_mut(key)
            && item.still_for.replace(0).is_none()
        {
            self.seam.remove(key, item.span);
            self.awake.push(key);
        }
    }

    pub(super) fn resize(&mut self, key: Key, bounds: Bounds, poses: &impl Poses) {
        if let Some(item) = self.items.get_mut(key).filter(|item| item.entry.bounds != bounds) {
            item.entry.bounds = bounds;
            self.place(key, poses);
        }
    }

    /// Looks at the items that are awake.
    pub(super) fn poll(&mut self, phase: Phase, poses: &impl Poses) {
        self.place_viewer_followers(poses);
        let view = self.drawn_view();
        let mut awake = std::mem::take(&mut self.awake);
        awake.retain(|&key| match phase {
            Phase::Frame => self.poll_for_frame(key, &view, poses),
            _ => self.poll_for_tick(key, poses),
        });
        self.awake = awake;
    }

    /// Returns whether it is still awake.
    fn poll_for_tick(&mut self, key: Key, poses: &impl Poses) -> bool {
        let Some(item) = self.items.get(key) else { return false };
        if item.entry.collides || item.entry.tracker.is_some() {
            self.place_if_moved(key, poses);
        }
        true
    }

    /// Returns whether it is still awake.
    fn poll_for_frame(&mut self, key: Key, view: &View, poses: &impl Poses) -> bool {
        let Some(item) = self.items.get(key) else { return false };
        // There is nothing of it to draw, and the ticks look after it.
        if item.lead == Lead::Nothing && item.entry.is_restless {
            return true;
        }
        self.place_if_moved(key, poses);
        self.touch_if_overtaken(key, view);

        let item = &mut self.items[key];
        let still_for = if item.entry.is_restless { 0 } else { item.still_for.unwrap_or(0) + 1 };
        item.still_for = Some(still_for).filter(|&frames| frames <= FRAMES_TO_SLEEP);
        if still_for == FRAMES_TO_MEASURE + 1 {
            self.effects.to_measure.push(key);
        }
        if item.still_for.is_none() {
            self.seam.insert(key, item.span);
            self.effects.asleep.push(key);
        }
        item.still_for.is_some()
    }

    fn place_if_moved(&mut self, key: Key, poses: &impl Poses) {
        let item = &mut self.items[key];
        let transform = poses.transform(key).unwrap_or(item.transform);
        let has_moved = transform != item.transform;
        if has_moved && self.settings.is_editing {
            self.effects.to_restart.push(item.ties.piece.map_or(key, |piece| piece.root));
        }
        // Under physics interpolation it is drawn in another place in each frame between two ticks.
        let is_interpolated = self.settings.drawn_world_to_axis.is_some();
        let creeps = has_moved
            && !is_interpolated
            && item.creeps_to(&transform, &self.settings.world_to_axis);
        if (has_moved && !creeps) || item.entry.has_anchor || is_interpolated {
            self.take_pose(key, transform, poses);
            self.settle(key, has_moved);
        }
        let item = &mut self.items[key];
        if has_moved || item.drawn_extent.is_some() {
            item.still_for = Some(0);
        }
    }

    pub(super) fn place_viewer_followers(&mut self, poses: &impl Poses) {
        for key in self.viewer_followers.iter().copied().collect::<Vec<_>>() {
            self.place(key, poses);
        }
    }

    /// Brings an item up to date, and those whose laps its own come from.
    pub(super) fn locate(&mut self, key: Key, poses: &impl Poses) {
        for key in self.leaders(key).collect::<Vec<_>>().into_iter().rev() {
            self.place(key, poses);
        }
    }

    /// Works out an item's angle from where it is now.
    pub(super) fn place(&mut self, key: Key, poses: &impl Poses) {
        let Some(item) = self.items.get_mut(key) else { return };
        let transform = poses.transform(key).unwrap_or(item.transform);
        if transform != item.transform && self.settings.is_editing {
            self.effects.to_restart.push(item.ties.piece.map_or(key, |piece| piece.root));
        }
        self.take_pose(key, transform, poses);
        self.settle(key, true);
    }

    pub(super) fn read_pose(&mut self, key: Key, poses: &impl Poses) {
        self.take_pose(key, poses.transform(key).unwrap_or(self.items[key].transform), poses);
    }

    fn take_pose(&mut self, key: Key, transform: Affine3A, poses: &impl Poses) {
        let (item, settings) = (&mut self.items[key], &self.settings);
        item.transform = transform;
        if item.entry.is_outside {
            return;
        }
        let (bounds, to_axis) = (item.entry.bounds, settings.world_to_axis * transform);
        let old = std::mem::replace(&mut item.extent, Extent::of(bounds, &to_axis));
        let anchor = item.entry.has_anchor.then(|| poses.anchor(key)).flatten();
        item.chosen_angle = anchor.and_then(|anchor| settings.angle_of(anchor));

        let drawn =
            settings.drawn_world_to_axis.and_then(|axis| Some(axis * poses.drawn_transform(key)?));
        let lagging = drawn.filter(|drawn| !drawn.abs_diff_eq(to_axis, 1e-4));
        item.drawn_extent = lagging.map(|drawn| Extent::of(bounds, &drawn));

        // Scenery that comes to surround the axis fills its turn. A body that passes over the
        // axis keeps its angle.
        if item.extent == Extent::Surrounding
            && old != Extent::Surrounding
            && item.lead == Lead::Itself
            && !item.leads()
        {
            item.turns = Turns::middle(item.turns.whole);
        }
    }

    /// Takes an item's angle from its pose and its lead, and passes a change on to its followers.
    /// With `reports`, physics is told even if the angle is the same.
    pub(super) fn settle(&mut self, key: Key, reports: bool) {
        let item = &self.items[key];
        let turns = match item.lead {
            Lead::Nothing => item.turns,
            Lead::Itself => item.follow(item.turns),
            Lead::Viewer => item.follow(self.view().viewer),
            Lead::Item(leader) => item.follow(self.items[leader].turns),
        };
        let item = &mut self.items[key];
        let has_turned = std::mem::replace(&mut item.turns, turns) != turns;
        if item.entry.collides && (reports || has_turned) {
            self.effects.placed.push(Placement {
                key,
                transform: item.transform,
                turns: (item.lead != Lead::Nothing).then_some(turns),
                follows_viewer: item.lead == Lead::Viewer,
            });
        }
        if item.lead == Lead::Nothing {
            return;
        }
        let followers = if item.has_followers { item.ties.followers.len() } else { 0 };
        self.update_span(key);
        // Their own poses are read when they move, so the ones that are known will do.
        for index in 0..followers {
            self.settle(self.items[key].ties.followers[index], false);
        }
    }
}
