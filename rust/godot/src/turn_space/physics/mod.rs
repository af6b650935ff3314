//! Keeps bodies on different turns from touching, on all turns at once.

mod body;
mod ray;
pub mod shapes;

pub use body::{Body, has_colliders, is_mover};
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{Area3D, PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shikake_core::turn_space::View;
use shikake_core::turn_space::pairs::Neighbours;

#[derive(Default)]
pub struct Bodies {
    /// By their nodes.
    bodies: FxHashMap<InstanceId, Body>,
    movers: FxHashSet<InstanceId>,
    neighbours: Neighbours<InstanceId>,
    /// A mover, and a collider that it passes through. True if we added that, and not the user.
    exceptions: FxHashMap<(InstanceId, Rid), bool>,
}

impl Bodies {
    pub fn is_empty(&self) -> bool {
        self.bodies.is_empty() && self.exceptions.is_empty()
    }

    pub fn get_mut(&mut self, id: InstanceId) -> Option<&mut Body> {
        self.bodies.get_mut(&id)
    }

    pub fn admit(&mut self, node: &Gd<Node>) {
        let id = node.instance_id();
        if !self.bodies.contains_key(&id)
            && let Some(body) = Body::of(node)
        {
            self.movers.extend(body.is_mover.then_some(id));
            self.bodies.insert(id, body);
        }
    }

    pub fn release(&mut self, id: InstanceId) {
        self.bodies.remove(&id);
        self.movers.remove(&id);
        self.neighbours.remove(id);
    }

    /// Call it after a body has been placed. Movers are filed in every tick anyway.
    pub fn refile(&mut self, id: InstanceId, step: f32) {
        if let Some(body) = self.bodies.get(&id).filter(|body| !body.is_mover) {
            self.neighbours.place(id, body.reach(step));
        }
    }

    /// Gives each mover an exception for each nearby collider that it must not touch.
    pub fn separate(&mut self, view: &View, absent: u32, step: f32) {
        let mut wanted = FxHashMap::default();
        for &id in &self.movers {
            self.neighbours.place(id, self.bodies[&id].reach(step));
        }
        for &id in &self.movers {
            if !self.neighbours.near(id).any(|other| self.bodies[&other].anchor.is_some()) {
                continue;
            }
            // The layers of a body on all turns matter only from here on.
            if let Some(outsider) = self.bodies.get_mut(&id).filter(|body| body.anchor.is_none()) {
                outsider.file_layers(view, absent);
            }
            let mover = &self.bodies[&id];
            for other_id in self.neighbours.near(id) {
                let other = &self.bodies[&other_id];
                // The layer for absent bodies would otherwise join what the user's layers keep apart.
                let is_masked = mover.mask & other.layer != 0
                    || (other.is_mover && other.mask & mover.layer != 0);
                for collider in &other.colliders {
                    let is_apart = match (mover.anchor, other.anchor) {
                        (Some(own), Some(anchor)) => {
                            !is_masked || !collider.sector.meets(anchor, own, view.period)
                        }
                        (None, Some(_)) => !is_masked || collider.sector.is_half(),
                        (_, None) => false,
                    };
                    wanted.extend(is_apart.then_some(((id, collider.rid), other_id)));
                }
            }
        }
        self.except(&wanted);
    }

    /// `wanted` gives each exception's collider's node.
    fn except(&mut self, wanted: &FxHashMap<(InstanceId, Rid), InstanceId>) {
        let mut server = PhysicsServer3D::singleton();
        for ((id, rid), is_ours) in self.exceptions.extract_if(|pair, _| !wanted.contains_key(pair))
        {
            if let Some(mover) =
                Gd::<PhysicsBody3D>::try_from_instance_id(id).ok().filter(|_| is_ours)
            {
                server.body_remove_collision_exception(mover.get_rid(), rid);
            }
        }
        for (&(id, rid), &other) in wanted {
            let mover = self.bodies[&id].physics_body();
            let Some(mover) = mover.filter(|_| !self.exceptions.contains_key(&(id, rid))) else {
                continue;
            };
            // Godot Physics keeps one exception per pair, so removing ours would remove the user's.
            let is_ours = !self.has_own_exception(mover, other, rid);
            if is_ours {
                server.body_add_collision_exception(mover.get_rid(), rid);
                // It may have been resting on the other.
                server.body_set_state(mover.get_rid(), BodyState::SLEEPING, &false.to_variant());
            }
            self.exceptions.insert((id, rid), is_ours);
        }
    }

    fn has_own_exception(&self, mover: &Gd<PhysicsBody3D>, other: InstanceId, rid: Rid) -> bool {
        let other = &self.bodies[&other];
        let Some(node) = other.physics_body().filter(|node| node.get_rid() == rid) else {
            return false;
        };
        // Exceptions are listed by node, so ours for its halves look the same as the user's.
        let is_ours = |rid| self.exceptions.get(&(mover.instance_id(), rid)) == Some(&true);
        let ours = other.colliders.iter().filter(|collider| is_ours(collider.rid)).count();
        mover.clone().get_collision_exceptions().count(node) > ours
    }
}

impl Drop for Bodies {
    fn drop(&mut self) {
        self.except(&FxHashMap::default());
    }
}

/// Switches an area off while it is absent, since areas ignore exceptions.
pub struct Sensor(Gd<Area3D>);

impl Sensor {
    pub fn new(area: Gd<Area3D>) -> Self {
        Self(area)
    }

    /// An area that watches the layer `absent` has asked to work on all turns.
    pub fn set_present(&self, is_present: bool, absent: u32) {
        let (mut server, rid) = (PhysicsServer3D::singleton(), self.0.get_rid());
        let own = (self.0.get_collision_layer(), self.0.get_collision_mask());
        let (layer, mask) = if is_present || own.1 & absent != 0 { own } else { (0, 0) };
        if (server.area_get_collision_layer(rid), server.area_get_collision_mask(rid))
            != (layer, mask)
        {
            server.area_set_collision_layer(rid, layer);
            server.area_set_collision_mask(rid, mask);
        }
    }
}

impl Drop for Sensor {
    fn drop(&mut self) {
        if self.0.is_instance_valid() {
            self.set_present(true, 0);
        }
    }
}
