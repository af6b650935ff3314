use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::{Aim, Hold, Reach, Seeker, Target, ThrowGrabbable, rider_of};
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::{scene, signals, threads, tracking};

/// Lets a hand of any rig hold handles, ladders and rides. Put it at the hand.
///
/// It reads no input. Call `grab(get_target())` as the hand closes, and `release()` as it opens.
/// While `is_carried()`, leave the player to the ride. While `is_climbing()`, move them by
/// `get_ladder_pull()`. To carry and throw bodies, use a ThrowHand instead.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct ShikakeHolder {
    /// How far from this node a handle or a ladder may be.
    #[export(range = (0.01, 1.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.12)]
    reach: f32,
    /// The physics layers that are searched for ladders.
    #[export(flags_3d_physics)]
    #[init(val = 0x7FFF_FFFF)]
    collision_mask: u32,
    /// What a ride moves, with its origin at the player's feet. When unset, it is the CharacterBody3D
    /// above this node, or else the XROrigin3D.
    #[export]
    #[var(get)]
    rider: Option<Gd<Node3D>>,
    /// Whether a handle that is within reach glows.
    #[export]
    #[init(val = true)]
    highlight: bool,
    /// From 0 to 1. It is passed on to a handle, and brakes the railway.
    #[var(set)]
    trigger: f32,

    search: Reach,
    aim: Aim,
    hold: Option<Hold>,
    ride: Option<Ride>,
    base: Base<Node3D>,
}

/// The rider's motion, while they are carried.
#[derive(Default)]
struct Ride {
    place: Option<Vector3>,
    velocity: Vector3,
}

accessors! {
    ShikakeHolder,
    set {
        set_reach(reach: f32) in 0.01..=100.0;
        set_trigger(trigger: f32) in 0.0..=1.0;
    }
    get {
        get_rider(rider: Node3D);
    }
    with {
        /// It has taken a handle or a ladder.
        #[signal]
        fn grabbed(what: Gd<Node3D>);
        /// It has let go, or has been made to. `what` is null if it was freed.
        #[signal]
        fn released(what: Option<Gd<Node3D>>);
        /// A ride is about to move the rider. Turn off their walking and their gravity.
        #[signal]
        fn carry_started();
        /// The ride has left the rider, who was moving at this velocity.
        #[signal]
        fn carry_ended(velocity: Vector3);
    }
}

#[godot_api]
impl INode3D for ShikakeHolder {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }
}

impl Lifecycle for ShikakeHolder {
    const FRAMES: bool = true;
    const TICKS: bool = true;

    fn on_enter(&mut self) {
        if self.base().get_process_priority() == 0 {
            // After whatever moves the player.
            scene::set_priority(&mut self.base_mut(), 10);
        }
    }

    fn on_ready(&mut self) {
        let hand = self.to_gd().upcast::<Node3D>();
        self.aim.precompile(&hand, None);
    }

    fn on_frame(&mut self, delta: f64) {
        let (at, trigger) = (self.base().get_global_position(), self.trigger);
        if self.hold.as_mut().is_some_and(|hold| !hold.keep(at, trigger)) {
            return self.let_go();
        }
        if self.ride.is_some() {
            self.follow_ride(delta as f32);
        }
        self.tell_of_ride();
    }

    fn on_tick(&mut self, _delta: f64) {
        if self.hold.is_none() && !scene::is_editor() {
            let (hand, seeker) = (self.to_gd().upcast::<Node3D>(), self.seeker());
            let search =
                || self.search.nearest(&hand, hand.get_global_position(), self.reach, &seeker);
            let nearest = hand.is_visible().then(search).flatten();
            self.aim.set(nearest, self.highlight, None);
        }
    }

    fn on_exit(&mut self) {
        self.let_go();
        self.aim.take();
    }
}

#[godot_api(secondary)]
impl ShikakeHolder {
    /// The nearest handle or ladder within reach, or null.
    #[func]
    fn get_target(&self) -> Option<Gd<Node3D>> {
        self.aim.node()
    }

