//! The shared bodies of one peer. It leads some, and reports where its physics takes them. It follows the rest.

mod claiming;
mod following;
mod leading;

use std::collections::BTreeMap;
use std::ops::RangeBounds;

use following::Follower;
use godot::classes::RigidBody3D;
use godot::prelude::*;
use leading::Leader;
use rustc_hash::FxHashMap;
use shikake_core::sharing::{Due, Key, MAX_BODIES, Replica, Seat};

use super::connection::SERVER;
use super::rig::{self, Rig};
use super::shared::ShikakeShared;
use super::turns::Axes;
use crate::support::{authority, scene, signals};

/// Whether this peer simulates a body for everyone, or copies another's.
enum Role {
    Leads(Leader),
    Follows(Follower),
}

struct Body {
    node: Gd<RigidBody3D>,
    marker: Option<InstanceId>,
    parent: Option<InstanceId>,
    /// Whether it is one of Godot XR Tools' pickables.
    is_pickable: bool,
    /// What holds it on this peer, as of this tick.
    holder: Option<Gd<Node>>,
    role: Role,
    /// Who leads it, and since when on the common clock.
    leader: Option<(Seat, f64)>,
    /// When this peer's player last had a hand in its motion.
    touched_at: f64,
}

impl Body {
    fn find_holder(&self) -> Option<Gd<Node>> {
        rig::holder_of(&self.node.clone().upcast(), self.is_pickable)
    }

    fn is_usable(&self) -> bool {
        self.node.is_instance_valid() && self.node.is_inside_tree()
    }

    /// Brings its role into line with who leads it.
    fn settle_role(&mut self, key: Key, replica: &Replica) {
        let seat = replica.leader_of(key);
        if self.leader.is_some_and(|(old, _)| old == seat) {
            return;
        }
        let is_first = self.leader.replace((seat, replica.now())).is_none();
        let peer = replica.members().get(&seat).map_or(SERVER, |member| member.peer);
        match (&mut self.role, replica.leads(key)) {
            (Role::Follows(follower), true) => {
                follower.stop(&mut self.node, self.holder.is_some());
                self.role = Role::Leads(Leader::of(&self.node));
            }
            (Role::Leads(_), false) => self.role = Role::Follows(Follower::after_leading()),
            _ => {}
        }
        authority::share(self.node.instance_id(), (!replica.leads(key)).then_some(peer));
        if let Some(marker) = self.marker.filter(|_| !is_first) {
            signals::send_with(marker, "owner_changed", &peer);
        }
    }
}

/// Whatever ends its sharing, it is left to this peer's physics.
impl Drop for Body {
    fn drop(&mut self) {
        authority::unshare(self.node.instance_id_unchecked());
        if self.is_usable()
            && let Role::Follows(follower) = &mut self.role
        {
            follower.stop(&mut self.node, false);
        }
    }
}

#[derive(Default)]
pub struct Bodies {
    all: BTreeMap<Key, Body>,
    keys: FxHashMap<InstanceId, Key>,
    ticks: usize,
}

impl Bodies {
    pub fn add(&mut self, key: Key, node: Gd<RigidBody3D>, replica: &mut Replica) {
        // It keeps its key when it is reparented.
        if !node.is_instance_valid() || self.keys.contains_key(&node.instance_id()) {
            return;
        }
        self.forget_unusable(replica, key..=key);
        let marker =
            scene::all_children(&node).find_map(|child| child.try_cast::<ShikakeShared>().ok());
        if let Some(other) = self.all.get(&key) {
            let other = scene::describe(&other.node.clone().upcast());
            return scene::error(
                &node.upcast(),
                format!(
                    "it is not shared, since its path has the same hash as {other}. Rename one"
                ),
            );
        }
        if !replica.add_body(key, marker.as_ref().is_none_or(|it| it.bind().can_be_snatched)) {
            return scene::error(
                &node.upcast(),
                format!("it is not shared, since the limit is {MAX_BODIES} bodies"),
            );
        }
        self.keys.insert(node.instance_id(), key);
        let mut body = Body {
            marker: marker.map(|marker| marker.instance_id()),
            parent: node.get_parent().map(|parent| parent.instance_id()),
            is_pickable: node.has_method("get_picked_up_by"),
            holder: None,
            role: Role::Follows(Follower::default()),
            leader: None,
            touched_at: f64::MIN,
            node,
        };
        body.settle_role(key, replica);
        self.all.insert(key, body);
    }

    /// `wanted`, or one that follows from it if that is taken.
    pub fn free_key(&self, mut wanted: Key) -> Key {
        while self.all.contains_key(&wanted) {
            wanted = wanted.and("again");
        }
        wanted
    }

    /// For a body that the host has freed.
    pub fn free(&mut self, key: Key) {
        if let Some(mut body) = self.all.remove(&key) {
            self.keys.remove(&body.node.instance_id_unchecked());
            if body.node.is_instance_valid() {
                body.node.queue_free();
            }
        }
    }

    fn forget_unusable(&mut self, replica: &mut Replica, keys: impl RangeBounds<Key>) {
        let is_over = |_: &Key, body: &mut Body| {
            !(body.is_usable() && body.marker.is_none_or(|it| it.lookup_validity()))
        };
        for (key, body) in self.all.extract_if(keys, is_over) {
            self.keys.remove(&body.node.instance_id_unchecked());
            // A body that goes with its whole level is not gone from the guests' copies of that.
            replica.remove_body(
                key,
                !body.node.is_instance_valid()
                    && body.parent.is_some_and(|it| it.lookup_validity()),
            );
        }
    }

    /// Takes up the states that have become due.
    pub fn take_due(&mut self, replica: &mut Replica, axes: &Axes) {
        for Due { key, owner, state, late } in replica.take_due() {
            let Some(body) = self.all.get_mut(&key).filter(|body| body.is_usable()) else {
                continue;
            };
            body.settle_role(key, replica);
            if let Role::Follows(follower) = &mut body.role {
                follower.aim(&mut body.node, owner, state, late);
                axes.put(&body.node.clone().upcast(), state.turn);
            }
        }
    }

    pub fn advance(&mut self, replica: &mut Replica, rig: Option<&Rig>, axes: &Axes, step: f32) {
        self.ticks += 1;
        let checked = self.ticks % self.all.len().max(1);
        for (index, (&key, body)) in
            self.all.iter_mut().enumerate().filter(|(_, (_, it))| it.is_usable())
        {
            body.settle_role(key, replica);
            match &mut body.role {
                Role::Follows(follower) => follower.advance(&mut body.node, axes, step),
                Role::Leads(_) => body.lead(key, replica, (rig, axes), step, index == checked),
            }
        }
    }

    pub fn show_held(&mut self, replica: &Replica, ahead: f64, delta: f32) {
        for body in self.all.values_mut() {
            // A hand of this peer's may have taken it since the last tick.
            if matches!(&body.role, Role::Follows(it) if it.is_held())
                && body.is_usable()
                && body.find_holder().is_none()
                && let Role::Follows(follower) = &mut body.role
            {
                follower.show_held(&mut body.node, replica, ahead, delta);
            }
        }
    }
}
