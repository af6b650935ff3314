//! Finds the nearest thing that a hand could take hold of.

use godot::classes::{PhysicsShapeQueryParameters3D, RigidBody3D, SphereShape3D};
use godot::prelude::*;

use crate::grab::{self, ThrowGrabbable};
use crate::support::{physics, scene};

/// The search's sphere shrinks this many times, to tell whose surface is nearest.
const SHELLS: i32 = 6;

#[derive(Clone, PartialEq)]
pub enum Target {
    Body(Gd<RigidBody3D>),
    Handle(Gd<ThrowGrabbable>),
    Ladder(Gd<Node3D>),
}

impl Target {
    /// What `node` is to a hand that grabs the bodies of `group`, if anything.
    pub fn of(node: Gd<Node3D>, group: &StringName) -> Option<Self> {
        match_class! { node.clone(),
            grabbable @ ThrowGrabbable => {
                let (is_enabled, body) = (grabbable.bind().enabled, grabbable.bind().body());
                is_enabled.then(|| body.map_or(Self::Handle(grabbable), Self::Body))
            },
            body @ RigidBody3D => {
                let marked = ThrowGrabbable::of(&body).map(|grabbable| grabbable.bind().enabled);
                marked.unwrap_or_else(|| body.is_in_group(group)).then_some(Self::Body(body))
            },
            _ => node.is_in_group(grab::CLIMBABLE).then_some(Self::Ladder(node)),
        }
    }

    /// `None` once it has been freed or has left the tree.
    pub fn node(&self) -> Option<Gd<Node3D>> {
        scene::in_tree(match self {
            Self::Body(body) => body.instance_id_unchecked(),
            Self::Handle(handle) => handle.instance_id_unchecked(),
            Self::Ladder(ladder) => ladder.instance_id_unchecked(),
        })
    }

    pub fn grabbable(&self) -> Option<Gd<ThrowGrabbable>> {
        match self {
            Self::Body(body) if body.is_instance_valid() => ThrowGrabbable::of(body),
            Self::Handle(handle) if handle.is_instance_valid() => Some(handle.clone()),
            _ => None,
        }
    }
}

pub struct Reach {
    sphere: Gd<SphereShape3D>,
    query: Gd<PhysicsShapeQueryParameters3D>,
}

impl Default for Reach {
    fn default() -> Self {
        let (sphere, mut query) =
            (SphereShape3D::new_gd(), PhysicsShapeQueryParameters3D::new_gd());
        query.set_shape(&sphere);
        query.set_collide_with_areas(true);
        Self { sphere, query }
    }
}

impl Reach {
    pub fn nearest(
        &mut self,
        hand: &Node3D,
        reach: f32,
        mask: u32,
        group: &StringName,
    ) -> Option<Target> {
        let at = hand.get_global_position();
        let mut space = physics::space_of(hand)?;
        self.query.set_transform(Transform3D::new(Basis::IDENTITY, at));
        self.query.set_collision_mask(mask);

        let gap = |node: &Node3D| node.get_global_position().distance_to(at);
        let mut best: Option<(f32, Target)> = None;
        for radius in (1..=SHELLS).rev().map(|shell| reach * shell as f32 / SHELLS as f32) {
            self.sphere.set_radius(radius);
            let hits = space.intersect_shape(&self.query);
            let nodes = physics::colliders(&hits);
            let targets =
                nodes.filter_map(|node: Gd<Node3D>| Some((gap(&node), Target::of(node, group)?)));
            // A ladder's area is large, and must not hide what stands in it.
            let targets = targets
                .filter(|(_, target)| radius == reach || !matches!(target, Target::Ladder(_)));
            let Some((_, target)) = targets.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            best = Some((radius, target));
        }
        for handle in grab::handles_near(hand, reach) {
            let distance = gap(&handle) - handle.bind().radius;
            let is_nearer = distance <= best.as_ref().map_or(reach, |best| best.0);
            if is_nearer && handle.bind().enabled && handle.is_visible_in_tree() {
                best = Some((distance, Target::Handle(handle)));
            }
        }
        best.map(|(_, target)| target)
    }
}
