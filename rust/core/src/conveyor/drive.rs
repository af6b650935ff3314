//! How a belt changes the velocity of what touches it. Everything is in the belt's space.

use glam::{Mat3A, Vec3A};

use super::track::{Station, Track};

/// The share of its error in lane and heading that cargo makes up per second.
const RETURN_RATE: f32 = 8.0;
/// Cargo further than this from its lane, in metres, or its heading, in radians, has been moved,
/// and takes a new one.
const LANE_SLACK: f32 = 0.08;
const HEADING_SLACK: f32 = 0.15;
/// Cargo whose height stays within this of that at which it was seen to touch still does.
const HEIGHT_SLACK: f32 = 0.02;
/// Friction acts about this far from a body's centre.
const FRICTION_ARM: f32 = 0.15;
/// A stacked body that moves faster than this on its stack is sliding, in m/s.
const SLIDING_SPEED: f32 = 0.4;

/// A body on the belt, at one tick.
#[derive(Clone, Copy)]
pub struct Cargo {
    /// The point that is kept in its lane.
    pub center_of_mass: Vec3A,
    /// How it is turned.
    pub basis: Mat3A,
    /// Of its centre of mass.
    pub velocity: Vec3A,
    /// Its angular velocity.
    pub spin: Vec3A,
    /// The acceleration that the engine will add in this tick.
    pub gravity: Vec3A,
}

/// The motion that a belt is giving a body, for those stacked on it to follow.
#[derive(Clone, Copy)]
pub struct Tow {
    center: Vec3A,
    basis: Mat3A,
    velocity: Vec3A,
    spin: Vec3A,
    up: Vec3A,
}

impl Tow {
    /// The changes of velocity and of spin that `friction` makes to a body in `step` seconds.
    pub fn pull(&self, cargo: &Cargo, friction: f32, step: f32) -> (Vec3A, Vec3A) {
        let limit = friction * cargo.gravity.length() * step;
        let wanted = self.velocity + self.spin.cross(cargo.center_of_mass - self.center);
        // The engine adds this step's gravity afterwards, so it is cancelled in advance.
        let slip = (wanted - cargo.velocity - cargo.gravity * step).reject_from_normalized(self.up);
        let twist = (self.spin - cargo.spin)
            .dot(self.up)
            .clamp(-limit / FRICTION_ARM, limit / FRICTION_ARM);
        (slip.clamp_length_max(limit), self.up * twist)
    }

    /// The engine parts overlapping bodies without regard to friction, which slowly squeezes a
    /// stack apart. This is the move that undoes that for a body whose place in the stack is
    /// `perch`. One that really slides takes a new place.
    pub fn restack(&self, cargo: &Cargo, perch: &mut Option<Vec3A>) -> Vec3A {
        let place = cargo.center_of_mass - self.center;
        let error = perch.map(|perch| (self.basis * perch - place).reject_from_normalized(self.up));
        let slip = (self.velocity + self.spin.cross(place) - cargo.velocity)
            .reject_from_normalized(self.up);
        error
            .filter(|error| error.length() < LANE_SLACK && slip.length() < SLIDING_SPEED)
            .map_or_else(
                || {
                    *perch = Some(self.basis.transpose() * place);
                    Vec3A::ZERO
                },
                |error| error * 0.2,
            )
    }
}

/// Where a body rides. It follows its own stretch, where another passes nearby.
#[derive(Clone, Copy, Debug)]
pub struct Seat {
    offset: f64,
    station: Station,
    /// Where the body is from the station: to the right, above, and ahead.
    place: Vec3A,
    lane: f32,
    /// The direction of travel, in the body's own space.
    heading: Vec3A,
    resting_height: f32,
}

impl Seat {
    /// `contact` is where the body touches the belt.
    pub fn new(track: &Track, contact: Vec3A, center_of_mass: Vec3A) -> Self {
        Self::near(track, track.curve.closest_offset(contact.into()), center_of_mass)
    }

    /// For a body that is known to be near `offset`, such as one that another belt hands over.
    pub fn near(track: &Track, offset: f64, center_of_mass: Vec3A) -> Self {
        let offset = track.curve.closest_offset_near(center_of_mass.into(), offset);
        let mut seat = Self {
            offset,
            station: track.at(offset),
            place: Vec3A::ZERO,
            lane: 0.0,
            heading: Vec3A::ZERO,
            resting_height: f32::NAN,
        };
        seat.follow(track, center_of_mass);
        seat.lane = seat.place.x;
        seat
    }

    /// Of the body's middle, which may be beyond an end.
    pub fn offset(&self) -> f64 {
        self.offset + f64::from(self.place.z)
    }

    /// How far the body is to the right of the middle, and above the surface.
    pub fn across_and_height(&self) -> (f32, f32) {
        (self.place.x, self.place.y)
    }

    /// The point of the track below the body.
    pub fn station(&self) -> &Station {
        &self.station
    }

    /// Moves its lane by up to `most`, to within `slack` of the middle.
    pub fn center(&mut self, slack: f32, most: f32) {
        self.lane += (self.lane.clamp(-slack, slack) - self.lane).clamp(-most, most);
    }

    /// The surface's normal below the body.
    pub fn up(&self) -> Vec3A {
        self.station.up
    }

