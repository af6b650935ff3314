//! Walking, jumping, climbing and falling.

use godot::classes::PhysicsShapeQueryParameters3D;
use godot::global::Key;
use godot::prelude::*;

use super::ShikakePlayer;
use crate::grab;
use crate::player::desktop::{self};
use crate::player::rig::Rig;
use crate::support::physics;

const DEAD_ZONE: f32 = 0.15;
/// How fast a player in the air can change course, in metres per second squared.
const AIR_CONTROL: f32 = 6.0;
const CLIMBING_SPEED: f32 = 2.0;

impl ShikakePlayer {
    pub(super) fn walking_velocity(&self, stick: Vector2, step: f32) -> Vector3 {
        let (body, Some(rig)) = (self.base(), self.rig()) else { return Vector3::ZERO };
        let stick = if stick.length() > DEAD_ZONE { stick } else { Vector2::ZERO };
        let wish = (stick + desktop::walking_keys()).limit_length(None);
        let walk = rig.heading() * Vector3::new(wish.x, 0.0, -wish.y) * self.walking_speed;
        let wants_jump =
            desktop::is_pressed(Key::SPACE) || rig.controllers[1].is_button_pressed("ax_button");
        if self.is_at_ladder(rig) && !wants_jump {
            // Forward climbs, unless the player is looking down the ladder.
            let way = if rig.head.get_global_basis().col_c().y > 0.6 { -1.0 } else { 1.0 };
            let rise = wish.y * way * CLIMBING_SPEED;
            // On the way down, a step forward or back would lead off the ladder.
            let aside = rig.heading() * Vector3::RIGHT * wish.x * self.walking_speed;
            let walk = if rise < 0.0 && !body.is_on_floor() { aside } else { walk };
            return walk * 0.4 + Vector3::UP * rise;
        }
        let velocity = body.get_velocity() + body.get_gravity() * step;
        if body.is_on_floor() {
            return Vector3 {
                y: if wants_jump { self.jump_speed } else { velocity.y.min(0.0) },
                ..walk
            };
        }
        // Momentum is kept, as after letting go of a ride.
        let drift = Vector3 { y: 0.0, ..velocity };
        let steered = drift + walk / self.walking_speed.max(0.01) * AIR_CONTROL * step;
        Vector3 {
            y: velocity.y,
            ..steered.limit_length(Some(drift.length().max(self.walking_speed)))
        }
    }

    fn is_at_ladder(&self, rig: &Rig) -> bool {
        let space = physics::space_of(&self.base());
        let (Some(mut space), Some(shape)) = (space, rig.shape.get_shape()) else { return false };
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_shape(&shape);
        query.set_transform(rig.shape.get_global_transform());
        query.set_margin(0.05);
        query.set_collide_with_areas(true);
        query.set_collision_mask(rig.hands[0].bind().collision_mask);
        let hits = space.intersect_shape(&query);
        physics::colliders::<Node>(&hits).any(|node| node.is_in_group(grab::CLIMBABLE))
    }

    pub(super) fn catch_fall(&mut self, step: f32) {
        let feet = self.base().get_global_position();
        self.standing_time =
            if self.base().is_on_floor() { self.standing_time + step } else { 0.0 };
        if self.base().get_velocity().y > -2.0 * CLIMBING_SPEED {
            self.supported_height = feet.y;
        }
        if self.standing_time > 0.5 {
            (self.footholds, self.standing_time) = ([self.footholds[1], feet], 0.0);
        }
        if self.longest_fall > 0.0 && feet.y < self.supported_height - self.longest_fall {
            self.put_feet_at(self.footholds[0]);
        }
    }
}
