use godot::prelude::*;

use super::is_marker;
use crate::support::properties::accessors;

/// Stands for a tree that is kept elsewhere in the scene.
///
/// The generator builds that tree, where it is, as if it were here. Below a MoriJoint, the tree grows
/// on from that joint, so a crown and a trunk become one mesh without sharing a hierarchy.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriTreeAnchor {
    /// A MoriJoint or a MoriCrown, or any node with those below it.
    #[export]
    #[var(get = get_tree_node, set = set_tree_node)]
    tree: Option<Gd<Node3D>>,
    base: Base<Node3D>,
}

accessors! {
    MoriTreeAnchor,
    set {
        set_tree_node(tree: Option<Gd<Node3D>>) => changed;
    }
    get {
        get_tree_node(tree: Node3D);
    }
}

is_marker!(MoriTreeAnchor, may_be_anchored: true);

/// Whether an anchor in the marker's scene stands for it, or for a node above it.
pub fn is_anchored(marker: &Gd<Node3D>) -> bool {
    let Some(scene) = marker.get_owner() else { return false };
    let anchors = scene.find_children_ex("*").type_("MoriTreeAnchor").done();
    let mut trees = anchors
        .iter_shared()
        .filter_map(|anchor| anchor.cast::<MoriTreeAnchor>().bind().get_tree_node());
    trees.any(|tree| tree == *marker || tree.is_ancestor_of(marker))
}
