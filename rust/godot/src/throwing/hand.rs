use godot::classes::notify::Node3DNotification;
use godot::classes::{CharacterBody3D, Material, PhysicsBody3D, XrController3D, XrOrigin3D};
use godot::prelude::*;

use super::carry::{Carry, Truce};
use super::estimator::ThrowEstimator;
use super::highlight::Highlight;
use super::reach::{Reach, Target};
use crate::grab::Holder;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::{scene, shaders};

const GROUP: &str = "_shikake_hands";
/// A thrown body passes through its thrower for this many seconds.
const GRACE: f32 = 0.5;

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
        self.base_mut().add_to_group(GROUP);
        if self.base().get_process_priority() == 0 && !scene::is_editor() {
            // After whatever moves the player.
            self.base_mut().set_process_priority(10);
        }
    }

    fn on_frame(&mut self, delta: f64) {
        if scene::is_editor() {
            return;
        }
        // A hand that has lost its tracking keeps its grip, and so does not drop things.
        if let Some(controller) = self.controller().filter(|controller| controller.get_is_active())
        {
            (self.grip, self.trigger) =
                (controller.get_float("grip"), controller.get_float("trigger"));
        }
        let (mut estimator, grip) = (self.get_estimator(), self.grip);
        let was_gripping = estimator.bind().is_gripping();
        let has_jumped = {
            let _reentrant = self.base_mut();
            estimator.bind_mut().sample_self(delta, grip)
        };
        self.keep_hold(has_jumped);
        let is_gripping = estimator.bind().is_gripping();
        match (was_gripping, is_gripping) {
            (false, true) if self.held.is_none() => _ = self.grab_nearest(),
            (true, false) => self.release(),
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

    fn controller(&self) -> Option<Gd<XrController3D>> {
        scene::ancestor_of_type(&self.base())
    }

    fn drop_held(&mut self) {
        self.release_with(Vector3::ZERO, Vector3::ZERO);
    }

    fn aim(&mut self) {
        let hand = self.to_gd().upcast::<Node3D>();
        let nearest = self.search.nearest(&hand, self.reach, self.collision_mask, &self.group);
        let is_tracked =
            self.controller().is_none_or(|controller| controller.get_has_tracking_data());
        let nearest = nearest.filter(|_| is_tracked && hand.is_visible());
        if nearest.as_ref().and_then(Target::node) == self.get_target() {
            return;
        }
        self.target = None;
        let Some(target) = nearest else { return };
        let material = self.highlight_material.clone();
        let material =
            || material.unwrap_or_else(|| shaders::material("throw_highlight.gdshader").upcast());
        let lit = target.node().filter(|_| self.highlight && !matches!(target, Target::Ladder(_)));
        self.target = Some((target, lit.map(|node| Highlight::new(&node, material()))));
        self.tick_haptics(0.4);
    }

    fn grab_nearest(&mut self) -> Option<()> {
        let (target, _) = self.target.take()?;
        target.node().map(|_| self.take(target))
    }

    fn take(&mut self, target: Target) {
        self.drop_held();
        self.target = None;
        let (node, own_id, rider) = (target.node(), self.base().instance_id(), self.rider());
        let others = scene::in_same_world::<Self>(&self.base(), GROUP);
        for mut other in others.into_iter().filter(|other| other.instance_id() != own_id) {
            if other.bind().get_held() == node {
                other.bind_mut().truces.clear();
                let _reentrant = self.base_mut();
                other.bind_mut().drop_held();
            }
        }
        // A handler may have freed it.
        let Some(node) = target.node() else { return };
        let carry = if let Target::Body(body) = &target {
            let grip_point = target.grabbable().filter(|grabbable| grabbable.bind().snap);
            let grip_pose = grip_point
                .map_or(self.pose(), |point| point.get_global_transform().orthonormalized());
            self.truces.retain(|(truce, _)| !truce.is_with(body.instance_id()));
            let holder = scene::ancestor_of_type::<PhysicsBody3D>(&self.base());
            self.truces.extend(holder.map(|holder| (Truce::new(body, &holder), GRACE)));
            let offset = grip_pose.affine_inverse() * body.get_global_transform();
            let mut carry = Carry::new(body.clone(), offset);
            carry.follow(self.pose());
            Some(carry)
        } else {
            None
        };
        self.held =
            Some(Held { target: target.clone(), carry, anchor: node.to_local(self.pose().origin) });
        self.tick_haptics(1.0);
        let rider = rider.map(|rider| rider.instance_id());
        self.tell(&target, "grabbed", Some(Holder { hand: own_id, rider, trigger: self.trigger }));
        if node.is_instance_valid() {
            self.signals().grabbed().emit(&node);
        }
    }

    fn keep_hold(&mut self, has_jumped: bool) {
        let (pose, rider) = (self.pose(), self.rider());
        let Some(held) = &mut self.held else { return };
        let mut is_held = held.target.node().is_some();
        if let Some(mut grabbable) = held.target.grabbable() {
            let mut grabbable = grabbable.bind_mut();
            is_held &= grabbable.enabled;
            grabbable.holder.iter_mut().for_each(|holder| holder.trigger = self.trigger);
        }
        if let Some(carry) = held.carry.as_mut().filter(|_| is_held) {
            if let Some(rider) = rider.filter(|_| has_jumped) {
                let feet = rider.get_global_position();
                let is_body = scene::is::<CharacterBody3D>(&rider.upcast());
                carry.fetch(
                    pose,
                    if is_body { Vector3 { y: pose.origin.y, ..feet } } else { pose.origin },
                );
            }
            is_held = carry.follow(pose) <= self.break_distance;
        }
        if !is_held {
            self.drop_held();
        }
    }

    fn rider(&self) -> Option<Gd<Node3D>> {
        let body = scene::ancestor_of_type::<CharacterBody3D>(&self.base()).map(Gd::upcast);
        body.or_else(|| scene::ancestor_of_type::<XrOrigin3D>(&self.base()).map(Gd::upcast))
    }

    fn tell(&mut self, target: &Target, signal: &str, holder: Option<Holder>) {
        if let Some(mut grabbable) = target.grabbable() {
            grabbable.bind_mut().holder = holder;
            let hand = self.to_gd().to_variant();
            let _reentrant = self.base_mut();
            grabbable.emit_signal(signal, &[hand]);
        }
    }

    fn tick_haptics(&self, share: f32) {
        if let Some(mut controller) = self.controller().filter(|_| self.haptic_strength > 0.0) {
            controller.trigger_haptic_pulse(
                "haptic",
                0.0,
                f64::from(self.haptic_strength * share),
                0.02,
                0.0,
            );
        }
    }
}
