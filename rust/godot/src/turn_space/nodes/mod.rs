//! The classes that users add to their scenes.

pub mod axis;
pub mod collider;
pub mod cull_material;
pub mod group;
pub mod tracker;

use axis::AngleAxis;
use godot::prelude::*;
use group::AngleGroup;
use shikake_core::turn_space::Turns;
use tracker::AngleTracker;

use super::survey::marks;
use crate::support::scene;

const NO_AXIS: &str =
    "No axis was found. Put this node below an AngleAxis, or have exactly one in the scene";
const NO_TRACKER: &str =
    "No tracker was found. Add an AngleTracker beside this node, or set tracker";

/// The nearest axis above the node, or else the only one in its world.
pub fn axis_of(node: &Node) -> Option<Gd<AngleAxis>> {
    marks::axis_of(node).map(Gd::cast)
}

/// Takes the viewer to a room, or to something in one, unless that is present already.
pub fn reveal(node: &Gd<Node>) -> Option<()> {
    let own = node.clone().try_cast::<AngleGroup>().ok();
    let group = own.clone().or_else(|| scene::ancestor_of_type(node))?;
    let space = AngleAxis::space(&axis_of(&group)?);
    let placed = own.is_none().then(|| space.turns_of(node)).flatten();
    let turns = placed.unwrap_or(Turns::middle(group.bind().turn()));
    if !space.view().is_present(turns) {
        space.set_viewer_turns(Some(turns));
    }
    Some(())
}

fn sibling_tracker(node: &Node) -> Option<Gd<AngleTracker>> {
    node.get_parent()?.get_children().iter_shared().find_map(|sibling| sibling.try_cast().ok())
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
