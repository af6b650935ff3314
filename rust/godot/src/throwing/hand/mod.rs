mod aiming;
mod holding;
mod sensing;

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::Material;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use shikake_core::throwing::hand::Joints;

use super::carry::Carry;
use super::collision_exception::CollisionException;
use super::controller::Controller;
use super::estimator::ThrowEstimator;
use crate::grab::{self, Aim, Hold, Reach, ThrowGrabbable};
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::roster::Roster;
use crate::support::{scene, signals, threads};

/// A thrown body passes through its thrower for this many seconds.
const GRACE: f32 = 0.5;

/// Grabs, carries and throws. Put it under an XRController3D.
///
/// Squeezing the grip takes the nearest RigidBody3D that is in `group` or has a ThrowGrabbable, the
/// nearest handle, or a ladder: any area or body in the group "climbable". To tune the throw, give
/// the hand a ThrowEstimator child, and to see it, a ThrowHandModel. When the player puts the
/// controller down and OpenXR tracks their bare hand, it follows that, and a pinch or a grasp grips.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct ThrowHand {
    /// How far from this node a thing's surface may be.
    #[export(range = (0.01, 1.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.12)]
    reach: f32,
    /// From how far away it fetches a body that it points at. At 0 it does not.
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    distance_reach: f32,
    /// Rigid bodies in this group can be grabbed without a ThrowGrabbable.
    #[export]
    #[init(val = "grabbable".into())]
    group: StringName,
    /// The physics layers that are searched. The last is left out, since turn space hides things there.
    #[export(flags_3d_physics)]
    #[init(val = 0x7FFF_FFFF)]
    pub collision_mask: u32,
    /// A body that is stuck this far behind the hand is dropped.
    #[export(range = (0.05, 3.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.8)]
    break_distance: f32,
    /// How much of the hand's spin goes into the speed of a body that is held away from it.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    lever_arm: f32,
    /// The hand keeps hold when the grip first opens. Squeezing and opening it again lets go.
    #[export]
    grip_toggles: bool,

    /// Whether what could be grabbed is highlighted.
    #[export_group(name = "Feedback")]
    #[export]
    #[init(val = true)]
    highlight: bool,
    /// Laid over it. When unset, it is a warm glow.
    #[export]
    highlight_material: Option<Gd<Material>>,
    /// The strength of the tick on coming within reach, and on grabbing.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.4)]
    haptic_strength: f32,

    /// From 0 to 1. It follows the controller above the hand; without one, set it yourself.
    #[var(set)]
    pub grip: f32,
    /// As `grip`. It is passed on to a handle.
    #[var(set)]
    pub trigger: f32,

    controller: Option<Controller>,
    /// The body or the play space that it belongs to.
    rider: Option<Gd<Node3D>>,
    /// Whether the controller had no pose in the last frame.
    was_lost: bool,
    bare: Option<Bare>,
    search: Reach,
    aim: Aim,
    /// If it aims at a body from afar: the place on that which is to come to the hand.
    far_spot: Option<Vector3>,
    held: Option<Held>,
    /// Each with the seconds that it has left.
    collision_exceptions: Vec<(Rc<CollisionException>, f32)>,
    base: Base<Node3D>,
}

/// A hand without a controller.
struct Bare {
    joints: Joints,
    /// Where the user had put the node, to put it back.
    own_transform: Transform3D,
}

/// What a hand has, and how it carries that if it is a body.
struct Held {
    hold: Hold,
    /// Two hands on one body share it.
    carry: Option<Rc<RefCell<Carry>>>,
    /// Whether the next opening of the grip is to be ignored.
    is_latched: bool,
}

accessors! {
    ThrowHand,
    set {
        set_reach(reach: f32) in 0.01..=100.0;
        set_distance_reach(distance_reach: f32) in 0.0..=100.0;
        set_break_distance(break_distance: f32) in 0.05..=1000.0;
        set_lever_arm(lever_arm: f32) in 0.0..=1.0;
        set_haptic_strength(haptic_strength: f32) in 0.0..=1.0;
        set_grip(grip: f32) in 0.0..=1.0;
        set_trigger(trigger: f32) in 0.0..=1.0;
    }
    with {
        /// The hand has taken a body, a handle or a ladder.
        #[signal]
        fn grabbed(what: Gd<Node3D>);
        /// The hand has let go. `what` is null if it was freed, and a thrown body already has its velocity.
        #[signal]
        fn released(what: Option<Gd<Node3D>>);
    }
}

