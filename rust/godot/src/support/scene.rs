//! Finding things in the scene tree, adding to it, and reporting on it.

use std::fmt::Display;

use godot::classes::node::InternalMode;
use godot::classes::{Camera3D, EditorInterface, Engine};
use godot::prelude::*;

pub fn is_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

/// Whether a node that is entering the tree has just been made in the scene dock. One that is loaded
/// has an owner by now.
pub fn is_being_added(node: &Node) -> bool {
    let is_an_edit = || {
        let history = EditorInterface::singleton().get_editor_undo_redo();
        history.is_some_and(|history| history.is_committing_action())
    };
    is_editor() && node.get_owner().is_none() && node.is_part_of_edited_scene() && is_an_edit()
}

/// Has a node processed after others, or before them. In the editor that would be saved with the scene.
pub fn set_priority(node: &mut Node, priority: i32) {
    if !is_editor() {
        node.set_process_priority(priority);
        node.set_physics_process_priority(priority);
    }
}

/// How a message names a node: its class, and its path as the user sees it.
pub fn describe(node: &Gd<Node>) -> String {
    let path = match node.get_owner() {
        Some(owner) if node.is_inside_tree() && is_editor() => owner.get_path_to(node).to_string(),
        _ if node.is_inside_tree() && !is_editor() => node.get_path().to_string(),
        _ => node.get_name().to_string(),
    };
    if path.is_empty() {
        node.get_class().to_string()
    } else {
        format!("{} \"{path}\"", node.get_class())
    }
}

pub fn error(node: &Gd<Node>, cause: impl Display) {
    godot_error!("{}: {cause}.", describe(node));
}

pub fn warn(node: &Gd<Node>, cause: impl Display) {
    godot_warn!("{}: {cause}.", describe(node));
}

/// The configuration warnings whose conditions hold.
pub fn warnings<const N: usize>(checks: [(bool, &str); N]) -> PackedStringArray {
    checks
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, text)| GString::from(text))
        .collect()
}

pub fn is_scaled(node: &Node3D) -> bool {
    let is_unit = |axis: &Vector3| (axis.length() - 1.0).abs() < 1e-3;
    node.is_inside_tree() && !node.get_global_basis().to_cols().iter().all(is_unit)
}

/// The node's parent, its parent's parent, and so on.
pub fn ancestors(node: &Node) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(node.get_parent(), |node| node.get_parent())
}

pub fn ancestor_of_type<T: Inherits<Node>>(node: &Node) -> Option<Gd<T>> {
    ancestors(node).find_map(|ancestor| ancestor.try_cast().ok())
}

/// Adds a child that is not saved, duplicated, or listed among the user's own.
pub fn add_internal<T: Inherits<Node>>(parent: &mut Node, child: &Gd<T>) {
    parent.add_child_ex(child).internal(InternalMode::BACK).done();
}

/// Takes a node out of the tree at once, and frees it soon, unless it has been freed already.
pub fn discard(mut node: Gd<Node3D>) {
    if node.is_instance_valid() {
        if let Some(mut parent) = node.get_parent() {
            parent.remove_child(&node);
        }
        node.queue_free();
    }
}

/// The members of a scene-tree group that share `node`'s world.
pub fn in_same_world<T: Inherits<Node> + Inherits<Node3D>>(node: &Node, group: &str) -> Vec<Gd<T>> {
    let world = |node: &Node| node.get_viewport().and_then(|viewport| viewport.find_world_3d());
    let Some(own) = world(node) else { return Vec::new() };
    let members = node.get_tree().get_nodes_in_group(group);
    let nearby = members.iter_shared().filter(|member| world(member).as_ref() == Some(&own));
    nearby.filter_map(|member| member.try_cast().ok()).collect()
}

/// The camera through which `node` is seen: in the editor, that of the first 3D view.
pub fn camera_of(node: &Node) -> Option<Gd<Camera3D>> {
    if node.is_part_of_edited_scene() {
        return EditorInterface::singleton().get_editor_viewport_3d()?.get_camera_3d();
    }
    node.get_viewport()?.get_camera_3d()
}

/// The node's children, internal ones included.
pub fn all_children(node: &Node) -> impl Iterator<Item = Gd<Node>> {
    let count = node.get_child_count_ex().include_internal(true).done();
    (0..count).filter_map(|index| node.get_child_ex(index).include_internal(true).done())
}

pub fn is<T: Inherits<Node>>(node: &Gd<Node>) -> bool {
    node.clone().try_cast::<T>().is_ok()
}

/// The node with this id, unless it has been freed or is out of the tree.
pub fn in_tree<T: Inherits<Node>>(id: InstanceId) -> Option<Gd<T>> {
    Gd::<T>::try_from_instance_id(id).ok().filter(|node| node.upcast_ref::<Node>().is_inside_tree())
}