    /// Moves the seat along with its body. Returns false if that has jumped elsewhere.
    pub fn follow(&mut self, track: &Track, position: Vec3A) -> bool {
        let ahead = (position - self.station.position).dot(self.station.forward);
        self.offset = track
            .curve
            .confine(self.offset + f64::from(ahead / self.stretch() / self.station.pace));
        self.station = track.at(self.offset);
        let from_station = position - self.station.position;
        self.place = [self.station.right(), self.station.up, self.station.forward]
            .map(|axis| from_station.dot(axis))
            .into();
        ahead.abs() < 4.0 && self.place.x.abs() < track.width / 2.0 + 4.0
    }

    /// How much longer the body's lane is here than the middle of the belt.
    fn stretch(&self) -> f32 {
        (1.0 + self.station.bend * self.place.x).clamp(0.5, 1.5)
    }

    /// Notes that the body touches the belt as it lies now.
    pub fn confirm(&mut self) {
        self.resting_height = self.place.y;
    }

    /// Whether the body lies as it did when it was last seen to touch, well clear of the edges.
    pub fn is_settled(&self, track: &Track) -> bool {
        (self.place.y - self.resting_height).abs() < HEIGHT_SLACK
            && self.place.x.abs() < track.width / 2.0
            && self.place.z.abs() < 0.05
    }

    /// The velocity of the surface below the body, over the next `step` seconds. As on a real
    /// belt it is faster on the outside of a bend, so that cargo in different lanes keeps its order.
    pub fn surface_velocity(&self, speed: f32, step: f32) -> Vec3A {
        let turn = self.station.bend * speed * step / 2.0;
        (self.station.forward - self.station.right() * turn) * speed * self.stretch()
    }

    /// The motion of a real belt below the body, corrected for the drift of taking it in steps.
    pub fn grip(&mut self, cargo: &Cargo, speed: f32, step: f32) -> Tow {
        let Station { forward, up, bend, .. } = self.station;
        let rate = RETURN_RATE.min(0.5 / step);
        self.lane = self.lane.clamp(self.place.x - LANE_SLACK, self.place.x + LANE_SLACK);
        let velocity = self.surface_velocity(speed, step)
            + self.station.right() * (self.lane - self.place.x) * rate;

        let pointing = cargo.basis * self.heading;
        let mut askew = pointing.cross(forward).dot(up);
        if pointing.dot(forward) < 0.9 || askew.abs() > HEADING_SLACK {
            (self.heading, askew) = (cargo.basis.transpose() * forward, 0.0);
        }
        let spin = cargo.spin.reject_from_normalized(up) + up * (bend * speed + askew * rate);
        Tow { center: cargo.center_of_mass, basis: cargo.basis, velocity, spin, up }
    }

    /// The classic method's change of velocity: forward, while the cargo is slower than the belt.
    pub fn push(&self, cargo: &Cargo, speed: f32, acceleration: f32, step: f32) -> Vec3A {
        let forward = self.station.forward * speed.signum();
        forward * (speed.abs() - cargo.velocity.dot(forward)).clamp(0.0, acceleration * step)
    }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3};

    use super::*;
    use crate::curve::{Curve, CurvePoints};

    const STEP: f32 = 1.0 / 60.0;

    fn at_rest(center_of_mass: Vec3A) -> Cargo {
        Cargo {
            center_of_mass,
            basis: Mat3A::IDENTITY,
            velocity: Vec3A::ZERO,
            spin: Vec3A::ZERO,
            gravity: Vec3A::NEG_Y * 9.8,
        }
    }

    fn circle() -> Track {
        let point =
            |i| Quat::from_rotation_y(i as f32 * std::f32::consts::TAU / 90.0) * Vec3::X * 3.0;
        Track::new(
            &Curve::new(&CurvePoints::from_positions((0..90).map(point).collect()), true).unwrap(),
            1.2,
        )
    }

    #[test]
    fn grip_keeps_the_lane_and_the_heading_within_friction() {
        let (track, mut cargo) = (circle(), at_rest(Vec3A::X * 3.3));
        let mut seat = Seat::new(&track, cargo.center_of_mass, cargo.center_of_mass);
        for _ in 0..6000 {
            assert!(seat.follow(&track, cargo.center_of_mass));
            let (velocity, spin) = seat.grip(&cargo, 3.0, STEP).pull(&cargo, 1.0, STEP);
            assert!(velocity.length() <= 9.81 * STEP);
            cargo.velocity += velocity;
            cargo.spin += spin;
            cargo.center_of_mass += cargo.velocity * STEP;
            cargo.basis = Mat3A::from_rotation_y(cargo.spin.y * STEP) * cargo.basis;
        }
        assert!(
            approx::abs_diff_eq!(cargo.center_of_mass.length(), 3.3, epsilon = 0.02),
            "{}",
            cargo.center_of_mass
        );
        approx::assert_abs_diff_eq!(cargo.velocity.length(), 3.3, epsilon = 0.03);
        assert!(cargo.basis.x_axis.dot(cargo.center_of_mass.normalize()) > 0.99);
    }

    #[test]
    fn push_only_speeds_cargo_up() {
        let (track, mut cargo) = (circle(), at_rest(Vec3A::X * 3.0));
        let seat = Seat::new(&track, cargo.center_of_mass, cargo.center_of_mass);
        assert!(seat.push(&cargo, -3.0, 60.0, STEP).abs_diff_eq(Vec3A::Z, 1e-2));
        cargo.velocity = Vec3A::Z * 5.0;
        assert_eq!(seat.push(&cargo, -3.0, 60.0, STEP), Vec3A::ZERO);
    }
}
