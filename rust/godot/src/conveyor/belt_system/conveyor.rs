//! A belt as the belt system knows it.

use std::sync::Arc;

use godot::classes::physics_server_3d::BodyState;
use godot::classes::{PhysicsServer3D, StaticBody3D};
use godot::prelude::*;
use shikake_core::conveyor::line::{Id, Run, Site};
use shikake_core::conveyor::track::Track;

use super::belt_pose::BeltPose;
use super::scanner::Scanner;
use crate::support::convert::ToCore;

/// What a belt's node says of its drive in each tick.
#[derive(Clone, Copy, Default)]
pub struct Motor {
    /// Negative while it runs backwards.
    pub speed: f32,
    /// A stopped belt has a direction too.
    pub is_reversed: bool,
    pub grip: f32,
    /// The acceleration of the push drive, if that is the drive.
    pub push: Option<f32>,
}

/// It holds all that moving cargo needs, so that no belt's node has to be borrowed meanwhile.
pub struct Conveyor {
    body: Gd<StaticBody3D>,
    pub track: Arc<Track>,
    pub belt_pose: BeltPose,
    /// Whether the whole belt is on the move, as on a lift.
    pub is_moving: bool,
    pub motor: Motor,
    /// The belt system's count of ticks when the motor was last set.
    pub reported_at: u64,
    /// Whether it did so for this tick, which a paused belt does not.
    pub is_working: bool,
    /// Whether its surface or its frame has begun to move in this tick.
    pub has_started: bool,
    was_still: bool,
    /// The sensors that it waits for.
    pub halts: Vec<Id>,
    pub scanner: Scanner,
}

impl Conveyor {
    /// `old` is the same belt before it was built anew.
    pub fn new(body: Gd<StaticBody3D>, run: &Run, old: Option<Conveyor>) -> Self {
        let (motor, reported_at, halts) =
            old.map(|old| (old.motor, old.reported_at, old.halts)).unwrap_or_default();
        Self {
            body,
            track: run.track.clone(),
            belt_pose: BeltPose::still(run.site().course.place),
            is_moving: run.site().is_moving,
            motor,
            reported_at,
            is_working: true,
            has_started: false,
            was_still: true,
            halts,
            scanner: Scanner::new(&run.track),
        }
    }

    pub fn stand_at(&mut self, site: &Site) {
        self.is_moving = site.is_moving;
        if !site.is_moving {
            self.belt_pose = BeltPose::still(site.course.place);
        }
    }

    pub fn begin_tick(&mut self, run: Option<&mut Run>, ticks: u64, step: f32) {
        self.is_working = self.reported_at == ticks;
        if let Some(run) = run.filter(|_| !self.is_working) {
            (self.motor.speed, run.speed) = (0.0, 0.0);
        }
        if self.is_moving {
            // The node is a step ahead of the body if it was moved earlier in this tick.
            let server = PhysicsServer3D::singleton();
            let place = server.body_get_state(self.body.get_rid(), BodyState::TRANSFORM);
            let place = place.to::<Transform3D>().core();
            let next = Some(self.body.get_global_transform().core());
            let next = next.filter(|next| !next.abs_diff_eq(place, 1e-5));
            self.belt_pose = self.belt_pose.moved_to(place, next, step);
        }
        let is_still = self.is_still();
        self.has_started = std::mem::replace(&mut self.was_still, is_still) && !is_still;
    }

    pub fn is_still(&self) -> bool {
        self.motor.speed == 0.0 && !self.is_moving
    }
}
