//! All the belts in the tree, and all the bodies on them or near them.
//!
//! A body rides one belt at a time, and how fast it may go depends on others. So belts only report
//! here, and the first to do so in each physics tick has all cargo moved.

mod belt_pose;
mod carrying;
mod character;
mod coasting;
mod conveyor;
mod form;
mod listing;
mod obstacles;
mod overrides;
mod placement;
mod rider;
mod rigid;
mod scanner;

use glam::Vec3A;
use godot::classes::{Engine, PhysicsDirectSpaceState3D, StaticBody3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use shikake_core::conveyor::drive::Seat;
use shikake_core::conveyor::junction::Fitted;
use shikake_core::conveyor::line::{Id, Line, Site};

use coasting::Coasting;
use conveyor::Conveyor;
pub use conveyor::Motor;
use listing::Listing;
use rider::Rider;

use crate::support::globals;
use crate::support::idle::Topic;

/// A spawner this far above a belt still feeds it, in metres.
const HIGHEST_DROP: f32 = 2.5;

pub fn with<T>(act: impl FnOnce(&mut BeltSystem) -> T) -> T {
    globals::with(act)
}

/// There is one for the whole game, which [`with`] gives.
#[derive(Default)]
pub struct BeltSystem {
    pub line: Line,
    conveyors: FxHashMap<Id, Conveyor>,
    riders: FxHashMap<Id, Box<Rider>>,
    /// The cargo that has left the simulation, for each belt that lets it.
    coasting: FxHashMap<Id, Coasting>,
    /// Where sinks and spawners need cargo to be simulated: a point and a radius.
    spots: FxHashMap<Id, (Vec3A, f32)>,
    listing: Option<Listing>,
    ticks: u64,
    /// The engine's count of ticks when cargo was last moved.
    physics_frame: Option<u64>,
}

impl BeltSystem {
    /// Adds a belt, or tells of a change to its curve, its width or its place.
    pub fn put(&mut self, belt: Id, site: Site) {
        if let Some(conveyor) = self.conveyors.get_mut(&belt) {
            conveyor.stand_at(&site);
        }
        self.line.put(belt, site);
        Topic::Belts.note_change();
    }

    /// Tells how a belt that has been `put` is built.
    pub fn lay(&mut self, body: Gd<StaticBody3D>, fitted: Fitted) {
        let belt = body.instance_id().to_i64();
        self.wake_all(belt);
        self.line.lay(belt, fitted);
        Topic::Belts.note_change();
        let Some(run) = self.line.run(belt) else { return };
        let conveyor = Conveyor::new(body, run, self.conveyors.remove(&belt));
        for rider in self.riders.values_mut().filter(|rider| rider.belt() == Some(belt)) {
            rider.reseat(&conveyor);
        }
        self.conveyors.insert(belt, conveyor);
        self.listing = None;
    }

    pub fn is_laid(&self, belt: Id) -> bool {
        self.conveyors.contains_key(&belt)
    }

    /// Gives back all that the belt changed in its cargo.
    pub fn remove(&mut self, belt: Id) {
        self.wake_all(belt);
        self.line.remove(belt);
        Topic::Belts.note_change();
        self.conveyors.remove(&belt);
        self.dismiss(|rider| rider.near == belt || rider.belt() == Some(belt));
        self.listing = None;
    }

    pub fn set_motor(&mut self, belt: Id, motor: Motor) {
        self.line.set_reversed(belt, motor.is_reversed);
        if let Some(run) = self.line.run_mut(belt) {
            run.speed = motor.speed.abs();
        }
        if let Some(conveyor) = self.conveyors.get_mut(&belt) {
            if conveyor.motor.is_reversed != motor.is_reversed {
                Topic::Belts.note_change();
            }
            (conveyor.motor, conveyor.reported_at) = (motor, self.ticks);
        }
    }

    /// Has a belt wait for a sensor, or no longer.
    pub fn set_halt(&mut self, belt: Id, sensor: Id, is_halted: bool) {
        if let Some(conveyor) = self.conveyors.get_mut(&belt) {
            conveyor.halts.retain(|&other| other != sensor);
            conveyor.halts.extend(is_halted.then_some(sensor));
        }
    }

    pub fn is_halted(&self, belt: Id) -> bool {
        self.conveyors.get(&belt).is_some_and(|conveyor| !conveyor.halts.is_empty())
    }

    pub fn has_cargo(&self) -> bool {
        let mut far = self.coasting.values();
        !self.riders.is_empty() || far.any(|coasting| coasting.listed().next().is_some())
    }

    pub fn has_placement(&self, piece: Id) -> bool {
        self.riders.get(&piece).is_some_and(|rider| rider.placement.is_some())
    }

    pub fn set_spot(&mut self, owner: Id, spot: Option<(Vec3A, f32)>) {
        self.spots.remove(&owner);
        self.spots.extend(spot.map(|spot| (owner, spot)));
    }

    /// Looks for bodies that have come near a belt.
    pub fn search(&mut self, belt: Id, space: &mut Gd<PhysicsDirectSpaceState3D>) {
        let found =
            self.conveyors.get_mut(&belt).map(|it| it.scanner.search(space, it.belt_pose.to_world));
        for body in found.into_iter().flatten() {
            self.admit(body, belt);
        }
        self.search_for_obstacles(belt, space);
    }

    pub fn admit(&mut self, body: Gd<Node3D>, near: Id) {
        let id = body.instance_id().to_i64();
        match self.riders.get_mut(&id) {
            Some(rider) => rider.request_wake(),
            None => {
                self.wake(id);
                Topic::Belts.note_change();
                if !self.riders.contains_key(&id) {
                    self.riders.extend(Rider::new(body, near).map(|rider| (id, rider.into())));
                }
            }
        }
    }

    /// Moves all cargo, unless that has been done in this tick.
    pub fn tick(&mut self, step: f32) {
        let now = Some(Engine::singleton().get_physics_frames());
        if std::mem::replace(&mut self.physics_frame, now) == now {
            return;
        }
        if step <= 0.0 {
            for rider in self.riders.values_mut() {
                rider.stop_time();
            }
            return;
        }
        for (&id, conveyor) in &mut self.conveyors {
            conveyor.begin_tick(self.line.run_mut(id), self.ticks, step);
        }
        self.ticks += 1;
        self.listing = None;
        self.carry(step);
        self.coast(step);
    }

    /// The belt below a point in a world, and the velocity that cargo may start with there.
    pub fn below(&self, world: u64, point: Vec3A, reach: f32) -> Option<(Id, Vec3A)> {
        let seats = self.conveyors.iter().filter_map(|(&id, conveyor)| {
            let (run, inward) = (self.line.run(id)?, conveyor.belt_pose.point(point));
            let seat = Seat::new(&conveyor.track, inward, inward);
            let height = seat.across_and_height().1;
            (run.site().world == world && run.bears(&seat) && height < HIGHEST_DROP)
                .then_some((height, id, conveyor, run, seat))
        });
        let (_, id, conveyor, run, seat) = seats.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let speed = self.line.starting_speed(id, run.flow().flip(seat.offset()), reach);
        let along = seat.surface_velocity(speed.copysign(conveyor.motor.speed), 0.0);
        Some((id, conveyor.belt_pose.outward(along) + conveyor.belt_pose.velocity_at(point)))
    }

    /// Forgets riders, so that any belt that they are near finds them anew.
    fn dismiss(&mut self, is_dismissed: impl Fn(&Rider) -> bool) {
        for (_, rider) in self.riders.extract_if(|_, rider| is_dismissed(rider)) {
            for conveyor in self.conveyors.values_mut() {
                conveyor.scanner.forget(rider.rid);
            }
        }
    }
}
