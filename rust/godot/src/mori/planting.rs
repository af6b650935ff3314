//! Adds marker nodes to a generator.

use glam::{Affine3A, Quat, Vec3};
use godot::prelude::*;
use shikake_core::mori::Joint;

use super::markers::MoriJoint;
use super::survey::place_in;
use crate::support::convert::ToEngine;

/// Has `node` and what is below it saved with `owner`'s scene, but for the insides of other scenes.
pub fn give_to(owner: &Gd<Node>, node: &Gd<Node>) {
    if node.get_owner().is_none() {
        node.clone().set_owner(owner);
    }
    for child in node.get_children().iter_shared() {
        give_to(owner, &child);
    }
}

/// Puts `node` below `parent`, at a place in the generator's space.
pub fn put<T: Inherits<Node3D> + Inherits<Node>>(
    generator: &Gd<Node>,
    parent: &Gd<Node>,
    node: &Gd<T>,
    place: Affine3A,
) {
    let mut node = node.clone().upcast::<Node3D>();
    if node.get_parent().is_some() {
        node.reparent_ex(parent).keep_global_transform(false).done();
    } else {
        parent.clone().add_child_ex(&node).force_readable_name(true).done();
    }
    node.set_transform((place_in(generator, parent).inverse() * place).engine());
    give_to(&generator.get_owner().unwrap_or_else(|| generator.clone()), &node.upcast());
}

pub fn named<T: Inherits<Node> + godot::obj::NewAlloc>(name: &str, otherwise: &str) -> Gd<T> {
    let mut node = T::new_alloc();
    node.upcast_mut::<Node>().set_name(if name.is_empty() { otherwise } else { name });
    node
}

pub fn place_of(joint: &Joint) -> Affine3A {
    let along = joint.handle.unwrap_or(Vec3::Y).normalize_or(Vec3::Y);
    let turn = Quat::from_rotation_arc(Vec3::Y, along);
    Affine3A::from_scale_rotation_translation(Vec3::splat(joint.radius), turn, joint.position)
}

pub fn add_joint(generator: &Gd<Node>, parent: &Gd<Node>, joint: &Joint) -> Gd<MoriJoint> {
    let mut node = named::<MoriJoint>(&joint.name, "Joint");
    node.bind_mut().adopt(joint);
    put(generator, parent, &node, place_of(joint));
    node
}

/// Joints without a parent go below `root`.
pub fn add_joints(generator: &Gd<Node>, root: &Gd<Node>, joints: &[Joint]) -> Vec<Gd<Node>> {
    let mut nodes: Vec<Gd<Node>> = Vec::new();
    for joint in joints {
        let mut node =
            add_joint(generator, joint.parent.map_or(root, |parent| &nodes[parent]), joint);
        // A tree has dozens of joints, which would bury the floors in the scene dock.
        node.set_display_folded(joint.parent.is_none());
        nodes.push(node.upcast());
    }
    nodes
}
