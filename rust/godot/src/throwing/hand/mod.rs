mod aiming;
mod holding;

use godot::classes::notify::Node3DNotification;
use godot::classes::{CharacterBody3D, Material, XrController3D, XrOrigin3D};
use godot::prelude::*;

use super::carry::{Carry, Truce};
use super::estimator::ThrowEstimator;
use super::highlight::Highlight;
use super::reach::{Reach, Target};
use super::session;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::roster::Roster;
use crate::support::scene;

/// A thrown body passes through its thrower for this many seconds.
const GRACE: f32 = 0.5;

thread_local! {
    static HANDS: Roster<ThrowHand> = const { Roster::new() };
}

/// Grabs, carries and throws. Put it under an XRController3D.
///
/// Squeezing the grip takes the nearest RigidBody3D that is in `group` or has a ThrowGrabbable, the
/// nearest handle, or a ladder: any area or body in the group "climbable". To tune the throw, give
/// the hand a ThrowEstimator child.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct ThrowHand {
    /// How far from this node a thing's surface may be.
    #[export(range = (0.01, 1.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.12)]
    reach: f32,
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

    controller: Option<Gd<XrController3D>>,
    /// The body or the play space that it belongs to.
    rider: Option<Gd<Node3D>>,
    /// Whether the controller had no pose in the last frame.
    was_lost: bool,
    search: Reach,
    target: Option<(Target, Option<Highlight>)>,
    held: Option<Held>,
    /// Each with the seconds that it has left.
    truces: Vec<(Truce, f32)>,
    base: Base<Node3D>,
}

struct Held {
    target: Target,
    carry: Option<Carry>,
    /// Where the hand took hold, in the target's space.
    anchor: Vector3,
    /// Whether the next opening of the grip is to be ignored.
    is_latched: bool,
}

accessors! {
    ThrowHand,
    set {
        set_reach(reach: f32) in 0.01..=100.0;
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
        HANDS.with(|hands| hands.set_member(self.to_gd(), true));
        self.controller = scene::ancestor_of_type(&self.base());
        let body = scene::ancestor_of_type::<CharacterBody3D>(&self.base()).map(Gd::upcast);
        self.rider =
            body.or_else(|| scene::ancestor_of_type::<XrOrigin3D>(&self.base()).map(Gd::upcast));
        if self.base().get_process_priority() == 0 && !scene::is_editor() {
            // After whatever moves the player.
            self.base_mut().set_process_priority(10);
        }
    }

    fn on_frame(&mut self, delta: f64) {
        if scene::is_editor() {
            return;
        }
        if self.controller.as_ref().is_some_and(|controller| session::is_lost(controller)) {
            return self.wait_for_tracking();
        }
        if let Some(controller) =
            self.controller.clone().filter(|controller| controller.get_is_active())
        {
            (self.grip, self.trigger) =
                (controller.get_float("grip"), controller.get_float("trigger"));
        }
        let (mut estimator, grip) = (self.get_estimator(), self.grip);
        let (was_gripping, has_jumped, is_gripping) = {
            let (_reentrant, mut estimator) = (self.base_mut(), estimator.bind_mut());
            (estimator.is_gripping(), estimator.sample_self(delta, grip), estimator.is_gripping())
        };
        let has_jumped = std::mem::take(&mut self.was_lost) || has_jumped;
        self.keep_hold(has_jumped, delta as f32);
        match (was_gripping, is_gripping) {
            (false, true) if self.held.is_none() => _ = self.grab_nearest(),
            (true, false) => match &mut self.held {
                Some(held) if held.is_latched => held.is_latched = false,
                _ => self.release(),
            },
            _ => {}
        }
    }

    fn on_tick(&mut self, delta: f64) {
        if scene::is_editor() {
            return;
        }
        let (pose, held) = (self.pose(), self.get_held().map(|node| node.instance_id()));
        self.truces.retain_mut(|(truce, left)| {
            *left =
                if held.is_some_and(|id| truce.is_with(id)) { GRACE } else { *left - delta as f32 };
            *left > 0.0
        });
        match self.held.as_mut().filter(|_| held.is_some()) {
            Some(Held { carry: Some(carry), .. }) => carry.steer(pose, delta as f32),
            Some(_) => {}
            None => self.aim(),
        }
    }

    fn on_exit(&mut self) {
        self.drop_held();
        self.target = None;
        self.truces.clear();
        (self.controller, self.rider) = (None, None);
        HANDS.with(|hands| hands.set_member(self.to_gd(), false));
    }
}

#[godot_api(secondary)]
impl ThrowHand {
    /// The body, handle or ladder in the hand, or null.
    #[func]
    pub fn get_held(&self) -> Option<Gd<Node3D>> {
        self.held.as_ref()?.target.node()
    }

    /// What squeezing the grip would take, or null.
    #[func]
    pub fn get_target(&self) -> Option<Gd<Node3D>> {
        self.target.as_ref()?.0.node()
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
    #[func]
    fn grab(&mut self, what: Gd<Node3D>) -> bool {
        let target = Target::of(what, &self.group).filter(|target| target.node().is_some());
        target.filter(|_| self.base().is_inside_tree()).map(|target| self.take(target)).is_some()
    }

    /// Lets go, and throws a body as the estimator says.
    #[func]
    pub fn release(&mut self) {
        let Some(body) = self.get_held() else { return self.drop_held() };
        let estimator = self.get_estimator();
        let lever =
            estimator.bind().get_lever_velocity(body.get_global_position()) * self.lever_arm;
        let (velocity, spin) =
            (estimator.bind().get_linear_velocity(), estimator.bind().get_angular_velocity());
        self.release_with(velocity + lever, spin);
    }

    /// Lets go, and gives a body this motion.
    #[func]
    pub fn release_with(&mut self, velocity: Vector3, spin: Vector3) {
        let Some(mut held) = self.held.take() else { return };
        let what = held.target.node();
        if let Some(mut carry) = held.carry.take().filter(|_| what.is_some()) {
            let is_sound = velocity.is_finite() && spin.is_finite();
            carry.set_motion(
                if is_sound { velocity } else { Vector3::ZERO },
                if is_sound { spin } else { Vector3::ZERO },
            );
        }
        self.tell(&held.target, "released", None);
        self.signals().released().emit(what.filter(Gd::is_instance_valid).as_ref());
    }
}

impl ThrowHand {
    pub fn can_grab(&self, node: Gd<Node3D>) -> bool {
        Target::of(node, &self.group).is_some_and(|target| !matches!(target, Target::Ladder(_)))
    }

    /// Whether it holds a handle that moves its player.
    pub fn is_carried(&self) -> bool {
        matches!(&self.held, Some(Held { target: Target::Handle(handle), .. })
            if handle.is_instance_valid() && handle.bind().carries_holder)
    }

    /// How its player has to move for it to be back where it took hold of a ladder.
    pub fn ladder_pull(&self) -> Option<Vector3> {
        let held = self.held.as_ref().filter(|held| matches!(held.target, Target::Ladder(_)))?;
        Some(held.target.node()?.to_global(held.anchor) - self.pose().origin)
    }

    fn pose(&self) -> Transform3D {
        self.base().get_global_transform().orthonormalized()
    }

    fn drop_held(&mut self) {
        self.release_with(Vector3::ZERO, Vector3::ZERO);
    }

    fn grab_nearest(&mut self) -> Option<()> {
        let (target, _) = self.target.take()?;
        target.node().map(|_| self.take(target))
    }
}
