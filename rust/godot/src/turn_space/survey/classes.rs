//! What each class of node means to turn space.

use godot::classes::{
    Area3D, AudioStreamPlayer, AudioStreamPlayer3D, CpuParticles3D, CsgShape3D, GeometryInstance3D,
    GpuParticles3D, GridMap, Light3D, MultiMeshInstance3D, PhysicsBody3D, RayCast3D, ShapeCast3D,
    StaticBody3D, VisualInstance3D,
};
use godot::prelude::*;
use shikake_core::turn_space::world::Kind;

use crate::support::scene;

/// gdext has no bindings for these without its experimental feature, so they are known by name.
pub fn is_navigation(node: &Gd<Node>) -> bool {
    ["NavigationAgent3D", "NavigationLink3D", "NavigationRegion3D"]
        .iter()
        .any(|it| node.is_class(*it))
}

/// A node's part in physics.
#[derive(Clone, Copy, PartialEq)]
pub enum Physical {
    /// A static or animated body, a CSG shape or a GridMap.
    Fixed,
    Mover,
    Area,
    /// A ray or a shape cast, or a sound that looks for the areas round it.
    Query,
}

impl Physical {
    pub fn of(node: &Gd<Node>, is_drawn: bool) -> Option<Self> {
        match_class! { node.clone(),
            _ @ StaticBody3D => Some(Self::Fixed),
            _ @ PhysicsBody3D => Some(Self::Mover),
            _ @ Area3D => Some(Self::Area),
            csg @ CsgShape3D => csg.is_root_shape().then_some(Self::Fixed),
            // A GridMap keeps its own shapes unless it is drawn.
            _ @ GridMap => is_drawn.then_some(Self::Fixed),
            _ @ AudioStreamPlayer3D => is_drawn.then_some(Self::Query),
            _ @ RayCast3D => Some(Self::Query),
            _ @ ShapeCast3D => Some(Self::Query),
            _ => None,
        }
    }
}

pub fn is_mover(node: &Gd<Node>) -> bool {
    scene::is::<PhysicsBody3D>(node) && !scene::is::<StaticBody3D>(node)
}

/// How a node goes out of view.
pub fn kind_of(node: &Gd<Node>) -> Kind {
    // These borrow a property, which the editor would save.
    let in_game = |kind| if scene::is_editor() { Kind::Unseen } else { kind };
    match_class! { node.clone(),
        _ @ MultiMeshInstance3D => Kind::Instances,
        _ @ GpuParticles3D => Kind::Particles,
        _ @ CpuParticles3D => Kind::Particles,
        _ @ GeometryInstance3D => Kind::Geometry,
        _ @ Light3D => Kind::Fading,
        _ @ VisualInstance3D => Kind::Whole,
        _ @ GridMap => in_game(Kind::Instances),
        _ @ AudioStreamPlayer3D => in_game(Kind::Fading),
        _ @ AudioStreamPlayer => in_game(Kind::Fading),
        _ => Kind::Unseen,
    }
}
