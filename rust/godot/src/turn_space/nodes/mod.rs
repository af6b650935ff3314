//! The classes that users add to their scenes.

pub mod axis;
pub mod collider;
mod cull_material;
pub mod group;
pub mod tracker;

use axis::AngleAxis;
use godot::prelude::*;
use group::AngleGroup;
use shikake_core::turn_space::Turns;
use tracker::AngleTracker;

use crate::support::scene;

const NO_AXIS: &str =
    "No axis was found. Put this node below an AngleAxis, or have exactly one in the scene";
const NO_TRACKER: &str =
    "No tracker was found. Add an AngleTracker beside this node, or set tracker";

/// The nearest axis above the node, or else the only one in its world.
pub fn axis_of(node: &Node) -> Option<Gd<AngleAxis>> {
    scene::ancestor_of_type(node).or_else(|| {
        let mut axes = scene::in_same_world(node, axis::GROUP);
        axes.pop().filter(|_| axes.is_empty())
    })
}

/// Takes the viewer to a room, or to something in one, unless that is present already.
pub fn reveal(node: &Gd<Node>) -> Option<()> {
    let own = node.clone().try_cast::<AngleGroup>().ok();
    let group = own.clone().or_else(|| scene::ancestor_of_type(node))?;
    let mut axis = axis_of(&group)?;
    let placed = own.is_none().then(|| axis.bind().turns_of(node)).flatten();
    let turns = placed.unwrap_or(Turns::middle(group.bind().turn()));
    if !axis.bind().view().is_present(turns) {
        axis.set("viewer_turns", &turns.net().to_variant());
    }
    Some(())
}

fn sibling_tracker(node: &Node) -> Option<Gd<AngleTracker>> {
    node.get_parent()?.get_children().iter_shared().find_map(|sibling| sibling.try_cast().ok())
}

/// Every axis in the tree that `from` is in.
fn all_axes(from: &Node) -> Vec<Gd<AngleAxis>> {
    let members = from.is_inside_tree().then(|| from.get_tree().get_nodes_in_group(axis::GROUP));
    members.unwrap_or_default().iter_shared().filter_map(|axis| axis.try_cast().ok()).collect()
}

/// Has every axis look again at the node `changed`.
fn tell_axes(from: &Node, changed: InstanceId) {
    all_axes(from).iter().for_each(|axis| axis.bind().note_change(changed, false));
}

/// Says once, in a running game, what a configuration warning says in the editor.
fn complain_of(node: &Gd<Node>, problem: Option<&str>) {
    if let Some(problem) = problem.filter(|_| !scene::is_editor()) {
        scene::warn(node, problem);
    }
}

fn as_warnings(problem: Option<&str>) -> PackedStringArray {
    problem.map(|problem| GString::from(&format!("{problem}."))).into_iter().collect()
}
