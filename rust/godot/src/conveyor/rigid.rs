//! One rigid body on or near a belt.

use glam::{Affine3A, Vec3A};
use godot::classes::physics_server_3d::BodyParameter;
use godot::classes::{PhysicsDirectBodyState3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use shikake_core::conveyor::drive::{Cargo, Seat, Tow};

use super::riders::{Drive, Tick};
use crate::support::convert::ToCore;

const CONTACTS: i32 = 16;
/// The share of its own friction with which a stacked body is towed.
const STACK_GRIP: f32 = 0.6;
/// A contact whose normal is further than 45° from the belt's is with a rail or the frame.
const LEAST_UPRIGHT: f32 = 0.7;

/// Reporting contacts is slow. So a body reports them only until it is seen to touch the belt, and
/// again when it no longer lies as it did then. All this is asked of the server, so that the
/// body's own properties stay as its owner set them.
pub struct Rigid {
    node: Gd<RigidBody3D>,
    is_reporting: bool,
    is_new: bool,
    /// In its own space.
    center_of_mass: Vec3A,
    gravity: Vector3,
    /// Its friction while it has been made smooth: a rough body would rub on the belt whatever the belt's.
    roughness: Option<f32>,
    /// The body that it rests on, if not the belt.
    pub support: Option<InstanceId>,
    /// The mass that it has been given while it bears something heavier.
    ballast: Option<f32>,
    /// The mass of the heaviest body that was on it in the last tick.
    pub load: f32,
    /// Its place in the space of the body at the bottom of its stack.
    perch: Option<Vec3A>,
    /// How the belt is moving it in this tick.
    pub tow: Option<Tow>,
    /// Its velocity and spin, while it has been put to sleep for a time scale of 0.
    stopped: Option<[Vector3; 2]>,
}

impl Rigid {
    pub fn new(node: Gd<RigidBody3D>) -> Self {
        Self {
            node,
            is_reporting: false,
            is_new: true,
            center_of_mass: Vec3A::ZERO,
            gravity: Vector3::ZERO,
            roughness: None,
            support: None,
            ballast: None,
            load: 0.0,
            perch: None,
            tow: None,
            stopped: None,
        }
    }

    /// Returns whether it rests on the belt.
    pub fn ride(
        &mut self,
        mut state: Gd<PhysicsDirectBodyState3D>,
        seat: &mut Option<Seat>,
        tick: &Tick,
        is_due: bool,
        has_started: bool,
    ) -> bool {
        (self.support, self.tow) = (None, None);
        self.resume(&mut state);
        self.bear_load();
        let is_new = std::mem::take(&mut self.is_new);
        if self.node.is_freeze_enabled() {
            return false;
        }
        // A sleeping body reports no contacts, so one that might be on the belt has to be woken once.
        if (tick.speed == 0.0 || seat.is_none()) && !is_new && !has_started && state.is_sleeping() {
            return seat.is_some();
        }
        if is_new || has_started {
            state.set_sleep_state(false);
        }
        if is_due || self.is_reporting || is_new {
            (self.center_of_mass, self.gravity) =
                (state.get_center_of_mass_local().core().into(), state.get_total_gravity());
        }
        let transform = tick.to_belt * state.get_transform().core();
        let center_of_mass = transform.transform_point3a(self.center_of_mass);
        let is_touching = self.find_seat(&state, seat, center_of_mass, tick);
        if let Some(seat) = seat.as_mut().filter(|_| is_touching && tick.speed != 0.0) {
            self.drive(&mut state, seat, transform, tick);
        }
        is_touching
    }

    /// In a step of no time, Godot Physics divides by zero for a body that has sunk into another.
    pub fn stop_time(&mut self) {
        let state = PhysicsServer3D::singleton().body_get_direct_state(self.node.get_rid());
        if let Some(mut state) = state.filter(|state| !state.is_sleeping()) {
            self.stopped.get_or_insert([state.get_linear_velocity(), state.get_angular_velocity()]);
            state.set_sleep_state(true);
        }
    }

    fn resume(&mut self, state: &mut PhysicsDirectBodyState3D) {
        if let Some([velocity, spin]) = self.stopped.take() {
            state.set_sleep_state(false);
            state.set_linear_velocity(velocity);
            state.set_angular_velocity(spin);
        }
    }

    /// Returns whether it touches the belt, and has it report its contacts while that is in doubt.
    fn find_seat(
        &mut self,
        state: &Gd<PhysicsDirectBodyState3D>,
        seat: &mut Option<Seat>,
        center_of_mass: Vec3A,
        tick: &Tick,
    ) -> bool {
        let is_followed = seat.as_mut().is_some_and(|seat| seat.follow(tick.track, center_of_mass));
        let is_touching = if self.is_reporting {
            self.read_contacts(state, seat, is_followed, center_of_mass, tick)
        } else {
            // Its contacts come with the next tick, and until then it has the benefit of the doubt.
            is_followed
        };
        let is_sure = is_touching && seat.is_some_and(|seat| seat.is_settled(tick.track));
        if self.is_reporting || !is_sure {
            self.report_contacts(!is_sure);
            self.smooth(is_touching || seat.is_some());
        }
        is_touching
    }

    fn drive(
        &mut self,
        state: &mut Gd<PhysicsDirectBodyState3D>,
        seat: &mut Seat,
        transform: Affine3A,
        tick: &Tick,
    ) {
        let cargo = self.cargo(state, transform, tick);
        let change = match tick.drive {
            Drive::Grip { friction } => self
                .tow
                .insert(seat.grip(&cargo, tick.speed, tick.step))
                .pull(&cargo, friction, tick.step),
            Drive::Push { acceleration } => {
                (seat.push(&cargo, tick.speed, acceleration, tick.step), Vec3A::ZERO)
            }
        };
        apply(state, &cargo, change, tick);
    }

    /// A belt's friction grows with the load, which the drive of a stack's bottom knows nothing of.
    /// So those above are towed too, by less than their own friction could bear.
    pub fn ride_on(&mut self, tow: &Tow, tick: &Tick) {
        if let Some(mut state) =
            PhysicsServer3D::singleton().body_get_direct_state(self.node.get_rid())
        {
            let cargo = self.cargo(&state, tick.to_belt * state.get_transform().core(), tick);
            let friction = self
                .node
                .get_physics_material_override()
                .map_or(1.0, |material| material.get_friction().min(1.0));
            apply(&mut state, &cargo, tow.pull(&cargo, friction * STACK_GRIP, tick.step), tick);
            let restacked = state
                .get_transform()
                .translated(tick.outward(tow.restack(&cargo, &mut self.perch)));
            state.set_transform(restacked);
        }
    }

    fn cargo(
        &self,
        state: &Gd<PhysicsDirectBodyState3D>,
        transform: Affine3A,
        tick: &Tick,
    ) -> Cargo {
        Cargo {
            center_of_mass: transform.transform_point3a(self.center_of_mass),
            basis: transform.matrix3,
            velocity: tick.inward(state.get_linear_velocity()),
            spin: tick.inward(state.get_angular_velocity()),
            gravity: tick.inward(self.gravity),
        }
    }

    fn read_contacts(
        &mut self,
        state: &Gd<PhysicsDirectBodyState3D>,
        seat: &mut Option<Seat>,
        is_followed: bool,
        center_of_mass: Vec3A,
        tick: &Tick,
    ) -> bool {
        let mut found = seat.filter(|_| is_followed);
        for contact in 0..state.get_contact_count() {
            let (other, normal) = (
                InstanceId::try_from_i64(state.get_contact_collider_id(contact) as i64),
                state.get_contact_local_normal(contact),
            );
            if other == Some(tick.belt) {
                let point = || tick.point(state.get_contact_collider_position(contact));
                let candidate =
                    found.get_or_insert_with(|| Seat::new(tick.track, point(), center_of_mass));
                if tick.inward(normal).dot(candidate.up()) > LEAST_UPRIGHT {
                    candidate.confirm();
                    (*seat, self.support) = (found, None);
                    return true;
                }
            } else if normal.dot(self.gravity) < -LEAST_UPRIGHT * self.gravity.length() {
                self.support = other;
            }
        }
        false
    }

    fn report_contacts(&mut self, is_on: bool) {
        let (mut server, own) =
            (PhysicsServer3D::singleton(), self.node.get_max_contacts_reported());
        let wanted = if is_on { own.max(CONTACTS) } else { own };
        // Another belt may have changed it.
        if server.body_get_max_contacts_reported(self.node.get_rid()) != wanted {
            server.body_set_max_contacts_reported(self.node.get_rid(), wanted);
        }
        self.is_reporting = is_on;
    }

    pub fn mass(&self) -> f32 {
        self.ballast.unwrap_or_else(|| self.node.get_mass())
    }

    /// Without friction below it, both engines shoot a light body out from under a heavy one.
    fn bear_load(&mut self) {
        let wanted = Some(std::mem::take(&mut self.load))
            .filter(|&load| load > 0.0 && load > self.node.get_mass());
        if std::mem::replace(&mut self.ballast, wanted) != wanted {
            PhysicsServer3D::singleton().body_set_param(
                self.node.get_rid(),
                BodyParameter::MASS,
                &self.mass().to_variant(),
            );
        }
    }

    fn smooth(&mut self, is_on_belt: bool) {
        let rough =
            self.node.get_physics_material_override().filter(|material| material.is_rough());
        let wanted = rough.as_ref().filter(|_| is_on_belt).map(|material| material.get_friction());
        if let Some(material) = rough.filter(|_| wanted.is_some() || self.roughness.is_some()) {
            // The server knows a rough material by its negative friction.
            let friction = wanted.unwrap_or(-material.get_friction());
            PhysicsServer3D::singleton().body_set_param(
                self.node.get_rid(),
                BodyParameter::FRICTION,
                &friction.to_variant(),
            );
        }
        self.roughness = wanted;
    }
}

impl Drop for Rigid {
    fn drop(&mut self) {
        if self.node.is_instance_valid() && !self.is_new {
            self.load = 0.0;
            self.bear_load();
            self.smooth(false);
            if self.is_reporting {
                self.report_contacts(false);
            }
        }
    }
}

fn apply(
    state: &mut Gd<PhysicsDirectBodyState3D>,
    cargo: &Cargo,
    (velocity, spin): (Vec3A, Vec3A),
    tick: &Tick,
) {
    state.set_linear_velocity(tick.outward(cargo.velocity + velocity));
    state.set_angular_velocity(tick.outward(cargo.spin + spin));
}
