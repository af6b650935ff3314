//! Which nodes the AngleTrackers of one axis track.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use shikake_core::turn_space::Turns;

use super::marks::{self, Mark, TrackerMark};
use crate::support::scene;

#[derive(Default)]
pub struct Trackers {
    marks: FxHashMap<InstanceId, TrackerMark>,
    by_target: FxHashMap<InstanceId, Vec<InstanceId>>,
}

impl Trackers {
    pub fn ids_of(&self, target: InstanceId) -> &[InstanceId] {
        self.by_target.get(&target).map_or(&[], Vec::as_slice)
    }

    /// The target's trackers. The first decides its anchor and its initial turn.
    pub fn marks_of(&self, target: InstanceId) -> Vec<TrackerMark> {
        self.ids_of(target).iter().map(|id| self.marks[id].clone()).collect()
    }

    /// Files the node if it is or was a tracker of this axis, and returns the targets concerned.
    pub fn update(
        &mut self,
        id: InstanceId,
        axis: InstanceId,
        turns_of: impl Fn(InstanceId) -> Option<Turns>,
    ) -> [Option<InstanceId>; 2] {
        let (old, mark) = (self.marks.remove(&id), marks::of(id));
        let old_target = old.as_ref().and_then(|old| old.target);
        if let (Some(old), Some(target)) = (old, old_target) {
            self.by_target.entry(target).or_default().retain(|&other| other != id);
            if self.ids_of(target).is_empty() {
                self.by_target.remove(&target);
            }
            // A tracker keeps its count while it is out of the tree.
            if mark.is_none() && !scene::is_editor() {
                old.request.set(old.request.get().or(turns_of(target)));
            }
        }

        let Some(Mark::Tracker(mark)) = mark else { return [old_target, None] };
        let found = || Some(marks::axis_of(&*scene::in_tree::<Node>(id)?)?.instance_id());
        let is_ours = mark.axis.filter(|it| it.lookup_validity()).or_else(found) == Some(axis);
        let target = mark.target.filter(|_| is_ours);
        if let Some(target) = target {
            self.by_target.entry(target).or_default().push(id);
            self.marks.insert(id, mark);
        }
        [old_target, target]
    }

    pub fn target_of(&self, id: InstanceId) -> Option<InstanceId> {
        self.marks.get(&id)?.target
    }

    /// The `net_turns` that was set on a tracker of this axis since it was last asked.
    pub fn take_request(&self, id: InstanceId) -> Option<Turns> {
        self.marks.get(&id)?.request.take()
    }
}
