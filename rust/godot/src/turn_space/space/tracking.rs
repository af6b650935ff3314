//! Follows the viewer and the items round the axis.

use glam::Affine3A;
use godot::prelude::*;
use shikake_core::turn_space::{Bounds, Extent, Span, Turns, Visibility};

use super::Space;
use super::item::Lead;
use super::probe::AngleProbe;
use crate::support::convert::ToCore;
use crate::support::scene;

/// An item that has stood still for this many frames is left to its probe.
const FRAMES_TO_SLEEP: u8 = 10;

impl Space {
    pub(super) fn follow_viewer(&mut self) {
        let Some(viewer) = &self.settings.viewer else { return };
        let transform = viewer.get_global_transform();
        let extent =
            Extent::of(Bounds::default(), &(self.settings.world_to_axis * transform.core()));
        self.viewer_position = transform.origin;
        self.viewer =
            Some(self.viewer.map_or(extent.start(self.settings.viewer_initial_turn), |last| {
                extent.follow(last)
            }));
    }

    /// Files a new or changed item under its lead.
    pub(super) fn settle(&mut self, id: InstanceId, lead: Lead) {
        let Some(item) = self.items.get_mut(&id) else { return };
        let old = std::mem::replace(&mut item.lead, lead);
        if old != lead {
            self.unfollow(id, old);
            if let Some(followers) = self.followers_of(lead) {
                followers.push(id);
            }
        }
        self.rounds.join(id);
        self.wake(id);
        self.place(id);
    }

    fn unfollow(&mut self, id: InstanceId, lead: Lead) {
        if let Some(followers) = self.followers_of(lead) {
            followers.retain(|&other| other != id);
        }
    }

    fn followers_of(&mut self, lead: Lead) -> Option<&mut Vec<InstanceId>> {
        match lead {
            Lead::Item(leader) => self.items.get_mut(&leader).map(|leader| &mut leader.followers),
            Lead::Viewer => Some(&mut self.viewer_followers),
            Lead::Itself | Lead::Nothing => None,
        }
    }

    /// Lets go of a node, and undoes all that was done to it.
    pub(super) fn release(&mut self, id: InstanceId) {
        let Some(item) = self.items.remove(&id) else { return };

        self.unfollow(id, item.lead);
        self.seam.remove(id, item.span);
        self.cut.remove(&id);
        self.watched.remove(&id);
        self.bodies.release(id);
        if item.still_for.is_some() {
            self.may_list_twice = true;
        }
    }

    pub(super) fn wake(&mut self, id: InstanceId) {
        if let Some(item) = self.items.get_mut(&id)
            && item.still_for.replace(0).is_none()
        {
            self.seam.remove(id, item.span);
            self.awake.push(id);
        }
    }

    /// Looks at every item that is awake. `ends_frame` lets those that stand still fall asleep.
    pub(super) fn poll(&mut self, ends_frame: bool) {
        for id in self.stirred.take() {
            self.items.entry(id).and_modify(|item| item.is_guarded = false);
            self.wake(id);
        }
        self.viewer_followers.clone().into_iter().for_each(|id| self.place(id));
        let mut awake = std::mem::take(&mut self.awake);
        if std::mem::take(&mut self.may_list_twice) {
            // A node that was released and enrolled again is listed twice.
            awake.sort_unstable();
            awake.dedup();
        }
        awake.retain(|&id| self.poll_item(id, ends_frame));
        self.awake.append(&mut awake);
    }

    /// Returns whether it is still awake.
    fn poll_item(&mut self, id: InstanceId, ends_frame: bool) -> bool {
        let view = self.view();
        let Some(item) = self.items.get_mut(&id) else { return false };
        let (Some(still_for), is_guarded) = (item.still_for, item.is_guarded) else { return false };
        if !is_guarded && !item.is_in_tree() {
            self.release(id);
            return false;
        }
        if item.lead == Lead::Nothing {
            // It is on all turns, so all that matters is whom it may meet in this tick.
            if let Some(body) = self.bodies.get_mut(id).filter(|_| !ends_frame) {
                body.follow(item.current_transform());
            }
            return true;
        }
        let transform = item.current_transform();
        let has_moved = transform != item.transform;
        let still_for = if has_moved || item.is_restless {
            0
        } else {
            (still_for + u8::from(ends_frame)).min(FRAMES_TO_SLEEP)
        };
        item.still_for = Some(still_for);
        let (is_restless, has_anchor, root) =
            (item.is_restless, item.anchor.is_some(), item.context.piece_root());

        // Only sleepers are in the seam's index.
        let is_overtaken = !has_moved && item.span.visibility(&view) != item.visibility;
        if has_moved && self.settings.is_editor {
            // What is saved is where things stand, not how they got there.
            self.note_change(root.unwrap_or(id), false);
        }
        if has_moved || has_anchor {
            self.place_at(id, transform);
        } else if ends_frame && still_for == 2 {
            // A label, for one, has its bounds only after its first frame.
            self.recheck(id);
        }
        if !is_guarded || is_restless || is_overtaken {
            self.touch(id);
        }
        let is_sleepy = still_for == FRAMES_TO_SLEEP;
        let is_armed = ends_frame && (is_sleepy || !is_guarded) && self.guard(id, is_sleepy);
        !(is_armed && is_sleepy)
    }

