//! Taking hold of a thing, and keeping hold of it.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::{CharacterBody3D, PhysicsBody3D, RigidBody3D};
use godot::prelude::*;

use super::{GRACE, Held, ThrowHand};
use crate::grab::{Hold, Target, ThrowGrabbable};
use crate::support::roster::Roster;
use crate::support::{scene, signals};
use crate::throwing::carry::Carry;
use crate::throwing::collision_exception::CollisionException;
use crate::throwing::grasp::Grasp;

impl ThrowHand {
    pub(super) fn grab_target(&mut self) {
        if let Some(target) = self.aim.take() {
            self.take(target, None, self.far_spot);
        }
    }

    /// Without a `point`, the nearest is taken.
    pub(super) fn take(
        &mut self,
        target: Target,
        point: Option<Gd<ThrowGrabbable>>,
        far_spot: Option<Vector3>,
    ) -> Option<()> {
        self.drop_held();
        self.aim.take();
        self.make_way(&target);
        let node = target.node()?;
        let point = point.filter(Gd::is_instance_valid);
        let point = point.or_else(|| self.seeker().grab_point(&target, self.focus()));
        let carry = match &target {
            Target::Body(body) => Some(self.pick_up(body, point.as_ref(), far_spot)),
            _ => None,
        };
        let hand = self.to_gd().upcast();
        let hold = Hold::new(target, point.clone(), &hand, self.rider.clone(), self.trigger)?;
        self.held = Some(Held { hold, carry, is_latched: self.grip_toggles && self.grip > 0.5 });
        self.tick_haptics(1.0);
        ThrowGrabbable::tell(point, "grabbed", &hand);
        signals::send_with(self.base().instance_id(), "grabbed", &node);
        Some(())
    }

    /// The other hands that hold a body, each with its carry.
    fn others_on(&self, body: &Gd<RigidBody3D>) -> Vec<(Gd<Self>, Rc<RefCell<Carry>>)> {
        let own = self.base().instance_id();
        let others = Roster::<ThrowHand>::in_world_of(&self.base(), |_| true);
        let with_carry = |other: Gd<Self>| {
            let is_on_it = other.bind().get_held() == Some(body.clone().upcast());
            let carry = other.bind().held.as_ref().filter(|_| is_on_it)?.carry.clone()?;
            Some((other, carry))
        };
        others
            .into_iter()
            .filter(|other| other.instance_id() != own)
            .filter_map(with_carry)
            .collect()
    }

    /// A two-handed body keeps the first hand that is on it. All others let go.
    fn make_way(&mut self, target: &Target) {
        let mut rivals = Vec::new();
        if let (Target::Body(body), Some(_)) = (target, target.node()) {
            let is_shared = ThrowGrabbable::is_two_handed(body);
            for (other, carry) in self.others_on(body) {
                let stays = is_shared && carry.borrow().is_led_by(other.instance_id());
                if !stays {
                    rivals.push(other);
                }
            }
        }
        let _reentrant = self.base_mut();
        Hold::make_way(target);
        for mut rival in rivals.into_iter().filter(Gd::is_instance_valid) {
            rival.bind_mut().drop_held();
        }
    }

    fn pick_up(
        &mut self,
        body: &Gd<RigidBody3D>,
        point: Option<&Gd<ThrowGrabbable>>,
        far_spot: Option<Vector3>,
    ) -> Rc<RefCell<Carry>> {
        let holder = scene::ancestor_of_type::<PhysicsBody3D>(&self.base());
        self.collision_exceptions
            .retain(|(collision_exception, _)| !collision_exception.is_with(body.instance_id()));
        self.collision_exceptions
            .extend(holder.map(|holder| (CollisionException::between(body, &holder), GRACE)));

        let (hand, place) = (self.to_gd().upcast(), body.get_global_transform());
        let mut grasp = match point.filter(|point| point.bind().snap) {
            Some(point) => Grasp::snapped(hand, place, point.get_global_transform()),
            None => Grasp::as_found(hand, place),
        };
        if let Some(spot) = far_spot {
            grasp = grasp.fetched(place, spot);
        }
        let shared = self.others_on(body).pop().map(|(_, carry)| carry);
        let carry = shared.unwrap_or_else(|| Rc::new(RefCell::new(Carry::new(body.clone()))));
        carry.borrow_mut().join(grasp);
        carry
    }

    /// The carry of what it holds, unless another hand sees to that.
    pub(super) fn led_carry(&self) -> Option<Rc<RefCell<Carry>>> {
        let carry = self.held.as_ref()?.carry.clone();
        carry.filter(|carry| carry.borrow().is_led_by(self.base().instance_id()))
    }

    /// With the swing forgotten, the grip has to close before it can open. So what is held stays
    /// held, even if the player's hand is open when the tracking comes back.
    pub(super) fn wait_for_tracking(&mut self) {
        self.get_estimator().bind_mut().reset();
        if let Some(held) = &mut self.held {
            held.is_latched = false;
        }
        self.was_lost = true;
        // The player may be moved meanwhile, which only a sample would tell.
        self.keep_hold(true, 0.0);
    }

    pub(super) fn keep_hold(&mut self, has_jumped: bool, step: f32) {
        let (at, trigger) = (self.pose().origin, self.trigger);
        let Some(held) = &mut self.held else { return };
        let is_held = held.hold.keep(at, trigger) && self.keep_up(has_jumped, step);
        if !is_held {
            self.drop_held();
        }
    }

    /// Moves a body with the hand. Returns false if it has been torn away.
    fn keep_up(&self, has_jumped: bool, step: f32) -> bool {
        let Some(carry) = self.held.as_ref().and_then(|held| held.carry.as_ref()) else {
            return true;
        };
        let mut carry = carry.borrow_mut();
        if !carry.is_led_by(self.base().instance_id()) {
            return self.was_lost || !carry.is_torn();
        }
        if let Some(rider) = self.rider.clone().filter(|_| has_jumped) {
            let (feet, at) = (rider.get_global_position(), self.pose().origin);
            let is_body = scene::is::<CharacterBody3D>(&rider.upcast());
            carry.fetch(if is_body { Vector3 { y: at.y, ..feet } } else { at });
        }
        carry.follow(step) <= self.break_distance || self.was_lost
    }
}
