//! One rigid body on or near a belt.

use glam::{Affine3A, Vec3A};
use godot::classes::{PhysicsDirectBodyState3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use shikake_core::conveyor::drive::{Cargo, Seat, Tow};
use shikake_core::conveyor::line::Id;
use shikake_core::conveyor::roll::Form;

use super::belt_pose::BeltPose;
use super::form;
use super::overrides::Overrides;
use super::placement::{Belts, Placement};
use crate::support::convert::{ToCore, ToEngine, wide};

/// The share of its own friction with which a stacked body is towed.
const STACK_GRIP: f32 = 0.6;
/// A contact whose normal is further than 45° from the belt's is with a rail or the frame.
const LEAST_UPRIGHT: f32 = 0.7;
/// A change of spin below this, in radians a second, is not worth a call.
const LEAST_SPIN: f32 = 1e-3;

/// Reporting contacts is slow. So a body reports them only until it is seen to touch a belt, and
/// again when it no longer lies as it did then.
pub struct Rigid {
    pub node: Gd<RigidBody3D>,
    pub overrides: Overrides,
    /// A sleeping body reports no contacts, so one that might be on a belt has to be woken once.
    pub is_to_be_woken: bool,
    /// In its own space.
    center_of_mass: Vec3A,
    pub form: Form,
    gravity: Vec3A,
    /// The body that it rests on, if not a belt.
    pub support: Option<Id>,
    /// The mass of the heaviest body that was on it in the last tick.
    pub load: f32,
    /// Its place in the space of the body at the bottom of its stack.
    perch: Option<Vec3A>,
    /// How a belt is moving it in this tick.
    pub tow: Option<Tow>,
    /// Its velocity and spin, while it has been put to sleep for a time scale of 0.
    stopped: Option<[Vector3; 2]>,
}

/// A body that is awake, in one tick.
pub struct Reading {
    state: Gd<PhysicsDirectBodyState3D>,
    pose: Affine3A,
    /// Its centre of mass, in the world.
    pub center: Vec3A,
    velocity: Vec3A,
    spin: Vec3A,
    gravity: Vec3A,
}

/// Whether a body is on a belt in this tick.
pub enum Touch {
    Off,
    Asleep,
    /// As a character does.
    Standing,
    On(Reading),
}

impl Rigid {
    pub fn new(node: Gd<RigidBody3D>) -> Self {
        Self {
            overrides: Overrides::new(node.clone()),
            node,
            is_to_be_woken: true,
            center_of_mass: Vec3A::ZERO,
            form: Form::Block(Vec3A::ZERO),
            gravity: Vec3A::ZERO,
            support: None,
            load: 0.0,
            perch: None,
            tow: None,
            stopped: None,
        }
    }

    /// Finds out whether it rests on a belt, and where.
    pub fn locate(
        &mut self,
        mut state: Gd<PhysicsDirectBodyState3D>,
        placement: &mut Option<Placement>,
        belts: Belts,
        is_due: bool,
    ) -> Touch {
        self.tow = None;
        self.resume(&mut state);
        self.overrides.bear(std::mem::take(&mut self.load));
        let is_woken = std::mem::take(&mut self.is_to_be_woken);
        let conveyor =
            placement.as_ref().and_then(|placement| belts.conveyors.get(&placement.belt));
        if self.node.is_freeze_enabled() {
            self.support = None;
            return Touch::Off;
        }
        if is_woken || conveyor.is_some_and(|conveyor| conveyor.is_moving) {
            state.set_sleep_state(false);
        } else if conveyor.is_none_or(|conveyor| conveyor.is_still()) && state.is_sleeping() {
            return if conveyor.is_some() { Touch::Asleep } else { Touch::Off };
        }
        if is_due || self.overrides.is_reporting || is_woken {
            self.center_of_mass = wide(state.get_center_of_mass_local());
            self.gravity = wide(state.get_total_gravity());
        }
        let (was_on, reading) = (placement.is_some() || self.support.is_some(), self.read(state));
        let is_touching = self.find_placement(&reading, placement, belts);
        if !was_on && (is_touching || self.support.is_some()) {
            self.form = form::of(&self.node, self.center_of_mass);
        }
        if is_touching { Touch::On(reading) } else { Touch::Off }
    }

    /// In a step of no time, Godot Physics divides by zero for a body that has sunk into another.
    pub fn stop_time(&mut self) {
        if let Some(mut state) = self.state().filter(|state| !state.is_sleeping()) {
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

    fn state(&self) -> Option<Gd<PhysicsDirectBodyState3D>> {
        PhysicsServer3D::singleton().body_get_direct_state(self.node.get_rid())
    }

    fn read(&self, state: Gd<PhysicsDirectBodyState3D>) -> Reading {
        let (pose, gravity) = (state.get_transform().core(), self.gravity);
        let [velocity, spin] =
            [state.get_linear_velocity(), state.get_angular_velocity()].map(wide);
        Reading { pose, center: self.center_in(pose), velocity, spin, gravity, state }
    }

    pub fn center_in(&self, pose: Affine3A) -> Vec3A {
        pose.transform_point3a(self.center_of_mass)
    }

    /// Returns whether it touches a belt, and has it report its contacts while that is in doubt.
    fn find_placement(
        &mut self,
        reading: &Reading,
        placement: &mut Option<Placement>,
        belts: Belts,
    ) -> bool {
        let is_followed =
            placement.as_mut().is_some_and(|placement| placement.follow(belts, reading.center));
        self.support = None;
        // Its contacts come with the next tick, and until then it has the benefit of the doubt.
        let mut is_touching = is_followed;
        if self.overrides.is_reporting {
            let own = placement.as_ref().filter(|_| is_followed);
            let touched = self.read_contacts(reading, own, belts);
            let chosen = belts.choose(own, &touched, reading.center);
            is_touching = chosen.is_some();
            if let Some(chosen) = chosen {
                placement.insert(chosen).seat.confirm();
                self.support = None;
            }
        }
        let is_settled = |placement: &Placement| {
            belts
                .get(placement.belt)
                .is_some_and(|(conveyor, run)| placement.is_settled(conveyor, run))
        };
        let is_sure = is_touching && placement.as_ref().is_some_and(is_settled);
        if self.overrides.is_reporting || !is_sure {
            self.overrides.report_contacts(!is_sure);
            self.overrides.smooth(placement.is_some());
        }
        is_touching
    }

    /// The belts that it rests on, each with a seat there. It notes any other support.
    fn read_contacts(
        &mut self,
        body: &Reading,
        own: Option<&Placement>,
        belts: Belts,
    ) -> Vec<(Id, Seat)> {
        let mut touched: Vec<(Id, Seat)> = Vec::new();
        for contact in 0..body.state.get_contact_count() {
            let other = body.state.get_contact_collider_id(contact) as Id;
            let normal = wide(body.state.get_contact_local_normal(contact));
            match belts.conveyors.get(&other) {
                Some(_) if touched.iter().any(|(belt, _)| *belt == other) => {}
                Some(conveyor) => {
                    let seat = own.filter(|own| own.belt == other).map(|own| own.seat);
                    let seat = seat.unwrap_or_else(|| {
                        let point = wide(body.state.get_contact_collider_position(contact));
                        Seat::new(
                            &conveyor.track,
                            conveyor.belt_pose.point(point),
                            conveyor.belt_pose.point(body.center),
                        )
                    });
                    let is_upright =
                        conveyor.belt_pose.inward(normal).dot(seat.up()) > LEAST_UPRIGHT;
                    touched.extend(is_upright.then_some((other, seat)));
                }
                None if normal.dot(self.gravity) < -LEAST_UPRIGHT * self.gravity.length() => {
                    self.support = Some(other);
                }
                None => {}
            }
        }
        touched
    }

    /// A belt's friction grows with the load, which the drive of a stack's bottom knows nothing of.
    /// So those above are towed too, by less than their own friction could bear.
    pub fn ride_on(&mut self, tow: &Tow, belt_pose: &BeltPose, step: f32) {
        let Some(mut reading) = self.state().map(|state| self.read(state)) else { return };
        let material = self.node.get_physics_material_override();
        let friction = material.map_or(1.0, |material| material.get_friction().min(1.0));
        let cargo = reading.on(belt_pose);
        reading.change(tow.pull(&cargo, friction * STACK_GRIP, step), belt_pose);
        let shift = belt_pose.outward(tow.restack(&cargo, &mut self.perch));
        reading.state.set_transform(reading.pose.engine().translated(shift.engine()));
    }
}

impl Reading {
    /// As a belt sees it, which may itself be moving.
    pub fn on(&self, belt_pose: &BeltPose) -> Cargo {
        Cargo {
            center_of_mass: belt_pose.point(self.center),
            basis: belt_pose.to_belt.matrix3 * self.pose.matrix3,
            velocity: belt_pose.inward(self.velocity - belt_pose.velocity_at(self.center)),
            spin: belt_pose.inward(self.spin - belt_pose.spin()),
            gravity: belt_pose.inward(self.gravity),
        }
    }

    /// Adds to its velocity and its spin, from the belt's space.
    pub fn change(&mut self, (velocity, spin): (Vec3A, Vec3A), belt_pose: &BeltPose) {
        self.state.set_linear_velocity((self.velocity + belt_pose.outward(velocity)).engine());
        if spin.length_squared() > LEAST_SPIN * LEAST_SPIN {
            self.state.set_angular_velocity((self.spin + belt_pose.outward(spin)).engine());
        }
    }
}
