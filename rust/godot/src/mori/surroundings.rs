//! What a village takes from the rest of its scene: rides, and places that the user has taken.

use glam::Vec3;
use godot::prelude::*;
use shikake_core::mori::Transport;

use super::markers;
use super::rides::{MoriLift, MoriRailway};
use super::snapshot::descendants;
use super::survey::place_in;
use crate::support::convert::ToCore;
use crate::support::idle::Topic;
use crate::support::roster::Roster;

/// Lifts and railways.
type Rides = Roster<Node3D, Transport>;

/// For a ride to call as it enters the tree, and as it leaves.
pub fn set_ride(ride: Gd<Node3D>, is_there: bool) {
    Rides::set_member(ride, is_there);
    Topic::Village.note_change();
}

/// Those in the generator's world, in its space.
pub fn transports(generator: &Gd<Node3D>) -> Vec<Transport> {
    if !generator.is_inside_tree() {
        return Vec::new();
    }
    let inward = generator.get_global_transform().affine_inverse();
    let transport = |ride: Gd<Node3D>| {
        let place = (inward * ride.get_global_transform()).core();
        match_class! { ride,
            lift @ MoriLift => Some(lift.bind().transport(place)),
            railway @ MoriRailway => Some(railway.bind().transport(place)),
            _ => None,
        }
    };
    Rides::in_world_of(generator, |_| true).into_iter().filter_map(transport).collect()
}

/// Where there are things below the generator that are no markers, and do not just group others.
pub fn taken(generator: &Gd<Node>) -> Vec<Vec3> {
    let (mut places, mut waiting) =
        (Vec::new(), Vec::from_iter(generator.get_children().iter_shared()));
    while let Some(node) = waiting.pop() {
        let is_scene = !node.get_scene_file_path().is_empty();
        let class = node.get_class().to_string();
        let is_group = matches!(&class[..], "Node" | "Node3D" | "MoriRailway" | "MoriLights");
        if markers::CLASSES.contains(&&class[..]) || (is_group && !is_scene) {
            waiting.extend(node.get_children().iter_shared());
        } else if node.is_class("Node3D") && !node.has_meta(super::bake::MARK) {
            places.push(place_in(generator, &node).translation.into());
            // A furnished room is one model, whose origin says nothing of where the bed is.
            for shape in descendants(&node).into_iter().filter(is_fixed_shape) {
                places.push(place_in(generator, &shape).translation.into());
            }
        }
    }
    places.retain(|place: &Vec3| place.is_finite());
    places
}

fn is_fixed_shape(node: &Gd<Node>) -> bool {
    node.is_class("CollisionShape3D")
        && node.get_parent().is_some_and(|body| body.get_class() == "StaticBody3D")
}
