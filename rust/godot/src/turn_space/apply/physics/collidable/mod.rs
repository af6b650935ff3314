//! One node's part in physics: a body, an area, or a sound that looks for areas.

mod halves;
mod layers;

use glam::Affine3A;
use godot::classes::{
    AnimatableBody3D, Area3D, AudioStreamPlayer3D, CharacterBody3D, ConcavePolygonShape3D,
    CsgShape3D, GridMap, PhysicsBody3D, RigidBody3D, StaticBody3D,
};
use godot::prelude::*;
use halves::Part;
use layers::Layers;
use shikake_core::turn_space::Bounds;
use shikake_core::turn_space::world::Placement;
use shikake_core::turn_space::world::contacts::{Collider, Filing, Role};

use crate::turn_space::measure;
use crate::turn_space::measure::shapes::{self, Placed};

/// Room round a mover or an area for where a script may take it within a tick, in metres.
const MARGIN: f32 = 0.3;

/// The kind of node, each of which keeps its shapes in another way.
enum Source {
    Body(Gd<PhysicsBody3D>),
    Area(Gd<Area3D>),
    Csg(Gd<CsgShape3D>),
    Grid(Gd<GridMap>),
    Sound(Gd<AudioStreamPlayer3D>),
}

/// What moves it. It is found out once, since casts are slow.
enum Motion {
    Rigid(Gd<RigidBody3D>),
    Character(Gd<CharacterBody3D>),
    Animated,
    Other,
}

pub struct Collidable {
    node: Gd<Node3D>,
    source: Source,
    motion: Motion,
    role: Role,
    pub placement: Option<Placement>,
    /// In the order of `Collider::parts`. There are none while it has no collision.
    parts: Vec<Part>,
    needs_new_parts: bool,
    /// Where it was in the axis's space when it was halved, and along which angle.
    halved_at: Option<(Affine3A, f64)>,
    bounds: Bounds,
    /// A hash of its shapes. They send no signal as they change.
    signature: Option<u64>,
    /// The user's own.
    own: Layers,
    /// The layers that the core has chosen for it.
    filing: Option<Filing>,
    /// What the server had for its first part when that was last read or written.
    in_server: Layers,
}

impl Collidable {
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        let (source, role) = match_class! { node.clone(),
            body @ StaticBody3D => (Source::Body(body.upcast()), Role::Fixed),
            body @ PhysicsBody3D => (Source::Body(body), Role::Mover),
            area @ Area3D => (Source::Area(area), Role::Area),
            csg @ CsgShape3D => (Source::Csg(csg), Role::Fixed),
            grid @ GridMap => (Source::Grid(grid), Role::Fixed),
            sound @ AudioStreamPlayer3D => (Source::Sound(sound), Role::Listener),
            _ => return None,
        };
        let motion = match_class! { node.clone(),
            rigid @ RigidBody3D => Motion::Rigid(rigid),
            character @ CharacterBody3D => Motion::Character(character),
            _ @ AnimatableBody3D => Motion::Animated,
            _ => Motion::Other,
        };
        let mut collidable = Self {
            node: node.clone().cast(),
            source,
            motion,
            role,
            placement: None,
            parts: Vec::new(),
            needs_new_parts: true,
            halved_at: None,
            bounds: Bounds::default(),
            signature: None,
            own: Layers::default(),
            filing: None,
            in_server: Layers::default(),
        };
        collidable.recheck();
        Some(collidable)
    }

    pub fn id(&self) -> InstanceId {
        self.node.instance_id_unchecked()
    }

    pub fn is_alive(&self) -> bool {
        self.node.is_instance_valid() && self.node.is_inside_tree()
    }

    pub fn role(&self) -> Role {
        self.role
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn filing(&self) -> Option<Filing> {
        self.filing
    }

    pub fn body(&self) -> Option<&Gd<PhysicsBody3D>> {
        if let Source::Body(body) = &self.source { Some(body) } else { None }
    }

    pub fn rid_of(&self, part: usize) -> Option<Rid> {
        self.parts.get(part).map(|part| part.rid)
    }

    pub fn part_of(&self, rid: Rid) -> Option<usize> {
        self.parts.iter().position(|part| part.rid == rid)
    }

    /// As the core has to know it, with room for where it may get to in `step` seconds.
    pub fn collider(&self, step: f32) -> Option<Collider> {
        let placement = self.placement?;
        if self.parts.is_empty() && self.role != Role::Listener {
            return None;
        }
        let velocity = match &self.motion {
            Motion::Rigid(rigid) => rigid.get_linear_velocity(),
            Motion::Character(character) => character.get_velocity(),
            Motion::Animated | Motion::Other => Vector3::ZERO,
        };
        let margin = match self.role {
            Role::Fixed => 0.0,
            _ => MARGIN + 2.0 * step * velocity.length(),
        };
        Some(Collider {
            role: self.role,
            layer: self.own.layer,
            mask: self.own.mask,
            is_halved: self.parts.len() > 1,
            reach: self.bounds.transformed(&placement.transform).grown(margin),
            turns: placement.turns,
            follows_viewer: placement.follows_viewer,
        })
    }

    /// The engine's own body or area. A GridMap has many, which it does not give out.
    fn own_rid(&self) -> Option<Rid> {
        match &self.source {
            Source::Body(body) => Some(body.get_rid()),
            Source::Area(area) => Some(area.get_rid()),
            Source::Csg(csg)
                if csg.is_using_collision() && csg.is_root_shape() && csg.is_inside_tree() =>
            {
                // Godot has no public method for this.
                let rid = csg.clone().call("_get_root_collision_instance", &[]);
                rid.try_to().ok().filter(Rid::is_valid)
            }
            Source::Csg(_) | Source::Grid(_) | Source::Sound(_) => None,
        }
    }

    fn shapes(&self) -> Vec<Placed> {
        match &self.source {
            Source::Body(body) => shapes::of_object(&body.clone().upcast()),
            Source::Area(area) => shapes::of_object(&area.clone().upcast()),
            Source::Grid(grid) => shapes::of_grid(grid),
            Source::Csg(csg) => {
                let placed = |shape: Gd<ConcavePolygonShape3D>| Placed {
                    shape: shape.upcast(),
                    transform: Affine3A::IDENTITY,
                    is_disabled: false,
                };
                csg.clone().bake_collision_shape().map(placed).into_iter().collect()
            }
            Source::Sound(_) => Vec::new(),
        }
    }

    /// Notices new shapes and layers, and returns how many shapes it looked at.
    pub fn recheck(&mut self) -> usize {
        let (signature, shapes) = match &self.source {
            // A CSG shape makes a new mesh for each change.
            Source::Csg(csg) => (
                csg.get_base().to_u64() ^ self.own_rid().map_or(0, Rid::to_u64).rotate_left(20),
                Vec::new(),
            ),
            _ => {
                let shapes = self.shapes();
                (shapes::signature(&shapes), shapes)
            }
        };
        if self.signature.replace(signature) != Some(signature) {
            self.bounds = shapes::bounds(&shapes)
                .unwrap_or_else(|| measure::own(&self.node.clone().upcast()));
            self.needs_new_parts |= self.role == Role::Fixed;
        }
        self.match_proxies();
        self.own = self.read_own_layers();
        if let Some(filing) = self.filing {
            self.write(filing);
        }
        shapes.len()
    }
}
