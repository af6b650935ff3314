//! A belt that moves through the world. To the engine it is then kinematic, and pushes what is on it.

use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;

use crate::support::convert::{self, ToCore};
use crate::support::scene;

/// A move of more than these, in metres or radians, is a teleport.
const LONGEST_STEP: f32 = 1.0;
const WIDEST_STEP: f32 = 0.3;
/// A belt that has stood still for this many seconds is static again.
const SETTLING_TIME: f32 = 0.5;

#[derive(Default)]
pub struct Motion {
    /// As the engine last told of it.
    pub place: Transform3D,
    /// Seconds since it last moved, if that was lately. One move alone only puts it somewhere else.
    rest: Option<f32>,
    pub is_moving: bool,
}

impl Motion {
    pub fn at(place: Transform3D) -> Self {
        Self { place, ..Self::default() }
    }

    pub fn move_to(&mut self, body: Rid, place: Transform3D) {
        let before = std::mem::replace(&mut self.place, place);
        let turn =
            convert::rotation_of(&before.core()).angle_between(convert::rotation_of(&place.core()));
        let is_step = before.origin.distance_to(place.origin) < LONGEST_STEP && turn < WIDEST_STEP;
        let is_going_on = self.rest.replace(0.0).is_some();
        self.set_moving(body, is_step && is_going_on && !scene::is_editor());
    }

    /// Returns whether it has just come to rest.
    pub fn settle(&mut self, body: Rid, step: f32) -> bool {
        self.rest = self.rest.map(|rest| rest + step).filter(|&rest| rest < SETTLING_TIME);
        let has_stopped = self.is_moving && self.rest.is_none();
        if has_stopped {
            self.set_moving(body, false);
        }
        has_stopped
    }

    pub fn set_moving(&mut self, body: Rid, is_moving: bool) {
        if std::mem::replace(&mut self.is_moving, is_moving) != is_moving {
            let mut server = PhysicsServer3D::singleton();
            server.body_set_mode(
                body,
                if is_moving { BodyMode::KINEMATIC } else { BodyMode::STATIC },
            );
            server.body_set_state(body, BodyState::TRANSFORM, &self.place.to_variant());
        }
    }
}

/// A belt on a ship would otherwise push the ship.
pub fn set_part_of_carrier(belt: &Node, body: Rid, is_part: bool) {
    let mut server = PhysicsServer3D::singleton();
    match scene::ancestor_of_type::<PhysicsBody3D>(belt).map(|carrier| carrier.get_rid()) {
        Some(carrier) if is_part => server.body_add_collision_exception(body, carrier),
        Some(carrier) => server.body_remove_collision_exception(body, carrier),
        None => {}
    }
}