#[godot_api]
impl INode3D for ThrowHand {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }
}

impl Lifecycle for ThrowHand {
    const FRAMES: bool = true;
    const TICKS: bool = true;

    fn on_enter(&mut self) {
        Roster::<ThrowHand>::set_member(self.to_gd(), true);
        self.controller = Controller::above(&self.base());
        self.rider = grab::rider_of(&self.base());
        if self.base().get_process_priority() == 0 && !scene::is_editor() {
            // After whatever moves the player.
            self.base_mut().set_process_priority(10);
        }
    }

    fn on_ready(&mut self) {
        let hand = self.to_gd().upcast::<Node3D>();
        self.aim.precompile(&hand, self.highlight_material.clone());
    }

    fn on_frame(&mut self, delta: f64) {
        if scene::is_editor() {
            return;
        }
        if !self.sense() {
            return self.wait_for_tracking();
        }
        let (mut estimator, grip, is_bare) = (self.get_estimator(), self.grip, self.is_bare());
        let (was_gripping, has_jumped, is_gripping) = {
            let (_reentrant, mut estimator) = (self.base_mut(), estimator.bind_mut());
            let was_gripping = estimator.is_gripping();
            (was_gripping, estimator.sample_self(delta, grip, is_bare), estimator.is_gripping())
        };
        let has_jumped = std::mem::take(&mut self.was_lost) || has_jumped;
        self.keep_hold(has_jumped, delta as f32);
        match (was_gripping, is_gripping) {
            (false, true) if self.held.is_none() => self.grab_target(),
            (true, false) => match &mut self.held {
                Some(held) if held.is_latched => held.is_latched = false,
                _ => self.throw(),
            },
            _ => {}
        }
    }

    fn on_tick(&mut self, delta: f64) {
        if scene::is_editor() {
            return;
        }
        let held = self.get_held().map(|node| node.instance_id());
        self.collision_exceptions.retain_mut(|(collision_exception, left)| {
            *left = if held.is_some_and(|id| collision_exception.is_with(id)) {
                GRACE
            } else {
                *left - delta as f32
            };
            *left > 0.0
        });
        if held.is_none() {
            self.aim();
        } else if let Some(carry) = self.led_carry().filter(|_| delta > 0.0) {
            carry.borrow_mut().steer(delta as f32);
        }
    }

    fn on_exit(&mut self) {
        self.drop_held();
        self.aim.take();
        self.collision_exceptions.clear();
        self.end_bare();
        (self.controller, self.rider) = (None, None);
        Roster::<ThrowHand>::set_member(self.to_gd(), false);
    }
}

#[godot_api(secondary)]
impl ThrowHand {
    /// The body, handle or ladder in the hand, or null.
    #[func]
    pub fn get_held(&self) -> Option<Gd<Node3D>> {
        self.held.as_ref()?.hold.target.node()
    }

    /// What squeezing the grip would take, or null.
    #[func]
    pub fn get_target(&self) -> Option<Gd<Node3D>> {
        self.aim.node()
    }

    /// The ThrowGrabbable by which it holds a body, the handle that it holds, or null.
    #[func]
    fn get_grab_point(&self) -> Option<Gd<ThrowGrabbable>> {
        self.held.as_ref()?.hold.point()
    }

    /// Whether it follows a bare hand, and not a controller.
    #[func]
    pub fn is_bare(&self) -> bool {
        self.bare.is_some()
    }

    /// Whether it holds a handle that moves its player.
    #[func]
    pub fn is_carried(&self) -> bool {
        self.held.as_ref().is_some_and(|held| held.hold.is_carried())
    }

