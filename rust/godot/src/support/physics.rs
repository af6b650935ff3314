//! Reading the results of physics queries.

use godot::classes::{Engine, PhysicsDirectSpaceState3D, ProjectSettings};
use godot::prelude::*;

/// If so, physics can be asked things only during a tick.
pub fn has_own_thread() -> bool {
    let setting = "physics/3d/run_on_separate_thread";
    ProjectSettings::singleton().get_setting_with_override(setting).booleanize()
}

pub fn can_be_asked() -> bool {
    !has_own_thread() || Engine::singleton().is_in_physics_frame()
}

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
