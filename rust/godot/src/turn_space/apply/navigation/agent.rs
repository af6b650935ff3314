//! One NavigationAgent3D, whose path is replaced as soon as the engine has found it.

use godot::prelude::*;
use shikake_core::turn_space::Turns;

use super::regions::{Source, ask, read};
use crate::turn_space::lent::{Loan, Property};

/// An agent is held back from this far outside its own distances, for where it gets to in a tick.
const MARGIN: f32 = 1.0;

/// Where an agent is going.
#[derive(Clone, Copy)]
pub struct Target {
    pub position: Vector3,
    pub turns: Turns,
    /// Its turn was given by a script, and not guessed from what stands there.
    pub is_given: bool,
}

pub struct Agent {
    pub node: Gd<Node>,
    handler: Callable,
    pub target: Option<Target>,
    target_distance: Loan,
    waypoint_distance: Loan,
}

impl Agent {
    /// `handler` is called whenever the engine has found it a path.
    pub fn new(mut node: Gd<Node>, handler: Callable) -> Self {
        // Ours goes first, so that the user's own handlers see the new path.
        let others = node.get_signal_connection_list("path_changed");
        node.connect("path_changed", &handler);
        for other in others.iter_shared() {
            let (callable, flags) = (other.at("callable"), other.at("flags"));
            node.call("disconnect", vslice!["path_changed", callable]);
            node.call("connect", vslice!["path_changed", callable, flags]);
        }
        Self {
            handler,
            target: None,
            target_distance: Loan::new(Property::TargetDistance(node.clone())),
            waypoint_distance: Loan::new(Property::WaypointDistance(node.clone())),
            node,
        }
    }

    pub fn body(&self) -> Option<Gd<Node3D>> {
        self.node.get_parent()?.try_cast().ok()
    }

    pub fn target_position(&self) -> Vector3 {
        read(&self.node, "target_position")
    }

    /// The engine measures in straight lines. So an agent must not take a target on another turn
    /// for reached as it passes the spot, nor pass over the waypoints that lead round the pillar.
    pub fn hold_back(&mut self, to_other_turn: Option<f32>, to_axis: f32, clearance: f32) {
        let own = self.target_distance.own() as f32;
        let is_close = to_other_turn.is_some_and(|distance| distance < own + MARGIN);
        self.target_distance.borrow_for(if is_close { 0.0 } else { own.into() });

        let own = self.waypoint_distance.own() as f32;
        let is_by_pillar = to_axis < own + clearance + MARGIN;
        // The distance counts its height above the mesh too, which it can do nothing about.
        let height = is_by_pillar.then(|| self.height_above_bend()).flatten();
        let wanted = height.map_or(own, |height| own.min(height.hypot(clearance / 2.0)));
        self.waypoint_distance.borrow_for(wanted.into());
    }

    /// `None` if the next waypoint is the last.
    fn height_above_bend(&mut self) -> Option<f32> {
        let path: PackedVector3Array = ask(&mut self.node, "get_current_navigation_path", &[])?;
        let index = ask::<i32>(&mut self.node, "get_current_navigation_path_index", &[])? as usize;
        let bend = path.get(index).filter(|_| index + 1 < path.len())?;
        let offset: f32 = read(&self.node, "path_height_offset");
        Some(self.body()?.get_global_position().y - bend.y + offset)
    }

    pub fn give_back(&mut self) {
        self.target_distance.give_back();
        self.waypoint_distance.give_back();
    }

    /// Each point is in world space, with the region or the link that it is on.
    pub fn set_path(&mut self, path: &[(Vector3, &Source)]) -> Option<()> {
        let mut result: Gd<Object> = ask(&mut self.node, "get_current_navigation_result", &[])?;
        let points: PackedVector3Array = path.iter().map(|(point, _)| *point).collect();
        let sources = || path.iter().map(|(_, source)| source);
        let types: PackedInt32Array = sources().map(|it| i32::from(it.is_link)).collect();
        let rids: Array<Rid> = sources().map(|it| it.rid).collect();
        let owners: PackedInt64Array = sources().map(|it| it.node.instance_id().to_i64()).collect();
        let length: f32 = path.windows(2).map(|pair| pair[0].0.distance_to(pair[1].0)).sum();
        result.set("path", &points.to_variant());
        result.set("path_types", &types.to_variant());
        result.set("path_rids", &rids.to_variant());
        result.set("path_owner_ids", &owners.to_variant());
        result.set("path_length", &length.to_variant());
        Some(())
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        if self.node.is_instance_valid() && self.node.is_connected("path_changed", &self.handler) {
            self.node.disconnect("path_changed", &self.handler);
        }
    }
}
