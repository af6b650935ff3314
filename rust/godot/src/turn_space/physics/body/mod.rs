//! One node's colliders: its own, and halves of it if it surrounds the axis.

mod halves;

use glam::Affine3A;
use godot::classes::{
    AnimatableBody3D, CharacterBody3D, ConcavePolygonShape3D, CsgShape3D, GridMap, PhysicsBody3D,
    PhysicsServer3D, RigidBody3D, StaticBody3D,
};
use godot::prelude::*;
use shikake_core::turn_space::sectors::Sector;
use shikake_core::turn_space::{Bounds, Extent, Turns, View};

use super::shapes::{self, Placed};
use crate::support::scene;
use crate::turn_space::measure;

enum Source {
    Body(Gd<PhysicsBody3D>),
    Csg(Gd<CsgShape3D>),
    Grid(Gd<GridMap>),
}

/// What moves a body. It is found out once, since casts are slow.
enum Motion {
    Rigid(Gd<RigidBody3D>),
    Character(Gd<CharacterBody3D>),
    Animated,
    Other,
}

/// A static body in the physics server that answers to its node's name.
struct Proxy {
    rid: Rid,
    _shapes: Vec<Placed>,
}

impl Drop for Proxy {
    fn drop(&mut self) {
        PhysicsServer3D::singleton().free_rid(self.rid);
    }
}

pub struct Collider {
    pub rid: Rid,
    pub sector: Sector,
    proxy: Option<Proxy>,
}

pub struct Body {
    node: Gd<Node3D>,
    source: Source,
    motion: Motion,
    pub colliders: Vec<Collider>,
    /// The user's own.
    pub layer: u32,
    pub mask: u32,
    /// Whether other bodies stop it, as opposed to a static or an animated one.
    pub is_mover: bool,
    /// `None` for a body that is on all turns.
    pub anchor: Option<Turns>,
    bounds: Bounds,
    transform: Affine3A,
    signature: Option<u64>,
    /// Where it was in the axis's space when it was halved, and along which angle.
    halved_at: Option<(Affine3A, f64)>,
}

pub fn has_colliders(node: &Gd<Node>) -> bool {
    let is_csg_root = node.clone().try_cast::<CsgShape3D>().is_ok_and(|csg| csg.is_root_shape());
    is_csg_root || scene::is::<PhysicsBody3D>(node) || scene::is::<GridMap>(node)
}

pub fn is_mover(node: &Gd<Node>) -> bool {
    scene::is::<PhysicsBody3D>(node) && !scene::is::<StaticBody3D>(node)
}

