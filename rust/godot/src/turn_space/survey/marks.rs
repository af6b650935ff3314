//! The settings of turn space's own nodes, which they publish here while they are in the tree.
//! The survey reads these, and so never calls into a node that may be in the middle of a call.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::Environment;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use shikake_core::turn_space::Turns;

use super::Inbox;
use crate::support::globals;
use crate::support::scene;

/// The scene-tree groups of all axes and of all trackers.
pub const AXES: &str = "_shikake_angle_axes";
pub const TRACKERS: &str = "_shikake_angle_trackers";

/// An AngleGroup's settings.
#[derive(Clone)]
pub struct RoomMark {
    pub turn: i64,
    pub environment: Option<Gd<Environment>>,
}

/// An AngleTracker's settings.
#[derive(Clone)]
pub struct TrackerMark {
    /// The axis that was chosen by hand.
    pub axis: Option<InstanceId>,
    pub target: Option<InstanceId>,
    pub anchor: Option<InstanceId>,
    pub initial_turn: i64,
    pub is_culled: bool,
    /// A `net_turns` that the axis has yet to apply.
    pub request: Rc<Cell<Option<Turns>>>,
}

#[derive(Clone)]
pub enum Mark {
    Room(RoomMark),
    Tracker(TrackerMark),
    /// An AngleCollider, which takes charge of its parent.
    Collider,
    /// A thing that belongs to this axis, whatever room it is below in the tree.
    Adopted {
        axis: InstanceId,
        below_room: Option<InstanceId>,
    },
}

#[derive(Default)]
struct Marks(FxHashMap<InstanceId, Mark>);

/// Sets or withdraws a node's mark, and has every axis look at the node again.
pub fn publish(node: InstanceId, mark: Option<Mark>) {
    // Dropping the old mark may free a resource and run its script, so that comes afterwards.
    let _old = globals::with(|Marks(marks)| match mark {
        Some(mark) => marks.insert(node, mark),
        None => marks.remove(&node),
    });
    Inbox::tell_all(node);
}

pub fn of(node: InstanceId) -> Option<Mark> {
    globals::read(|Marks(marks)| marks.get(&node).cloned())
}

/// The nearest axis above the node, or else the only one in its world.
pub fn axis_of(node: &Node) -> Option<Gd<Node3D>> {
    let above = scene::ancestors(node).find(|ancestor| ancestor.is_class("AngleAxis"));
    above.map(Gd::cast).or_else(|| {
        let mut axes = scene::in_same_world(node, AXES);
        axes.pop().filter(|_| axes.is_empty())
    })
}

/// The nearest group above the node.
pub fn room_above(node: &Node) -> Option<InstanceId> {
    let mut ancestors = scene::ancestors(node).map(|ancestor| ancestor.instance_id());
    ancestors.find(|&id| matches!(of(id), Some(Mark::Room(_))))
}

/// Has a thing belong to an axis from now on, until it is put into another room.
pub fn adopt(node: &Gd<Node>, axis: InstanceId) {
    let id = node.instance_id();
    if matches!(of(id), None | Some(Mark::Adopted { .. })) {
        publish(id, Some(Mark::Adopted { axis, below_room: room_above(node) }));
    }
}

pub fn is_adopted(node: InstanceId) -> bool {
    matches!(of(node), Some(Mark::Adopted { .. }))
}

/// The axis that has adopted a node, if that still holds.
pub(super) fn adopter(node: &Gd<Node>) -> Option<InstanceId> {
    let Some(Mark::Adopted { axis, below_room }) = of(node.instance_id()) else { return None };
    let room = room_above(node);
    if scene::in_tree::<Node>(axis).is_none() || (room.is_some() && room != below_room) {
        publish(node.instance_id(), None);
        return None;
    }
    Some(axis)
}
