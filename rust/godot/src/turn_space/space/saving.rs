//! Saves and restores which turn everything is on, and lets a room go without its travellers.

use godot::classes::RemoteTransform3D;
use godot::prelude::*;
use shikake_core::turn_space::Turns;
use shikake_core::turn_space::world::{Event, Phase, ranges};

use super::Space;
use crate::support::{holding, scene};
use crate::turn_space::survey::marks;

const VIEWER: &str = "viewer";
const NODES: &str = "nodes";

impl Space {
    /// The nodes that may not be on the turn that they would start on, with their net angles.
    fn travellers(&self) -> Vec<(Gd<Node>, Turns)> {
        let list = || self.world.borrow().travellers();
        self.step(Phase::Query);
        for (key, _) in list() {
            self.inbox.send(Event::Locate(key));
        }
        self.step(Phase::Query);
        let directory = self.directory.borrow();
        list().into_iter().filter_map(|(key, turns)| Some((directory.node(key)?, turns))).collect()
    }

    /// Holds only strings and numbers, so that it survives JSON.
    pub fn save_turns(&self, axis: &Node) -> VarDictionary {
        let mut nodes = VarDictionary::new();
        for (node, turns) in self.travellers() {
            nodes.set(&GString::from(&axis.get_path_to(&node)), turns.net());
        }
        let mut saved = VarDictionary::new();
        saved.set(VIEWER, self.view().viewer.net());
        saved.set(NODES, &nodes);
        saved
    }

    /// Changes nothing unless all of `saved` is sound. Nodes that no longer exist are passed over.
    pub fn restore_turns(&self, axis: &Gd<Node>, saved: &VarDictionary) -> Result<(), String> {
        let viewer = turns_in(&saved.get(VIEWER).unwrap_or_default(), VIEWER)?;
        let nodes = saved.get(NODES).and_then(|nodes| nodes.try_to::<AnyDictionary>().ok());
        let mut restored = Vec::new();
        for (path, turns) in nodes.ok_or("it has no dictionary of nodes")?.iter_shared() {
            let path = path.stringify();
            let turns = turns_in(&turns, &path.to_string())?;
            restored.extend(axis.get_node_or_null(&NodePath::from(&path)).map(|it| (it, turns)));
        }
        // A node takes those below it along, so they have to come after it.
        restored.sort_by_cached_key(|(node, _)| scene::ancestors(node).count());

        self.set_viewer_turns(Some(viewer));
        for (node, turns) in restored {
            // It had been carried out of its room, or brought from another axis.
            let is_stray = self.locate(&node).is_none_or(|key| self.world.borrow().is_rig(key));
            if is_stray {
                marks::adopt(&node, axis.instance_id());
            }
            self.set_turns_of(&node, turns);
        }
        Ok(())
    }

    /// Moves the things that are below a room in the tree, but have left it, to below the axis.
    pub fn rescue_travellers(&self, room: &Gd<Node>, turn: i64) {
        let Some(axis) = self.axis() else { return };
        let period = self.view().period;
        let is_away = |node: &Gd<Node>| {
            let key = self.directory.borrow().key_of(node.instance_id());
            let holder = holding::holder_of(node.instance_id()).and_then(scene::in_tree::<Node>);
            match (holder, key.filter(|&key| self.world.borrow().is_loose(key))) {
                (Some(holder), _) => !room.is_ancestor_of(&holder),
                (None, Some(_)) => {
                    self.turns_of(node).is_some_and(|it| (it.whole - turn).rem_euclid(period) != 0)
                }
                (None, None) => marks::is_adopted(node.instance_id()),
            }
        };
        let mut waiting: Vec<Gd<Node>> = room.get_children().iter_shared().collect();
        while let Some(node) = waiting.pop() {
            if is_away(&node) {
                move_with_drivers(node, &axis.clone().upcast());
            } else {
                waiting.extend(node.get_children().iter_shared());
            }
        }
        self.step(Phase::Query);
    }
}

fn turns_in(value: &Variant, name: &str) -> Result<Turns, String> {
    let turns = value.try_to_relaxed::<f64>().ok().filter(|_| !value.is_nil());
    let turns = turns.filter(|turns| ranges::NET_TURNS.contains(turns));
    turns.map(Turns::new).ok_or(format!("\"{name}\" has to be a number of turns"))
}

/// Godot XR Tools moves a held thing with a RemoteTransform3D beside it, which has to come too.
fn move_with_drivers(mut node: Gd<Node>, parent: &Gd<Node>) {
    let siblings = node.get_parent().map(|parent| parent.get_children()).unwrap_or_default();
    let drivers: Vec<Gd<RemoteTransform3D>> = siblings
        .iter_shared()
        .filter_map(|sibling| sibling.try_cast::<RemoteTransform3D>().ok())
        .filter(|driver| driver.get_node_or_null(&driver.get_remote_node()).as_ref() == Some(&node))
        .collect();
    node.reparent(parent);
    for mut driver in drivers.into_iter().filter(Gd::is_instance_valid) {
        driver.reparent(parent);
        let path = driver.get_path_to(&node);
        driver.set_remote_node(&path);
    }
}
