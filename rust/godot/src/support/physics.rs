//! Reading the results of physics queries.

use godot::classes::PhysicsDirectSpaceState3D;
use godot::prelude::*;

pub fn space_of(node: &Node3D) -> Option<Gd<PhysicsDirectSpaceState3D>> {
    node.get_world_3d()?.get_direct_space_state()
}

/// One entry of a hit, such as its "position".
pub fn field<T: FromGodot>(hit: &VarDictionary, name: &str) -> Option<T> {
    hit.get(name)?.try_to().ok()
}

/// The nodes of one class that were hit.
pub fn colliders<T: Inherits<Node>>(hits: &Array<VarDictionary>) -> impl Iterator<Item = Gd<T>> {
    hits.iter_shared().filter_map(|hit| field(&hit, "collider"))
}
