use godot::classes::notify::Node3DNotification;
use godot::classes::{RigidBody3D, XrCamera3D};
use godot::prelude::*;
use shikake_core::throwing::hand::Side;

use crate::support::globals;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::roster::Roster;
use crate::support::{holding, scene, signals};

/// The grabbables that are on no body.
type Handles = Roster<ThrowGrabbable>;

/// No handle has had a greater radius, so a search need not ask each for its own. A scene that is
/// loaded by a thread sets it too.
#[derive(Default)]
struct Widest(f32);

/// The handles that may reach within `distance` of `node`.
pub fn handles_near(node: &Node3D, distance: f32) -> Vec<Gd<ThrowGrabbable>> {
    let (center, limit) =
        (node.get_global_position(), distance + 2.0 * globals::with_lock(|Widest(radius)| *radius));
    let is_near = |handle: &Node3D| handle.get_global_position().distance_to(center) <= limit;
    Handles::in_world_of(node, is_near)
}

/// One hand that has hold of something, and the body that the hand belongs to.
#[derive(Clone, Copy)]
pub struct Holder {
    pub hand: InstanceId,
    /// The body or the play space that the hand belongs to.
    pub rider: Option<InstanceId>,
    pub trigger: f32,
}

/// Lets a hand grab its parent.
///
/// Below a RigidBody3D, it lets a ThrowHand carry and throw the body. A body may have several, as grab
/// points, and a hand takes the nearest. Anywhere else it is a handle, which a ThrowHand or a
/// ShikakeHolder holds but does not move: a script reads `get_hand()` and does what the handle is for.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct ThrowGrabbable {
    /// Turning it off makes the hand let go.
    #[export]
    #[init(val = true)]
    pub enabled: bool,
    /// Which hand may take it. A hand that is neither, such as the mouse's, always may.
    #[export(enum = (Either = 0, Left = 1, Right = 2))]
    #[var(set)]
    side: i64,
    /// For a body: brings this node's pose to the hand's, instead of holding the body as it was found.
    #[export]
    pub snap: bool,
    /// For a body: a second hand joins the first, instead of taking the body from it. One grab point
    /// that says so is enough.
    #[export]
    two_handed: bool,
    /// For a body: whether a hand with a `distance_reach` may fetch it from afar.
    #[export]
    #[init(val = true)]
    distance_grab: bool,
    /// For a handle: the radius of the ball that a hand has to reach.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.1)]
    pub radius: f32,
    /// For a handle: a player who holds it neither walks nor falls, so that it can move them.
    #[export]
    pub carries_holder: bool,

    /// In the order in which they took hold.
    pub(super) holders: Vec<Holder>,
    base: Base<Node3D>,
}

accessors! {
    ThrowGrabbable,
    set {
        set_radius(radius: f32) in 0.0..=100.0 => note_radius;
        set_side(side: i64) in 0.0..=2.0;
    }
    with {
        /// Either hand may take it.
        #[constant]
        const SIDE_EITHER: i64 = 0;
        /// Only a left hand may.
        #[constant]
        const SIDE_LEFT: i64 = 1;
        /// Only a right hand may.
        #[constant]
        const SIDE_RIGHT: i64 = 2;

        /// A ThrowHand or a ShikakeHolder has taken hold.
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
        Handles::set_member(self.to_gd(), self.body().is_none());
    }

    fn on_exit(&mut self) {
        Handles::set_member(self.to_gd(), false);
    }
}

#[godot_api(secondary)]
impl ThrowGrabbable {
    /// The ThrowHand or ShikakeHolder that holds it, or null. Of two, it is the first to have taken hold.
    #[func]
    pub fn get_hand(&self) -> Option<Gd<Node3D>> {
        scene::in_tree(self.holders.first()?.hand)
    }

    /// How far that hand's trigger is pulled, from 0 to 1.
    #[func]
    pub fn get_trigger(&self) -> f32 {
        self.holders.first().map_or(0.0, |holder| holder.trigger)
    }

    /// What to move in order to move that hand's player: their CharacterBody3D, or else their XROrigin3D.
    #[func]
    pub fn get_rider(&self) -> Option<Gd<Node3D>> {
        scene::in_tree(self.holders.first()?.rider?)
    }
}

impl ThrowGrabbable {
    fn note_radius(&self) {
        globals::with_lock(|Widest(radius)| *radius = radius.max(self.radius.abs()));
    }

    pub fn body(&self) -> Option<Gd<RigidBody3D>> {
        self.base().get_parent()?.try_cast().ok()
    }

    pub fn side(&self) -> Option<Side> {
        match self.side {
            Self::SIDE_LEFT => Some(Side::Left),
            Self::SIDE_RIGHT => Some(Side::Right),
            _ => None,
        }
    }

    pub fn suits(&self, hand: Option<Side>) -> bool {
        self.enabled && self.side().zip(hand).is_none_or(|(own, hand)| own == hand)
    }

    /// Where the rider stands. In a bare play space that is below their head, not at its middle.
    pub fn rider_feet(&self) -> Option<Vector3> {
        let rider = self.get_rider()?;
        let head = scene::all_children(&rider).find_map(|it| it.try_cast::<XrCamera3D>().ok());
        let stray = head.map_or(Vector3::ZERO, |head| Vector3 { y: 0.0, ..head.get_position() });
        Some(rider.to_global(stray))
    }

    pub fn all_on(body: &Node) -> Vec<Gd<Self>> {
        scene::all_children(body).filter_map(|child| child.try_cast().ok()).collect()
    }

    pub fn is_two_handed(body: &Node) -> bool {
        Self::all_on(body).iter().any(|point| point.bind().two_handed)
    }

    /// What is held does not, so that nobody robs their own other hand by pointing at it.
    pub fn comes_from_afar(body: &Gd<RigidBody3D>) -> bool {
        holding::holder_of(body.instance_id()).is_none()
            && Self::all_on(body).iter().all(|point| point.bind().distance_grab)
    }

    /// Sends `grabbed` or `released`.
    pub fn tell(point: Option<Gd<Self>>, signal: &'static str, hand: &Gd<Node3D>) {
        if let Some(point) = point {
            signals::send_with(point.instance_id_unchecked(), signal, hand);
        }
    }
}
