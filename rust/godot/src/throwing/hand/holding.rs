//! Taking hold of a thing, and keeping hold of it.

use godot::classes::{CharacterBody3D, PhysicsBody3D, RigidBody3D};
use godot::prelude::*;

use super::{GRACE, HANDS, Held, ThrowHand};
use crate::grab::{Holder, ThrowGrabbable};
use crate::support::scene;
use crate::throwing::carry::{Carry, Truce};
use crate::throwing::reach::Target;

impl ThrowHand {
    pub(super) fn take(&mut self, target: Target) {
        self.drop_held();
        self.target = None;
        let (node, own_id, rider) = (target.node(), self.base().instance_id(), self.rider.clone());
        let others = HANDS.with(|hands| hands.in_world_of(&self.base(), |_| true));
        for mut other in others.into_iter().filter(|other| other.instance_id() != own_id) {
            if other.bind().get_held() == node {
                other.bind_mut().truces.clear();
                let _reentrant = self.base_mut();
                other.bind_mut().drop_held();
            }
        }
        // A handler may have freed it.
        let Some(node) = target.node() else { return };
        let carry = if let Target::Body(body) = &target { Some(self.pick_up(body)) } else { None };
        let anchor = node.to_local(self.pose().origin);
        let is_latched = self.grip_toggles && self.grip > 0.5;
        self.held = Some(Held { target: target.clone(), carry, anchor, is_latched });
        self.tick_haptics(1.0);
        let rider = rider.map(|rider| rider.instance_id());
        self.tell(&target, "grabbed", Some(Holder { hand: own_id, rider, trigger: self.trigger }));
        if node.is_instance_valid() {
            self.signals().grabbed().emit(&node);
        }
    }

    fn pick_up(&mut self, body: &Gd<RigidBody3D>) -> Carry {
        let grip_point = ThrowGrabbable::of(body).filter(|grabbable| grabbable.bind().snap);
        let grip_pose =
            grip_point.map_or(self.pose(), |point| point.get_global_transform().orthonormalized());
        self.truces.retain(|(truce, _)| !truce.is_with(body.instance_id()));
        let holder = scene::ancestor_of_type::<PhysicsBody3D>(&self.base());
        self.truces.extend(holder.map(|holder| (Truce::new(body, &holder), GRACE)));
        let offset = grip_pose.affine_inverse() * body.get_global_transform();
        let mut carry = Carry::new(body.clone(), self.base().instance_id(), offset);
        carry.follow(self.pose(), 0.0);
        carry
    }

    /// With the swing forgotten, the grip has to close before it can open. So what is held stays
    /// held, even if the player's hand is open when the tracking comes back.
    pub(super) fn wait_for_tracking(&mut self) {
        self.get_estimator().bind_mut().reset();
        self.held.iter_mut().for_each(|held| held.is_latched = false);
        self.was_lost = true;
        // The player may be moved meanwhile, which only a sample would tell.
        self.keep_hold(true, 0.0);
    }

    pub(super) fn keep_hold(&mut self, has_jumped: bool, step: f32) {
        let pose = self.pose();
        let Some(held) = &mut self.held else { return };
        let mut is_held = held.target.node().is_some();
        if let Some(mut grabbable) = held.target.grabbable() {
            let mut grabbable = grabbable.bind_mut();
            is_held &= grabbable.enabled;
            grabbable.holder.iter_mut().for_each(|holder| holder.trigger = self.trigger);
        }
        if let Some(carry) = held.carry.as_mut().filter(|_| is_held) {
            if let Some(rider) = self.rider.clone().filter(|_| has_jumped) {
                let feet = rider.get_global_position();
                let is_body = scene::is::<CharacterBody3D>(&rider.upcast());
                carry.fetch(
                    pose,
                    if is_body { Vector3 { y: pose.origin.y, ..feet } } else { pose.origin },
                );
            }
            is_held = carry.follow(pose, step) <= self.break_distance || self.was_lost;
        }
        if !is_held {
            self.drop_held();
        }
    }

    pub(super) fn tell(&mut self, target: &Target, signal: &str, holder: Option<Holder>) {
        if let Some(mut grabbable) = target.grabbable() {
            grabbable.bind_mut().holder = holder;
            let hand = self.to_gd().to_variant();
            let _reentrant = self.base_mut();
            grabbable.emit_signal(signal, &[hand]);
        }
    }
}
