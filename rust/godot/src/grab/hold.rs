//! One hand's hold on one thing.

use godot::classes::{CharacterBody3D, XrOrigin3D};
use godot::prelude::*;

use super::grabbable::Holder;
use super::{Target, ThrowGrabbable};
use crate::support::globals;
use crate::support::scene;

/// The hands that are on ladders, in the order in which they took hold.
#[derive(Default)]
struct Climbers(Vec<Holder>);

/// The body or the play space that a hand belongs to.
pub fn rider_of(hand: &Node) -> Option<Gd<Node3D>> {
    let body = scene::ancestor_of_type::<CharacterBody3D>(hand).map(Gd::upcast);
    body.or_else(|| scene::ancestor_of_type::<XrOrigin3D>(hand).map(Gd::upcast))
}

/// It lasts from a grab to its release. Dropping it lets go.
pub struct Hold {
    pub target: Target,
    point: Option<Gd<ThrowGrabbable>>,
    holder: Holder,
    /// Where the hand took hold, in the target's space.
    anchor: Vector3,
}

impl Hold {
    /// A handle has one hand at a time. This has any other let go, which runs users' handlers.
    pub fn make_way(target: &Target) {
        let Target::Handle(handle) = target else { return };
        let rival = handle.is_instance_valid().then(|| handle.bind().get_hand());
        if let Some(mut rival) = rival.flatten() {
            rival.call("release", &[]);
        }
    }

    /// `None` if the target is gone. The hand is to emit the point's `grabbed`.
    pub fn new(
        target: Target,
        mut point: Option<Gd<ThrowGrabbable>>,
        hand: &Gd<Node3D>,
        rider: Option<Gd<Node3D>>,
        trigger: f32,
    ) -> Option<Self> {
        let anchor = target.node()?.to_local(hand.get_global_position());
        let rider = rider.map(|rider| rider.instance_id());
        let holder = Holder { hand: hand.instance_id(), rider, trigger };
        if let Some(point) = &mut point {
            point.bind_mut().holders.push(holder);
        }
        if target.is_ladder() {
            globals::with(|Climbers(climbers)| climbers.push(holder));
        }
        Some(Self { target, point, holder, anchor })
    }

    pub fn point(&self) -> Option<Gd<ThrowGrabbable>> {
        self.point.as_ref().filter(|point| point.is_instance_valid()).cloned()
    }

    /// For every frame. Returns whether the hand may hold on.
    pub fn keep(&mut self, at: Vector3, trigger: f32) -> bool {
        let Some(node) = self.target.node() else { return false };
        if self.target.is_ladder() && !self.leads_climb() {
            self.anchor = node.to_local(at);
        }
        let Some(mut point) = self.point() else { return true };
        let mut point = point.bind_mut();
        let own = point.holders.iter_mut().filter(|holder| holder.hand == self.holder.hand);
        for holder in own {
            holder.trigger = trigger;
        }
        point.enabled
    }

    /// Whether it is on a handle that moves its player.
    pub fn is_carried(&self) -> bool {
        matches!(self.target, Target::Handle(_))
            && self.point().is_some_and(|handle| handle.bind().carries_holder)
    }

    /// How its player has to move for the hand to be back where it took hold of a ladder.
    pub fn ladder_pull(&self, at: Vector3) -> Option<Vector3> {
        let ladder = self.target.node().filter(|_| self.leads_climb())?;
        Some(ladder.to_global(self.anchor) - at)
    }

    /// Of a player's hands, the last to take a ladder does the pulling.
    fn leads_climb(&self) -> bool {
        globals::read(|Climbers(climbers)| {
            let last = climbers.iter().rfind(|climber| climber.rider == self.holder.rider);
            last.is_some_and(|last| last.hand == self.holder.hand)
        })
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let is_other = |holder: &Holder| holder.hand != self.holder.hand;
        globals::with(|Climbers(climbers)| climbers.retain(is_other));
        if let Some(mut point) = self.point() {
            point.bind_mut().holders.retain(is_other);
        }
    }
}
