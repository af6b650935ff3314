//! Either kind of ride, for showing other players on it. Each player has a ball and a disc of their own,
//! so another's are copies.

use glam::Vec3;
use godot::prelude::*;

use super::{MoriLift, MoriRailway};
use crate::support::convert::ToEngine;
use crate::support::scene;

pub enum AnyRide {
    Lift(InstanceId),
    Railway(InstanceId),
}

impl AnyRide {
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        match_class! { node.clone(),
            _ @ MoriLift => Some(Self::Lift(node.instance_id())),
            _ @ MoriRailway => Some(Self::Railway(node.instance_id())),
            _ => None,
        }
    }

    /// The hand of this peer's player, if that holds its ball.
    pub fn holder(&self) -> Option<Gd<Node3D>> {
        let ball = match *self {
            Self::Lift(id) => scene::in_tree::<MoriLift>(id)?.bind().ball(),
            Self::Railway(id) => scene::in_tree::<MoriRailway>(id)?.bind().ball(),
        };
        ball?.bind().get_hand()
    }

    /// It is only to be seen. Its first child is the ball, and any second one the disc.
    pub fn make_copy(&self) -> Option<Gd<Node3D>> {
        Some(match *self {
            Self::Lift(id) => scene::in_tree::<MoriLift>(id)?.bind().likeness(),
            Self::Railway(_) => MoriRailway::likeness(),
        })
    }

    pub fn place_copy(&self, copy: &mut Gd<Node3D>, feet: Vec3, hand: Vec3) -> Option<()> {
        let mut parts = scene::all_children(copy).map(Gd::cast::<Node3D>);
        let (Self::Lift(id) | Self::Railway(id)) = *self;
        let ride = scene::in_tree::<Node3D>(id)?;
        let [feet, hand] = [feet, hand].map(|point| ride.to_local(point.engine()));
        let ball = match self {
            Self::Lift(_) => Vector3::UP * hand.y,
            Self::Railway(_) => ride.clone().cast::<MoriRailway>().bind().ball_near(hand)?,
        };
        for place in [ball, Vector3::UP * feet.y] {
            parts.next()?.set_global_transform(ride.get_global_transform().translated_local(place));
        }
        Some(())
    }
}
