//! Reads this peer's player from whatever rig the game has.

use std::collections::BTreeMap;

use godot::classes::{
    CharacterBody3D, XrCamera3D, XrController3D, XrOrigin3D, XrPositionalTracker, XrServer,
};
use godot::prelude::*;
use shikake_core::sharing::{Anchor, Figure, Hand, Key, Pose, Ride};

use super::turns::Axes;
use crate::mori::rides::AnyRide;
use crate::support::convert::ToCore;
use crate::support::{holding, scene};
use crate::throwing::ThrowHand;

/// For a camera with nothing to stand on, in metres.
const EYE_HEIGHT: f32 = 1.6;
const TRACKERS: [&str; 2] = ["left_hand", "right_hand"];

pub struct Rig {
    head: Gd<Node3D>,
    /// Left and right.
    hands: [Option<TrackedHand>; 2],
    /// The world Y of the feet.
    floor: f32,
    pub body: Option<Gd<CharacterBody3D>>,
}

struct TrackedHand {
    node: Gd<Node3D>,
    pose: Pose,
    grip: f32,
}

impl TrackedHand {
    fn at(node: Gd<Node3D>, grip: f32) -> Self {
        Self { pose: pose_of(&node), node, grip }
    }
}

pub fn pose_of(node: &Node3D) -> Pose {
    Pose::of(&node.get_global_transform().core())
}

fn child_of_type<T: Inherits<Node>>(parent: &Node) -> Option<Gd<T>> {
    scene::all_children(parent).find_map(|child| child.try_cast().ok())
}

impl Rig {
    /// `None` if there is not even a camera.
    pub fn find(session: &Node, chosen: Option<Gd<Node3D>>) -> Option<Self> {
        let camera = scene::camera_of(session).map(Gd::upcast::<Node3D>);
        let origin = match chosen.filter(|chosen| chosen.is_inside_tree()) {
            Some(chosen) => {
                chosen.try_cast::<XrOrigin3D>().map_or_else(|above| origin_below(&above), Some)
            }
            None => scene::ancestor_of_type(camera.as_ref()?),
        };
        let head = origin
            .as_ref()
            .and_then(|it| child_of_type::<XrCamera3D>(it))
            .map(Gd::upcast)
            .or(camera)?;
        let mut hands = TRACKERS.map(|tracker| tracked_hand(origin.as_ref()?, tracker));
        // On a desktop, the mouse's hand stands in for the right one while it holds something.
        let mouse =
            || child_of_type::<ThrowHand>(&head).filter(|hand| hand.bind().get_held().is_some());
        hands[1] = hands[1].take().or_else(|| Some(TrackedHand::at(mouse()?.upcast(), 1.0)));
        let floor = origin
            .map_or(head.get_global_position().y - EYE_HEIGHT, |it| it.get_global_position().y);
        Some(Self { body: scene::ancestor_of_type(&head), head, hands, floor })
    }

    pub fn figure(&self, axes: &Axes, rides: &BTreeMap<Key, AnyRide>) -> Figure {
        let head = pose_of(&self.head);
        let hand = |hand: &Option<TrackedHand>| {
            let &TrackedHand { pose, grip, .. } = hand.as_ref()?;
            Some(Hand {
                pose: Pose { position: pose.position - head.position, ..pose },
                grip: (grip * 255.0) as u8,
            })
        };
        let ride = |(&key, ride): (&Key, &AnyRide)| {
            Some(Ride { key, anchor: self.anchor_of(&ride.holder()?.upcast()).0 })
        };
        Figure {
            head,
            stature: ((head.position.y - self.floor) * 50.0).round() as u8,
            hands: self.hands.each_ref().map(hand),
            turn: axes.of_viewer(),
            ride: rides.iter().find_map(ride),
        }
    }

    /// The part that a holder belongs to, and where that is. What is in neither hand goes with the head.
    pub fn anchor_of(&self, holder: &Gd<Node>) -> (Anchor, Pose) {
        let controller =
            scene::ancestor_of_type::<XrController3D>(holder).map(|it| it.instance_id());
        for (anchor, hand) in [Anchor::LeftHand, Anchor::RightHand].into_iter().zip(&self.hands) {
            let Some(TrackedHand { node: hand, pose, .. }) = hand else { continue };
            let is_beside =
                hand.get_parent().is_some_and(|it| Some(it.instance_id()) == controller);
            if hand.instance_id() == holder.instance_id()
                || is_beside
                || hand.is_ancestor_of(holder)
            {
                return (anchor, *pose);
            }
        }
        (Anchor::Head, pose_of(&self.head))
    }
}

fn origin_below(node: &Node) -> Option<Gd<XrOrigin3D>> {
    node.find_children_ex("*").type_("XROrigin3D").owned(false).done().front().map(Gd::cast)
}

/// A ThrowHand knows of bare hands too, so it is asked if there is one.
fn tracked_hand(origin: &Node3D, tracker: &str) -> Option<TrackedHand> {
    let mut controllers =
        scene::all_children(origin).filter_map(|it| it.try_cast::<XrController3D>().ok());
    let controller = controllers.find(|controller| controller.get_tracker() == tracker)?;
    // One that a script moves has no tracking, and one that was never tracked lies at the origin.
    let is_shown = controller.get_has_tracking_data()
        || (controller.is_visible_in_tree() && controller.get_position() != Vector3::ZERO);
    match child_of_type::<ThrowHand>(&controller) {
        Some(hand) => {
            let (is_holding, grip, is_bare) = {
                let hand = hand.bind();
                (hand.get_held().is_some(), hand.grip, hand.joints().is_some())
            };
            (is_shown || is_bare || is_holding).then(|| {
                TrackedHand::at(hand.upcast(), if is_holding { grip.max(0.6) } else { grip })
            })
        }
        None => is_shown.then(|| {
            let hand = TrackedHand::at(controller.clone().upcast(), controller.get_float("grip"));
            TrackedHand { pose: grip_pose(origin, tracker).unwrap_or(hand.pose), ..hand }
        }),
    }
}

/// Many rigs have their controllers follow the aim pose, which is ahead of the hand and tilted.
fn grip_pose(origin: &Node3D, tracker: &str) -> Option<Pose> {
    let tracker =
        XrServer::singleton().get_tracker(tracker)?.try_cast::<XrPositionalTracker>().ok()?;
    let local = tracker.get_pose("grip")?.get_adjusted_transform();
    Some(Pose::of(&(origin.get_global_transform() * local).core()))
}

/// Whatever on this peer holds a body: a ThrowHand, or one of Godot XR Tools' pickups.
pub fn holder_of(body: &Gd<Node>, is_pickable: bool) -> Option<Gd<Node>> {
    if is_pickable {
        return body.clone().call("get_picked_up_by", &[]).try_to().ok();
    }
    scene::in_tree(holding::holder_of(body.instance_id_unchecked())?)
}
