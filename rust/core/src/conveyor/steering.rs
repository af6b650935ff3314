//! The push that a piece of cargo gets in one tick, from its orders and its form.

use glam::Vec3A;

use super::drive::{Cargo, Seat, Tow};
use super::line::{Guide, Order};
use super::roll::Form;

/// The least friction with which cargo is held or steered, and with which it is turned.
const HOLDING_GRIP: f32 = 1.2;
const TURNING_GRIP: f32 = 2.0;
/// Cargo is moved sideways by this many metres for each that it goes ahead.
const STEERING_SLOPE: f32 = 0.4;
/// It is kept this far from a rail that is about to end, in metres.
const RAIL_CLEARANCE: f32 = 0.1;
/// The share of its spin that a held ball loses per second.
const SPIN_BRAKE: f32 = 10.0;
/// In m/s. Godot Physics gives a body that rests on a belt a downward velocity of over half of this.
const CALM_SLIP: f32 = 0.2;

/// The velocity that a belt gives to someone who stands on it.
pub fn footing(order: &Order, seat: &Seat, surface_speed: f32, step: f32) -> Vec3A {
    let speed = order.held.map_or(surface_speed, |held| held.copysign(surface_speed));
    let astray = if order.turn.is_some() { seat.across_and_height().0 } else { 0.0 };
    let inward = (-astray * 2.0).clamp(-STEERING_SLOPE, STEERING_SLOPE) * speed.abs();
    seat.surface_velocity(speed, step) + seat.station().right() * inward
}

pub struct Steering<'a> {
    pub order: &'a Order,
    pub form: Form,
    /// Along the track that the seat is on.
    pub surface_speed: f32,
    pub grip: f32,
    /// The acceleration of the push drive, if that is the drive.
    pub push: Option<f32>,
    pub width: f32,
}

pub struct Push {
    /// Of its velocity and of its spin.
    pub change: (Vec3A, Vec3A),
    /// For what is stacked on it.
    pub tow: Option<Tow>,
    /// Whether it is going with the belt, with no orders.
    pub is_calm: bool,
}

impl Steering<'_> {
    pub fn push(&self, seat: &mut Seat, cargo: &Cargo, step: f32) -> Push {
        let Order { held, turn, guide, .. } = self.order;
        if held.is_some() || turn.is_some() || *guide != Guide::Free {
            return self.steer(seat, cargo, step);
        }
        let speed = self.surface_speed;
        let surface = seat.surface_velocity(speed, step);
        let is_calm = surface.distance(cargo.velocity) < CALM_SLIP + 0.05 * speed.abs();
        if let Some(acceleration) = self.push {
            let change = (seat.push(cargo, speed, acceleration, step), Vec3A::ZERO);
            return Push { change, tow: None, is_calm };
        }
        let limit = self.grip * cargo.gravity.length() * step;
        match self.form.roll(cargo, surface, seat.up(), limit, step) {
            Some((velocity, mut spin)) => {
                // A cylinder touches along a line, by which a bend turns it.
                if matches!(self.form, Form::Cylinder { .. }) {
                    spin += seat.grip(cargo, speed, step).pull(cargo, self.grip, step).1;
                }
                Push { change: (velocity, spin), tow: None, is_calm }
            }
            None => {
                let tow = seat.grip(cargo, speed, step);
                Push { change: tow.pull(cargo, self.grip, step), tow: Some(tow), is_calm }
            }
        }
    }

    fn steer(&self, seat: &mut Seat, cargo: &Cargo, step: f32) -> Push {
        let held = self.order.held.map(|held| held.copysign(self.surface_speed));
        let speed = held.unwrap_or(self.surface_speed);
        let is_turning = self.order.turn.is_some();
        let slack = match self.order.guide {
            _ if is_turning => 0.0,
            Guide::ToTheMiddle => 0.0,
            Guide::OffTheRails => {
                let side = self.form.reach(cargo.basis, seat.station().right());
                (self.width / 2.0 - side - RAIL_CLEARANCE).max(0.0)
            }
            Guide::Free => f32::INFINITY,
        };
        seat.center(slack, STEERING_SLOPE * speed.abs() * step);
        let tow = seat.grip(cargo, speed, step);
        let grip = self.grip.max(if is_turning { TURNING_GRIP } else { HOLDING_GRIP });
        let (velocity, mut spin) = tow.pull(cargo, grip, step);
        if !matches!(self.form, Form::Block(_)) {
            spin -= cargo.spin.reject_from_normalized(seat.up()) * (SPIN_BRAKE * step).min(1.0);
        }
        Push { change: (velocity, spin), tow: Some(tow), is_calm: false }
    }
}
