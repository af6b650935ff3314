//! Another player, as this peer shows them.

mod stock;

use std::collections::BTreeMap;

use godot::classes::Label3D;
use godot::classes::node::{AutoTranslateMode, PhysicsInterpolationMode, ProcessMode};
use godot::prelude::*;
use shikake_core::sharing::{Anchor, Figure, Key, Member, Seat};
use stock::Stock;

use super::turns::Axes;
use crate::mori::rides::AnyRide;
use crate::support::convert::{ToCore, ToEngine};
use crate::support::scene;
use crate::turn_space::{AngleCullMaterial, AngleTracker};

/// Maps give its members a pin, and belts keep the cargo near them simulated.
const GROUP: &str = "players";
/// The body turns after the head by about two thirds in this many seconds.
const TURNING: f32 = 0.25;

pub struct Avatar {
    root: Gd<Node3D>,
    /// In the order of `Anchor`.
    parts: [Option<Gd<Node3D>>; 3],
    stock: Option<Stock>,
    /// Its AngleTracker, once there is an axis.
    tracker: Option<Gd<Node>>,
    /// A copy of the ball or the disc that they ride with, since each player has their own.
    ride: Option<(Key, Gd<Node3D>)>,
}

fn named<T: Inherits<Node>>(root: &Node, name: &str) -> Option<Gd<T>> {
    root.find_child_ex(name).owned(false).done()?.try_cast().ok()
}

/// Adds a stock avatar that is never shown, so that its shaders are compiled before anyone comes.
pub fn add_hidden_stock(session: &mut Node) {
    let mut root = Node3D::new_alloc();
    root.set_visible(false);
    root.set_process_mode(ProcessMode::DISABLED);
    Stock::build(&mut root, 0);
    scene::add_internal(session, &root);
}

impl Avatar {
    pub fn add(
        session: &mut Gd<Node>,
        own_scene: Option<&Gd<PackedScene>>,
        seat: Seat,
        member: &Member,
    ) -> Self {
        let own = own_scene.and_then(|it| it.instantiate()).and_then(|node| {
            let refuse = |other: Gd<Node>| {
                scene::error(
                    session,
                    "the root of avatar_scene is no Node3D, so the stock avatar is used",
                );
                other.free();
            };
            node.try_cast::<Node3D>().map_err(refuse).ok()
        });
        let (mut root, stock) = match own {
            Some(root) => (root, None),
            None => {
                let mut root = Node3D::new_alloc();
                let stock = Stock::build(&mut root, seat);
                (root, Some(stock))
            }
        };
        root.set_name(&format!("Avatar{}", member.peer));
        root.set_multiplayer_authority(member.peer);
        // It is placed in every frame already.
        root.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        root.set_visible(false);
        if let Some(mut label) = named::<Label3D>(&root, "Name") {
            // A player called "Quit" must not be translated.
            label.set_auto_translate_mode(AutoTranslateMode::DISABLED);
            label.set_text(&member.name);
        }
        let parts = ["LeftHand", "RightHand", "Head"].map(|name| named(&root, name));
        scene::add_internal(session, &root);
        Self { root, parts, stock, tracker: None, ride: None }
    }

    pub fn id(&self) -> InstanceId {
        self.root.instance_id_unchecked()
    }

    /// It stays hidden until there is a figure.
    pub fn show(
        &mut self,
        figure: Option<Figure>,
        axes: &Axes,
        rides: &BTreeMap<Key, AnyRide>,
        delta: f32,
    ) -> Option<()> {
        let (mut root, figure) = (scene::in_tree::<Node3D>(self.id())?, figure?);
        // A stature is sent in steps of 2 cm.
        let feet = figure.head.position.engine() + Vector3::DOWN * f32::from(figure.stature) / 50.0;
        let right = figure.head.rotation * glam::Vec3::X;
        let heading = Quaternion::from_axis_angle(Vector3::UP, (-right.z).atan2(right.x));
        // It joins the group as it is first shown, and then faces the right way at once.
        let share = if root.is_in_group(GROUP) { 1.0 - (-delta / TURNING).exp() } else { 1.0 };
        let turned = root.get_quaternion().normalized().slerp(heading, share);
        root.set_quaternion(turned);
        root.set_global_position(feet);
        if !root.is_in_group(GROUP) {
            root.add_to_group(GROUP);
            root.set_visible(true);
        }
        let anchors = [Anchor::LeftHand, Anchor::RightHand, Anchor::Head];
        for (anchor, part) in anchors.into_iter().zip(&mut self.parts) {
            let Some(part) =
                part.as_mut().filter(|part| part.is_instance_valid() && part.is_inside_tree())
            else {
                continue;
            };
            // The user's scene may have scaled the part.
            let scale = part.get_scale();
            part.set_global_transform(
                figure.pose_of(anchor).transform().engine().scaled_local(scale),
            );
            if let Some(hand) = figure.hands.get(anchor as usize) {
                part.set_visible(hand.is_some());
                // A script on the hand may have this property.
                part.set("grip", &hand.map_or(0.0, |it| f32::from(it.grip) / 255.0).to_variant());
            }
        }
        if let Some(stock) = &mut self.stock {
            stock.show(&figure);
        }
        self.keep_turn(&figure, axes);
        self.show_ride(&figure, feet, rides);
        Some(())
    }

    /// Puts it on its player's turn, so that it is seen only in their room.
    fn keep_turn(&mut self, figure: &Figure, axes: &Axes) -> Option<()> {
        let (turn, root) = (figure.turn?, &mut self.root);
        let axis = axes.of(turn)?;
        let tracker = self.tracker.get_or_insert_with(|| {
            let own = root.find_children_ex("*").type_("AngleTracker").owned(false).done().front();
            own.unwrap_or_else(|| add_tracker(root))
        });
        let mut tracker = scene::in_tree::<Node>(tracker.instance_id_unchecked())?;
        if tracker.get("axis") != axis.to_variant() {
            tracker.set("axis", &axis.to_variant());
            tracker
                .set("anchor", &self.parts[2].clone().filter(Gd::is_instance_valid).to_variant());
        }
        tracker.set("net_turns", &turn.net().to_variant());
        Some(())
    }

    /// Makes, moves or drops the copy of what they ride with.
    fn show_ride(
        &mut self,
        figure: &Figure,
        feet: Vector3,
        rides: &BTreeMap<Key, AnyRide>,
    ) -> Option<()> {
        let old = self.ride.take_if(|(key, _)| Some(*key) != figure.ride.map(|ride| ride.key));
        if let Some((_, copy)) = old {
            scene::discard(copy);
        }
        let (wanted, root) = (figure.ride?, &mut self.root);
        let ride = rides.get(&wanted.key)?;
        if self.ride.is_none() {
            let copy = ride.make_copy()?;
            scene::add_internal(root, &copy);
            self.ride = Some((wanted.key, copy));
        }
        let hand = figure.pose_of(wanted.anchor).position;
        ride.place_copy(
            &mut scene::in_tree(self.ride.as_ref()?.1.instance_id_unchecked())?,
            feet.core(),
            hand,
        )
    }
}

fn add_tracker(root: &mut Node) -> Gd<Node> {
    let tracker = AngleTracker::new_alloc();
    root.add_child(&tracker);
    root.add_child(&AngleCullMaterial::new_alloc());
    tracker.upcast()
}

impl Drop for Avatar {
    fn drop(&mut self) {
        if self.root.is_instance_valid() {
            // It may be that the tree is busy removing the session.
            self.root.set_visible(false);
            self.root.remove_from_group(GROUP);
            self.root.queue_free();
        }
    }
}