    /// Whether it holds a ladder.
    #[func]
    pub fn is_climbing(&self) -> bool {
        self.held.as_ref().is_some_and(|held| held.hold.target.is_ladder())
    }

    /// How far to move its player, in world space, for it to be back where it took hold of a ladder.
    /// Of one player's hands, only the last to take hold pulls, so their pulls can be added.
    #[func]
    pub fn get_ladder_pull(&self) -> Vector3 {
        let pull = |held: &Held| held.hold.ladder_pull(self.pose().origin);
        self.held.as_ref().and_then(pull).unwrap_or_default()
    }

    /// The hand's first ThrowEstimator child, or else a hidden one of its own.
    #[func]
    pub fn get_estimator(&mut self) -> Gd<ThrowEstimator> {
        let child = scene::all_children(&self.base()).find_map(|child| child.try_cast().ok());
        let mut estimator: Gd<ThrowEstimator> = child.unwrap_or_else(|| {
            let own = ThrowEstimator::new_alloc();
            scene::add_internal(&mut self.base_mut(), &own);
            own
        });
        estimator.bind_mut().is_driven = true;
        estimator
    }

    /// Takes a body, a ThrowGrabbable or a ladder, even from another hand, and holds it until the grip
    /// opens. Returns false if it cannot be grabbed.
    #[func(gd_self)]
    fn grab(mut this: Gd<Self>, what: Gd<Node3D>) -> bool {
        threads::may_call(&this, "grab") && signals::during_call(|| this.bind_mut().take_node(what))
    }

    /// Lets go, and throws a body as the estimator says, unless another hand still holds it.
    #[func(gd_self)]
    fn release(mut this: Gd<Self>) {
        if threads::may_call(&this, "release") {
            signals::during_call(|| this.bind_mut().throw());
        }
    }

    /// Lets go, and gives a body this motion, unless another hand still holds it.
    #[func(gd_self)]
    fn release_with(mut this: Gd<Self>, velocity: Vector3, spin: Vector3) {
        if threads::may_call(&this, "release_with") {
            signals::during_call(|| this.bind_mut().let_go(velocity, spin));
        }
    }
}

impl ThrowHand {
    fn take_node(&mut self, what: Gd<Node3D>) -> bool {
        let target = self.seeker().target(what.clone()).filter(|target| target.node().is_some());
        let target = target.filter(|_| self.base().is_inside_tree());
        target.map(|target| self.take(target, what.try_cast().ok(), None)).is_some()
    }

    fn throw(&mut self) {
        let carry = self.held.as_ref().and_then(|held| held.carry.clone());
        let Some((body, carry)) = self.get_held().zip(carry) else { return self.drop_held() };
        let estimator = self.get_estimator();
        let lever =
            estimator.bind().get_lever_velocity(body.get_global_position()) * self.lever_arm;
        let (velocity, spin) =
            (estimator.bind().get_linear_velocity(), estimator.bind().get_angular_velocity());
        let velocity = carry.borrow_mut().share_throw(velocity + lever);
        drop(carry);
        self.let_go(velocity, spin);
    }

    pub fn let_go(&mut self, velocity: Vector3, spin: Vector3) {
        let Some(Held { hold, carry, .. }) = self.held.take() else { return };
        let (what, point) = (hold.target.node(), hold.point());
        drop(hold);
        if let Some(carry) = carry {
            carry.borrow_mut().leave(self.base().instance_id(), velocity, spin);
        }
        ThrowGrabbable::tell(point, "released", &self.to_gd().upcast());
        signals::send_with_nullable(self.base().instance_id(), "released", what);
    }

    pub fn can_grab(&self, node: Gd<Node3D>) -> bool {
        self.seeker().target(node).is_some_and(|target| !target.is_ladder())
    }

    /// In this node's space, while it follows a bare hand.
    pub fn joints(&self) -> Option<Joints> {
        self.bare.as_ref().map(|bare| bare.joints)
    }

    fn pose(&self) -> Transform3D {
        self.base().get_global_transform().orthonormalized()
    }

    fn drop_held(&mut self) {
        self.let_go(Vector3::ZERO, Vector3::ZERO);
    }
}