impl Body {
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        let source = match_class! { node.clone(),
            body @ PhysicsBody3D => Source::Body(body),
            csg @ CsgShape3D => Source::Csg(csg),
            grid @ GridMap => Source::Grid(grid),
            _ => return None,
        };
        let motion = match_class! { node.clone(),
            rigid @ RigidBody3D => Motion::Rigid(rigid),
            character @ CharacterBody3D => Motion::Character(character),
            _ @ AnimatableBody3D => Motion::Animated,
            _ => Motion::Other,
        };
        let mut body = Self {
            motion,
            node: node.clone().cast(),
            source,
            colliders: Vec::new(),
            layer: 0,
            mask: 0,
            is_mover: is_mover(node),
            anchor: None,
            bounds: Bounds::default(),
            transform: Affine3A::IDENTITY,
            signature: None,
            halved_at: None,
        };
        body.recheck();
        Some(body)
    }

    pub fn is_alive(&self) -> bool {
        self.node.is_instance_valid()
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn physics_body(&self) -> Option<&Gd<PhysicsBody3D>> {
        if let Source::Body(body) = &self.source { Some(body) } else { None }
    }

    /// In world space, with room for where it may get to in `step` seconds.
    pub fn reach(&self, step: f32) -> Bounds {
        let velocity = match &self.motion {
            Motion::Rigid(rigid) => rigid.get_linear_velocity(),
            Motion::Character(character) => character.get_velocity(),
            Motion::Animated | Motion::Other => Vector3::ZERO,
        };
        let margin = if self.is_mover { 0.3 + 2.0 * step * velocity.length() } else { 0.0 };
        self.bounds.transformed(&self.transform).grown(margin)
    }

    fn own_rid(&self) -> Option<Rid> {
        match &self.source {
            Source::Body(body) => Some(body.get_rid()),
            Source::Csg(csg)
                if csg.is_using_collision() && csg.is_root_shape() && csg.is_inside_tree() =>
            {
                csg.clone()
                    .call("_get_root_collision_instance", &[])
                    .try_to()
                    .ok()
                    .filter(Rid::is_valid)
            }
            Source::Csg(_) | Source::Grid(_) => None,
        }
    }

    fn shapes(&self) -> Vec<Placed> {
        match &self.source {
            Source::Body(body) => shapes::of_object(&body.clone().upcast()),
            Source::Grid(grid) => shapes::of_grid(grid),
            Source::Csg(csg) => {
                let placed = |shape: Gd<ConcavePolygonShape3D>| Placed {
                    shape: shape.upcast(),
                    transform: Affine3A::IDENTITY,
                    is_disabled: false,
                };
                csg.clone().bake_collision_shape().map(placed).into_iter().collect()
            }
        }
    }

    /// Notices new shapes, and returns how many it looked at.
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
            self.colliders.clear();
        }
        self.match_proxies();
        shapes.len()
    }

    /// `place`, for a mover that is on all turns.
    pub fn follow(&mut self, transform: Affine3A) {
        self.transform = transform;
    }

    /// Tells it where it is: in the world, in the axis's space, and in turns.
    pub fn place(&mut self, transform: Affine3A, to_axis: Affine3A, anchor: Option<Turns>) {
        let has_moved = std::mem::replace(&mut self.transform, transform) != transform;
        self.anchor = anchor;
        let is_fixed = !self.is_mover && !matches!(self.motion, Motion::Animated);
        let is_grid = matches!(self.source, Source::Grid(_));
        let halving = anchor.filter(|_| {
            is_grid || (is_fixed && Extent::of(self.bounds, &to_axis) == Extent::Surrounding)
        });
        let is_current = match (self.halved_at, halving) {
            (Some((then, angle)), Some(anchor)) => {
                then.abs_diff_eq(to_axis, 1e-3) && angle == anchor.fraction
            }
            (then, now) => then.is_none() && now.is_none(),
        };
        if self.colliders.is_empty() || !is_current {
            self.build(halving, to_axis);
        } else if has_moved {
            self.match_proxies();
        }
    }

    /// The user's own layer and mask.
    fn own_layers(&self) -> (u32, u32) {
        match &self.source {
            Source::Body(body) => (body.get_collision_layer(), body.get_collision_mask()),
            Source::Csg(csg) => (csg.get_collision_layer(), csg.get_collision_mask()),
            Source::Grid(grid) => (grid.get_collision_layer(), grid.get_collision_mask()),
        }
    }

    /// Moves the colliders that the viewer cannot meet to the layer `absent`, out of the way of
    /// rays and areas. Movers watch that layer too, and exceptions sort out the rest.
    pub fn file_layers(&mut self, view: &View, absent: u32) {
        // A CSG shape frees its body whenever it stops using collision.
        let own = self.own_rid();
        if self
            .colliders
            .iter()
            .any(|collider| collider.proxy.is_none() && Some(collider.rid) != own)
        {
            return self.colliders.clear();
        }
        (self.layer, self.mask) = self.own_layers();
        let mut server = PhysicsServer3D::singleton();
        // Setting a layer or a mask wakes the body, even to the value that it has. A body on all
        // turns may belong to another axis, whose work must not be undone.
        for &Collider { rid, sector, .. } in &self.colliders {
            if let Some(anchor) = self.anchor {
                let is_present = self.layer == 0 || sector.meets(anchor, view.viewer, view.period);
                let layer = if is_present { self.layer } else { absent };
                if server.body_get_collision_layer(rid) != layer {
                    server.body_set_collision_layer(rid, layer);
                }
            }
            let mask = if self.is_mover && self.mask != 0 { self.mask | absent } else { self.mask };
            let written = server.body_get_collision_mask(rid);
            if self.is_mover && written & mask != mask {
                server.body_set_collision_mask(rid, written | mask);
            } else if !self.is_mover && written != mask {
                server.body_set_collision_mask(rid, mask);
            }
        }
    }
}

impl Drop for Body {
    fn drop(&mut self) {
        if let Some(rid) = self.is_alive().then(|| self.own_rid()).flatten() {
            let (layer, mask) = self.own_layers();
            PhysicsServer3D::singleton().body_set_collision_layer(rid, layer);
            PhysicsServer3D::singleton().body_set_collision_mask(rid, mask);
        }
    }
}
