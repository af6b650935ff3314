//! Reading bodies' shapes, and the results of physics queries.

use glam::{Affine3A, Vec3A};
use godot::classes::{
    BoxShape3D, CapsuleShape3D, CollisionObject3D, Engine, PhysicsDirectSpaceState3D,
    PhysicsServer3D, ProjectSettings, Shape3D,
};
use godot::prelude::*;

use super::convert::{ToCore, wide};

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

/// With that of any areas that it is in. It is for a tick.
pub fn gravity_on(body: &CollisionObject3D) -> Vector3 {
    let state = PhysicsServer3D::singleton().body_get_direct_state(body.get_rid());
    state.map_or(Vector3::ZERO, |state| state.get_total_gravity())
}

/// One entry of a hit, such as its "position".
pub fn field<T: FromGodot>(hit: &VarDictionary, name: &str) -> Option<T> {
    hit.get(name)?.try_to().ok()
}

/// The nodes of one class that were hit.
pub fn colliders<T: Inherits<Node>>(hits: &Array<VarDictionary>) -> impl Iterator<Item = Gd<T>> {
    hits.iter_shared().filter_map(|hit| field(&hit, "collider"))
}

/// The shapes that are not disabled, each with its place in the body.
pub fn shapes_of(body: &CollisionObject3D) -> Vec<(Affine3A, Gd<Shape3D>)> {
    let mut shapes = Vec::new();
    for owner in body.get_shape_owners().as_slice().iter().map(|&owner| owner as u32) {
        let count = body.shape_owner_get_shape_count(owner);
        let indices = (0..count).filter(|_| !body.is_shape_owner_disabled(owner));
        let own = indices.filter_map(|index| body.shape_owner_get_shape(owner, index));
        shapes.extend(own.map(|shape| (body.shape_owner_get_transform(owner).core(), shape)));
    }
    shapes
}

/// A shape's middle, and half of its size.
pub fn bounds(shape: Gd<Shape3D>) -> (Vec3A, Vec3A) {
    match_class! { shape,
        block @ BoxShape3D => (Vec3A::ZERO, wide(block.get_size()) / 2.0),
        pill @ CapsuleShape3D => (Vec3A::ZERO, Vec3A::splat(pill.get_radius()).with_y(pill.get_height() / 2.0)),
        other => {
            let bounds = other.get_debug_mesh().map(|mesh| mesh.get_aabb()).unwrap_or_default();
            (wide(bounds.center()), wide(bounds.size) / 2.0)
        }
    }
}
