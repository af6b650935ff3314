use std::cell::Cell;

use godot::classes::RigidBody3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::roster::Roster;
use crate::support::scene;

thread_local! {
    static HANDLES: Roster<ThrowGrabbable> = const { Roster::new() };
    /// No handle has had a greater radius, so a search need not ask each for its own.
    static WIDEST: Cell<f32> = const { Cell::new(0.0) };
}

/// The handles that may reach within `distance` of `node`.
pub fn handles_near(node: &Node3D, distance: f32) -> Vec<Gd<ThrowGrabbable>> {
    let (center, limit) = (node.get_global_position(), distance + 2.0 * WIDEST.get());
    let is_near = |handle: &Node3D| handle.get_global_position().distance_to(center) <= limit;
    HANDLES.with(|handles| handles.in_world_of(node, is_near))
}

#[derive(Clone, Copy)]
pub struct Holder {
    pub hand: InstanceId,
    /// The body or the play space that the hand belongs to.
    pub rider: Option<InstanceId>,
    pub trigger: f32,
}

/// Lets a ThrowHand grab its parent.
///
/// Below a RigidBody3D, it lets the body be carried and thrown. Anywhere else it is a handle, which a
/// hand holds but does not move: a script reads `get_hand()` and does what the handle is for.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct ThrowGrabbable {
    /// Turning it off makes the hand let go.
    #[export]
    #[init(val = true)]
    pub enabled: bool,
    /// For a body: brings this node's pose to the hand's, instead of holding the body as it was found.
    #[export]
    pub snap: bool,
    /// For a handle: the radius of the ball that a hand has to reach.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.1)]
    pub radius: f32,
    /// For a handle: a ShikakePlayer who holds it neither walks nor falls, so that it can move them.
    #[export]
    pub carries_holder: bool,

    pub holder: Option<Holder>,
    base: Base<Node3D>,
}

accessors! {
    ThrowGrabbable,
    set {
        set_radius(radius: f32) in 0.0..=100.0 => note_radius;
    }
    with {
        /// A ThrowHand has taken hold.
        #[signal]
        fn grabbed(hand: Gd<Node3D>);
        /// The hand has let go. A thrown body already has its velocity.
        #[signal]
        fn released(hand: Gd<Node3D>);
    }
}

#[godot_api]
impl INode3D for ThrowGrabbable {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }
}

impl Lifecycle for ThrowGrabbable {
    fn on_enter(&mut self) {
        self.note_radius();
        HANDLES.with(|handles| handles.set_member(self.to_gd(), self.body().is_none()));
    }

    fn on_exit(&mut self) {
        HANDLES.with(|handles| handles.set_member(self.to_gd(), false));
    }
}

#[godot_api(secondary)]
impl ThrowGrabbable {
    /// The ThrowHand that holds it, or null.
    #[func]
    pub fn get_hand(&self) -> Option<Gd<Node3D>> {
        scene::in_tree(self.holder?.hand)
    }

    /// How far that hand's trigger is pulled, from 0 to 1.
    #[func]
    pub fn get_trigger(&self) -> f32 {
        self.holder.map_or(0.0, |holder| holder.trigger)
    }

    /// What to move in order to move that hand's player: their CharacterBody3D, or else their XROrigin3D.
    #[func]
    pub fn get_rider(&self) -> Option<Gd<Node3D>> {
        scene::in_tree(self.holder?.rider?)
    }
}

impl ThrowGrabbable {
    fn note_radius(&self) {
        WIDEST.set(WIDEST.get().max(self.radius));
    }

    pub fn body(&self) -> Option<Gd<RigidBody3D>> {
        self.base().get_parent()?.try_cast().ok()
    }

    pub fn of(body: &Node) -> Option<Gd<Self>> {
        scene::all_children(body).find_map(|child| child.try_cast().ok())
    }
}