    /// Leaves it to the item's probe to tell of changes. Returns false while that is on its way.
    fn guard(&mut self, id: InstanceId, sleeps: bool) -> bool {
        let Some(item) = self.items.get_mut(&id).filter(|item| item.spatial.is_some()) else {
            return false;
        };
        match item.probe.as_mut().filter(|probe| probe.is_instance_valid()) {
            Some(probe) if probe.is_inside_tree() => {
                probe.bind_mut().arm(&self.stirred, id, sleeps);
                (item.is_guarded, item.still_for) = (true, item.still_for.filter(|_| !sleeps));
                if sleeps {
                    self.seam.insert(id, item.span);
                }
                return true;
            }
            Some(_) => {}
            None => {
                let probe = item.probe.insert(AngleProbe::new_alloc()).clone();
                self.errands.push_back(Box::new(move || {
                    if let Some(mut node) = Gd::<Node>::try_from_instance_id(id)
                        .ok()
                        .filter(|_| probe.is_instance_valid())
                    {
                        scene::add_internal(&mut node, &probe);
                    }
                }));
            }
        }
        false
    }

    /// Works out an item's angle from where it is now, and its followers' from that.
    pub(super) fn place(&mut self, id: InstanceId) {
        if let Some(item) = self.items.get(&id).filter(|item| item.is_in_tree()) {
            self.place_at(id, item.current_transform());
            self.touch(id);
        }
    }

    fn place_at(&mut self, id: InstanceId, transform: Affine3A) {
        let from = match self.items.get(&id).map(|item| item.lead) {
            Some(Lead::Item(leader)) => self.items.get(&leader).map(|leader| leader.turns),
            Some(Lead::Viewer) => Some(self.view().viewer),
            _ => None,
        };
        let view = self.view();
        let Some(item) = self.items.get_mut(&id) else { return };
        let world_to_axis = &self.settings.world_to_axis;
        let (was, was_aside) = (item.turns, item.extent != Extent::Surrounding);
        item.locate(transform, world_to_axis);
        item.turns = item.follow(from.unwrap_or(was), world_to_axis);
        // Scenery that comes to surround the axis fills its turn. What passes over it keeps its angle.
        let is_scenery = item.lead == Lead::Itself && !item.is_tracked && !item.is_restless;
        if was_aside && item.extent == Extent::Surrounding && is_scenery {
            item.turns = Turns::middle(was.whole);
        }

        let old = item.span;
        item.span = Span::new(item.center(), item.reach(self.settings.fade));
        if item.still_for.is_none() && item.span != old {
            self.seam.remove(id, old);
            self.seam.insert(id, item.span);
        }
        if let Some(body) = item.has_body.then(|| self.bodies.get_mut(id)).flatten() {
            let anchor = (item.lead != Lead::Nothing).then_some(item.turns);
            body.place(item.transform, *world_to_axis * item.transform, anchor);
            self.bodies.refile(id, self.settings.physics_step);
        }
        let followers = if item.turns == was { Vec::new() } else { item.followers.clone() };
        // What is hidden or whole, and stays so, is as it should be. So is geometry that stays
        // cut, until it has gone so far that it needs another twin.
        let has_gone_far = item.visibility == Visibility::Cut && item.span != old;
        if item.is_tracked
            || item.has_body
            || has_gone_far
            || item.span.visibility(&view) != item.visibility
        {
            self.touch(id);
        }
        followers.into_iter().for_each(|follower| self.place(follower));
    }

    /// The item whose laps this one's come from.
    pub(super) fn root_of(&self, mut id: InstanceId) -> InstanceId {
        while let Some(Lead::Item(leader)) = self.items.get(&id).map(|item| item.lead) {
            id = leader;
        }
        id
    }

    /// Moves an item by whole turns to the angle nearest to `turns`, with all that goes with it.
    pub(super) fn shift(&mut self, id: InstanceId, turns: Turns) {
        let root = self.root_of(id);
        self.place(root);
        self.place(id);
        let (Some(item), Some(root)) = (self.items.get(&id), self.items.get(&root)) else { return };
        let laps = turns.towards(item.turns.fraction).whole - item.turns.whole;
        if laps == 0 {
            return;
        }
        if root.lead == Lead::Viewer {
            self.viewer.iter_mut().for_each(|viewer| viewer.whole += laps);
        }
        let mut waiting = vec![root.node.clone()];
        while let Some(node) = waiting.pop() {
            self.items.entry(node.instance_id()).and_modify(|item| item.turns.whole += laps);
            self.place(node.instance_id());
            waiting.extend(scene::all_children(&node));
        }
    }
}
