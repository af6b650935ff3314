//! The nodes of one class that are in the tree. A scene-tree group would do, but copying it and casting
//! its members is too slow for every frame.

use std::cell::RefCell;
use std::collections::BTreeMap;

use godot::prelude::*;

/// To be kept in a `thread_local!`.
pub struct Roster<T: GodotClass>(RefCell<BTreeMap<InstanceId, Gd<T>>>);

impl<T: Inherits<Node3D>> Roster<T> {
    pub const fn new() -> Self {
        Self(RefCell::new(BTreeMap::new()))
    }

    /// For a node to call as it enters the tree, and as it leaves.
    pub fn set_member(&self, node: Gd<T>, is_member: bool) {
        let (mut members, id) = (self.0.borrow_mut(), node.instance_id_unchecked());
        if is_member {
            members.insert(id, node)
        } else {
            members.remove(&id)
        };
    }

    pub fn all(&self) -> Vec<Gd<T>> {
        self.0.borrow().values().cloned().collect()
    }

    /// Those that `is_wanted` picks, and that share `node`'s world.
    pub fn in_world_of(&self, node: &Node3D, is_wanted: impl Fn(&Node3D) -> bool) -> Vec<Gd<T>> {
        let (members, world) = (self.0.borrow(), std::cell::LazyCell::new(|| node.get_world_3d()));
        let is_found = |member: &&Gd<T>| {
            let member: &Node3D = member.upcast_ref();
            is_wanted(member) && member.get_world_3d() == *world
        };
        members.values().filter(is_found).cloned().collect()
    }
}
