//! What a node is to a hand.

use godot::classes::RigidBody3D;
use godot::prelude::*;
use shikake_core::throwing::hand::Side;

use super::{CLIMBABLE, ThrowGrabbable};
use crate::support::scene;

#[derive(Clone, PartialEq)]
pub enum Target {
    Body(Gd<RigidBody3D>),
    Handle(Gd<ThrowGrabbable>),
    Ladder(Gd<Node3D>),
}

impl Target {
    /// `None` once it has been freed or has left the tree.
    pub fn node(&self) -> Option<Gd<Node3D>> {
        scene::in_tree(match self {
            Self::Body(body) => body.instance_id_unchecked(),
            Self::Handle(handle) => handle.instance_id_unchecked(),
            Self::Ladder(ladder) => ladder.instance_id_unchecked(),
        })
    }

    pub fn is_ladder(&self) -> bool {
        matches!(self, Self::Ladder(_))
    }
}

/// What a hand is able to take.
pub struct Seeker {
    /// The group of the bodies that need no ThrowGrabbable. `None` if it takes no body at all.
    pub bodies: Option<StringName>,
    pub side: Option<Side>,
    pub mask: u32,
}

impl Seeker {
    pub fn target(&self, node: Gd<Node3D>) -> Option<Target> {
        let target = match_class! { node.clone(),
            grabbable @ ThrowGrabbable => {
                let (suits, body) = (grabbable.bind().suits(self.side), grabbable.bind().body());
                suits.then(|| body.map_or(Target::Handle(grabbable), Target::Body))
            },
            body @ RigidBody3D => {
                let points = ThrowGrabbable::all_on(&body);
                let is_marked = points.iter().any(|point| point.bind().suits(self.side));
                let is_listed = points.is_empty() && body.is_in_group(self.bodies.as_ref()?);
                (is_marked || is_listed).then_some(Target::Body(body))
            },
            _ => node.is_in_group(CLIMBABLE).then_some(Target::Ladder(node)),
        };
        target.filter(|target| self.bodies.is_some() || !matches!(target, Target::Body(_)))
    }

    /// The ThrowGrabbable by which a hand at a place holds a target. Of a body's grab points it is the
    /// nearest, but the hands that share a body each get their own while there are any.
    pub fn grab_point(&self, target: &Target, at: Vector3) -> Option<Gd<ThrowGrabbable>> {
        let body = match target {
            Target::Body(body) => body,
            Target::Handle(handle) => return Some(handle.clone()),
            Target::Ladder(_) => return None,
        };
        let is_shared = ThrowGrabbable::is_two_handed(body);
        let cost = |point: &Gd<ThrowGrabbable>| {
            let is_taken = is_shared && point.bind().get_hand().is_some();
            (is_taken, point.get_global_position().distance_to(at))
        };
        let points = ThrowGrabbable::all_on(body).into_iter();
        let suited = points.filter(|point| point.bind().suits(self.side));
        let costed = suited.map(|point| (cost(&point), point));
        costed.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(_, it)| it)
    }
}
