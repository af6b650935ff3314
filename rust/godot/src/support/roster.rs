//! The nodes of one class that are in the tree. A scene-tree group would do, but copying it and casting
//! its members is too slow for every frame.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use godot::prelude::*;

use super::globals;

/// There is one roster for each pair of types, such as `Roster::<CloudDent>`. `Purpose` tells apart
/// rosters of one of the engine's own classes.
pub struct Roster<T: GodotClass, Purpose = ()> {
    /// In the order of their ids, so that a run can be repeated.
    members: BTreeMap<InstanceId, Gd<T>>,
    purpose: PhantomData<Purpose>,
}

impl<T: GodotClass, Purpose> Default for Roster<T, Purpose> {
    fn default() -> Self {
        Self { members: BTreeMap::new(), purpose: PhantomData }
    }
}

impl<T: Inherits<Node3D>, Purpose: 'static> Roster<T, Purpose> {
    /// For a node to call as it enters the tree, and as it leaves.
    pub fn set_member(node: Gd<T>, is_member: bool) {
        let id = node.instance_id_unchecked();
        globals::with(|roster: &mut Self| {
            if is_member { roster.members.insert(id, node) } else { roster.members.remove(&id) }
        });
    }

    pub fn all() -> Vec<Gd<T>> {
        globals::read(|roster: &Self| roster.members.values().cloned().collect())
    }

    /// Those that `is_wanted` picks, and that share `node`'s world.
    pub fn in_world_of(node: &Node3D, is_wanted: impl Fn(&Node3D) -> bool) -> Vec<Gd<T>> {
        let world = std::cell::LazyCell::new(|| node.get_world_3d());
        let is_found = |member: &&Gd<T>| {
            let member: &Node3D = member.upcast_ref();
            is_wanted(member) && member.get_world_3d() == *world
        };
        globals::read(|roster: &Self| roster.members.values().filter(is_found).cloned().collect())
    }
}
