//! The player's parts. Those that its scene lacks are made, so that a bare node works too.

use godot::classes::{
    CapsuleShape3D, CharacterBody3D, CollisionShape3D, XrCamera3D, XrController3D, XrOrigin3D,
};
use godot::obj::NewAlloc;
use godot::prelude::*;

use crate::support::scene;
use crate::throwing::{ThrowHand, ThrowHandModel};

const RADIUS: f32 = 0.25;
const EYE_HEIGHT: f32 = 1.6;

pub struct Rig {
    pub origin: Gd<XrOrigin3D>,
    pub head: Gd<XrCamera3D>,
    /// Left, then right.
    pub controllers: [Gd<XrController3D>; 2],
    /// Left, right, and the mouse's.
    pub hands: [Gd<ThrowHand>; 3],
    pub shape: Gd<CollisionShape3D>,
}

/// The user's own part if there is one, which is left as it is. `set_up` is only for a new one.
fn find_or_add<T: Inherits<Node> + NewAlloc>(
    parent: &mut Node,
    is_it: impl Fn(&Gd<T>) -> bool,
    set_up: impl FnOnce(&mut Gd<T>),
) -> Gd<T> {
    let found = scene::all_children(parent).filter_map(|child| child.try_cast().ok()).find(is_it);
    found.unwrap_or_else(|| {
        let mut part = T::new_alloc();
        set_up(&mut part);
        scene::add_internal(parent, &part);
        part
    })
}

fn hand_below(parent: &mut Node, is_shown: bool) -> Gd<ThrowHand> {
    let add_model = |hand: &mut Gd<ThrowHand>| {
        if is_shown {
            hand.add_child(&ThrowHandModel::new_alloc());
        }
    };
    find_or_add(parent, |_| true, add_model)
}

impl Rig {
    /// The index in `hands` of the one that is used without a headset.
    pub const MOUSE: usize = 2;

    pub fn of(player: &mut CharacterBody3D) -> Self {
        let shape = find_or_add(
            player,
            |_| true,
            |shape: &mut Gd<CollisionShape3D>| {
                let mut capsule = CapsuleShape3D::new_gd();
                capsule.set_radius(RADIUS);
                shape.set_shape(&capsule);
            },
        );
        let mut origin = find_or_add::<XrOrigin3D>(player, |_| true, |_| ());
        let mut head = find_or_add(
            &mut origin,
            |_| true,
            |head: &mut Gd<XrCamera3D>| {
                head.set_position(Vector3::UP * EYE_HEIGHT);
            },
        );
        let mut controllers = ["left_hand", "right_hand"].map(|tracker| {
            let is_it = |controller: &Gd<XrController3D>| controller.get_tracker() == tracker;
            find_or_add(&mut origin, is_it, |controller| {
                controller.set_tracker(tracker);
                controller.set_pose_name("grip");
                controller.set_visible(false);
                controller.set_show_when_tracked(true);
            })
        });
        let [left, right] = controllers.each_mut().map(|controller| hand_below(controller, true));
        let hands = [left, right, hand_below(&mut head, false)];
        Self { origin, head, controllers, hands, shape }
    }

    /// A script may have freed one of the parts.
    pub fn is_whole(&self) -> bool {
        self.origin.is_instance_valid()
            && self.head.is_instance_valid()
            && self.shape.is_instance_valid()
            && self.controllers.iter().all(Gd::is_instance_valid)
            && self.hands.iter().all(Gd::is_instance_valid)
    }

    /// Keeps the body under the head as the player walks about their room, unless a wall is in the way.
    pub fn follow_head(&mut self, player: &mut CharacterBody3D) {
        let (feet, head) = (player.get_global_position(), self.head.get_global_position());
        let stray = Vector3 { y: 0.0, ..head - feet };
        if stray.length() > 1e-3 {
            if let Some(hit) = player.move_and_collide(stray) {
                player.move_and_collide(hit.get_remainder().slide(hit.get_normal()));
            }
            let moved = Vector3 { y: 0.0, ..player.get_global_position() - feet };
            // The origin is below the body, and the head must not move with it.
            self.origin.global_translate(-moved);
        }
        if let Some(mut capsule) =
            self.shape.get_shape().and_then(|shape| shape.try_cast::<CapsuleShape3D>().ok())
        {
            // The capsule follows a player who crouches. Small changes are skipped, since a new
            // shape is dear.
            let height = (head.y - feet.y + 0.1).clamp(2.0 * capsule.get_radius(), 2.5);
            if (capsule.get_height() - height).abs() > 0.05 || self.shape.get_position().y == 0.0 {
                capsule.set_height(height);
                self.shape.set_position(Vector3::UP * height / 2.0);
            }
        }
    }

    /// The head is now over the middle of the play space, so that goes over the feet. The head's
    /// node would hear of it only in the next frame.
    pub fn recenter(&mut self) {
        for mut part in [self.origin.clone().upcast::<Node3D>(), self.head.clone().upcast()] {
            let height = part.get_position().y;
            part.set_position(Vector3::UP * height);
        }
    }

    /// Where the head looks, along the ground.
    pub fn heading(&self) -> Basis {
        let right = self.head.get_global_basis().col_a();
        Basis::from_axis_angle(Vector3::UP, (-right.z).atan2(right.x))
    }
}