    /// The handle or ladder that it holds, or null.
    #[func]
    fn get_held(&self) -> Option<Gd<Node3D>> {
        self.hold.as_ref()?.target.node()
    }

    /// Takes a handle, even from another hand, or a ladder. Returns false for null or anything else.
    #[func(gd_self)]
    fn grab(mut this: Gd<Self>, what: Option<Gd<Node3D>>) -> bool {
        threads::may_call(&this, "grab") && signals::during_call(|| this.bind_mut().take(what))
    }

    /// Lets go.
    #[func(gd_self)]
    fn release(mut this: Gd<Self>) {
        if threads::may_call(&this, "release") {
            signals::during_call(|| this.bind_mut().let_go());
        }
    }

    /// Whether it holds a handle that moves the rider.
    #[func]
    fn is_carried(&self) -> bool {
        self.hold.as_ref().is_some_and(Hold::is_carried)
    }

    /// Whether it holds a ladder.
    #[func]
    fn is_climbing(&self) -> bool {
        self.hold.as_ref().is_some_and(|hold| hold.target.is_ladder())
    }

    /// How far to move the player, in world space, for the hand to be back where it took hold of a
    /// ladder. Of one rider's hands, only the last to take hold pulls, so their pulls can be added.
    #[func]
    fn get_ladder_pull(&self) -> Vector3 {
        let pull = |hold: &Hold| hold.ladder_pull(self.base().get_global_position());
        self.hold.as_ref().and_then(pull).unwrap_or_default()
    }
}

impl ShikakeHolder {
    fn take(&mut self, what: Option<Gd<Node3D>>) -> bool {
        let seeker = self.seeker();
        let target = what.and_then(|what| seeker.target(what));
        let is_possible = |target: &Target| target.node().is_some();
        let Some(target) = target.filter(is_possible).filter(|_| self.base().is_inside_tree())
        else {
            return false;
        };
        self.let_go();
        self.aim.take();
        {
            let _reentrant = self.base_mut();
            Hold::make_way(&target);
        }
        let Some(node) = target.node() else { return false };
        let point = seeker.grab_point(&target, Vector3::ZERO);
        let hand = self.to_gd().upcast::<Node3D>();
        self.hold = Hold::new(target, point.clone(), &hand, self.rider_in_use(), self.trigger);
        ThrowGrabbable::tell(point, "grabbed", &hand);
        signals::send_with(self.base().instance_id(), "grabbed", &node);
        self.tell_of_ride();
        true
    }

    fn let_go(&mut self) {
        let Some((what, point)) = self.hold.take().map(|hold| (hold.target.node(), hold.point()))
        else {
            return;
        };
        self.tell_of_ride();
        ThrowGrabbable::tell(point, "released", &self.to_gd().upcast());
        signals::send_with_nullable(self.base().instance_id(), "released", what);
    }

    fn seeker(&self) -> Seeker {
        let side = scene::ancestor_of_type(&self.base()).and_then(|it| tracking::side_of(&it));
        Seeker { bodies: None, side, mask: self.collision_mask }
    }

    fn rider_in_use(&self) -> Option<Gd<Node3D>> {
        self.get_rider().or_else(|| rider_of(&self.base()))
    }

    fn follow_ride(&mut self, step: f32) -> Option<()> {
        let rider = self.rider_in_use().filter(|rider| rider.is_inside_tree())?;
        let (place, ride) = (rider.get_global_position(), self.ride.as_mut()?);
        let last = ride.place.replace(place).filter(|_| step > 0.0)?;
        ride.velocity = (place - last) / step;
        Some(())
    }

    fn tell_of_ride(&mut self) {
        if !self.is_carried() {
            let ended = self.ride.take();
            if let Some(ride) = ended {
                signals::send_with(self.base().instance_id(), "carry_ended", &ride.velocity)
            }
        } else if self.ride.is_none() {
            self.ride = Some(Ride::default());
            signals::send(self.base().instance_id(), "carry_started");
        }
    }
}
