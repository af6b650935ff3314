//! Cargo that nothing disturbs and nobody is near leaves the physics space, and rides the curve.

use glam::{Affine3A, Vec3A};
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{PhysicsDirectSpaceState3D, PhysicsServer3D};
use godot::prelude::*;
use shikake_core::conveyor::coast::{Coast, Mood, Watch};
use shikake_core::conveyor::drive::Seat;
use shikake_core::conveyor::line::Id;
use shikake_core::conveyor::traffic;

use super::BeltSystem;
use super::carrying::is_due;
use super::conveyor::Conveyor;
use super::listing::Listed;
use super::obstacles::Obstacles;
use super::placement::Placement;
use super::rider::Rider;
use crate::support::convert::{ToCore, ToEngine};

/// Cargo is simulated this much further from a disturbance than it needs to brake, in metres.
const MARGIN: f32 = 2.5;
/// What a script does to a coasting piece is noticed within this many ticks.
const CHECK_PERIOD: u64 = 16;
/// How far a body that is not cargo is taken to reach, in metres.
const BODY_RADIUS: f32 = 1.5;

/// One belt's cargo that is out of the physics space, and the places where it has to come back.
pub struct Coasting {
    watch: Watch,
    obstacles: Obstacles,
    /// In the belt's space.
    viewers: Vec<Vec3A>,
    distance: f32,
    coasters: Vec<Coaster>,
}

/// One piece that is out of the physics space. It keeps its rider, to go on with when it returns.
struct Coaster {
    id: Id,
    coast: Coast,
    reach: f32,
    /// Seconds since it was last drawn.
    waited: f32,
    /// The transform that its node was last given.
    drawn: Transform3D,
    rider: Box<Rider>,
}

impl Coasting {
    pub fn listed(&self) -> impl Iterator<Item = Listed> {
        self.coasters.iter().map(|it| Listed {
            id: it.id,
            offset: it.coast.offset,
            reach: it.reach,
        })
    }
}

impl BeltSystem {
    /// Lets a belt's cargo coast when it is `distance` from all `viewers`, or never if that is 0.
    pub fn set_viewers(&mut self, belt: Id, distance: f32, viewers: &[Vec3A]) {
        let Some(conveyor) = self.conveyors.get(&belt) else { return };
        if distance == 0.0 || conveyor.is_moving {
            return self.wake_all(belt);
        }
        let coasting = self.coasting.entry(belt).or_insert_with(|| {
            let watch = Watch::new(&conveyor.track);
            let obstacles = Obstacles::new(&watch, &conveyor.track);
            Coasting { watch, obstacles, viewers: Vec::new(), distance, coasters: Vec::new() }
        });
        coasting.distance = distance;
        coasting.viewers = viewers.iter().map(|&viewer| conveyor.belt_pose.point(viewer)).collect();
    }

    /// Puts a piece back into the simulation, if it has left it.
    pub fn wake(&mut self, piece: Id) {
        for (belt, Coasting { coasters, .. }) in &mut self.coasting {
            if let Some(index) = coasters.iter().position(|coaster| coaster.id == piece)
                && let Some(conveyor) = self.conveyors.get(belt)
            {
                self.riders.extend([coasters.swap_remove(index).wake(conveyor)]);
            }
        }
    }

    pub(super) fn wake_all(&mut self, belt: Id) {
        let Some(conveyor) = self.conveyors.get(&belt) else { return };
        let coasters =
            self.coasting.remove(&belt).into_iter().flat_map(|coasting| coasting.coasters);
        self.riders.extend(coasters.map(|coaster| coaster.wake(conveyor)));
    }

    pub(super) fn search_for_obstacles(
        &mut self,
        belt: Id,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
    ) {
        let Some(conveyor) = self.conveyors.get(&belt) else { return };
        let is_known = |id| self.line.run(id).is_some() || self.riders.contains_key(&id);
        if let Some(coasting) = self.coasting.get_mut(&belt) {
            coasting.obstacles.search(space, conveyor.belt_pose.to_world, is_known);
        }
    }

    pub(super) fn coast(&mut self, step: f32) {
        let is_working =
            |belt: &Id| self.conveyors.get(belt).is_some_and(|conveyor| conveyor.is_working);
        for belt in self.coasting.keys().copied().filter(is_working).collect::<Vec<Id>>() {
            // It is taken out, so that the rest of the belt system can be borrowed beside it.
            let Some(mut coasting) = self.coasting.remove(&belt) else { continue };
            self.keep_watch(belt, &mut coasting);
            self.exchange(belt, &mut coasting, step);
            self.coasting.insert(belt, coasting);
        }
    }

    /// Marks all the places where cargo has to be simulated.
    fn keep_watch(&self, belt: Id, coasting: &mut Coasting) -> Option<()> {
        let (conveyor, run) = (self.conveyors.get(&belt)?, self.line.run(belt)?);
        let Coasting { watch, obstacles, viewers, distance, .. } = coasting;
        watch.reset(viewers, *distance, traffic::horizon(run.speed) + MARGIN);
        let places = obstacles.offsets().map(|offset| offset - 1.0..offset + 1.0);
        for offsets in places.chain(run.busy_stretches()) {
            watch.disturb(offsets);
        }
        for &(point, radius) in self.spots.values() {
            watch.disturb_near(&conveyor.track, conveyor.belt_pose.point(point), radius);
        }
        for rider in self.riders.values() {
            match rider.placement.as_ref().map(Placement::whereabouts).filter(|(on, _)| *on == belt)
            {
                Some(_) if rider.is_calm => {}
                Some((_, offset)) => watch.disturb(offset..offset),
                None if rider.placement.is_none()
                    && conveyor.scanner.knows(rider.rid)
                    && rider.is_in_tree() =>
                {
                    watch.disturb_near(
                        &conveyor.track,
                        conveyor.belt_pose.point(rider.position()),
                        BODY_RADIUS,
                    );
                }
                None => {}
            }
        }
        Some(())
    }

    /// Has pieces leave the simulation and return to it, and moves those that are out of it.
    fn exchange(&mut self, belt: Id, coasting: &mut Coasting, step: f32) -> Option<()> {
        let (conveyor, Coasting { watch, coasters, .. }) = (self.conveyors.get(&belt)?, coasting);
        let may_leave = |_: &Id, rider: &mut Box<Rider>| {
            let placement = rider.placement.as_ref().filter(|placement| placement.belt == belt);
            placement.is_some_and(|placement| watch.mood(placement.seat.offset()) == Mood::Calm)
                && rider.rigid().is_some_and(|rigid| !rigid.overrides.is_reporting)
        };
        let leaving = self.riders.extract_if(may_leave);
        coasters.extend(leaving.map(|(id, rider)| Coaster::new(id, rider, conveyor)));

        let speed = conveyor.motor.speed;
        let must_return = |it: &mut Coaster| {
            it.waited += step;
            let is_drawn = it.waited >= watch.patience(it.coast.offset, speed.abs());
            if watch.mood(it.coast.offset) == Mood::Busy
                || ((is_drawn || is_due(it.id, self.ticks, CHECK_PERIOD)) && !it.is_left_alone())
            {
                return true;
            }
            if is_drawn {
                it.draw(conveyor);
            }
            it.coast.advance(&conveyor.track, speed * step);
            false
        };
        self.riders
            .extend(coasters.extract_if(.., must_return).map(|coaster| coaster.wake(conveyor)));
        Some(())
    }
}

impl Coaster {
    fn new(id: Id, rider: Box<Rider>, conveyor: &Conveyor) -> Self {
        let offset = rider.placement.as_ref().map_or(0.0, |placement| placement.seat.offset());
        let pose = conveyor.belt_pose.to_belt * rider.node.get_global_transform().core();
        PhysicsServer3D::singleton().body_set_space(rider.rid, Rid::Invalid);
        Self {
            id,
            coast: Coast::new(&conveyor.track, offset, pose),
            reach: rider.reach,
            // Pieces that leave together should not all be drawn in the same ticks.
            waited: (id as u64 >> 24 & 63) as f32 / 64.0,
            drawn: rider.node.get_transform(),
            rider,
        }
    }

    /// Whether no script has moved it, frozen it or taken it out of the tree.
    fn is_left_alone(&self) -> bool {
        self.is_out_of_space()
            && self.rider.node.get_transform() == self.drawn
            && self.rider.rigid().is_some_and(|rigid| !rigid.node.is_freeze_enabled())
    }

    fn is_out_of_space(&self) -> bool {
        self.rider.is_in_tree()
            && self.rider.node.can_process()
            && PhysicsServer3D::singleton().body_get_space(self.rider.rid).is_invalid()
    }

    fn draw(&mut self, conveyor: &Conveyor) -> Affine3A {
        let pose = conveyor.belt_pose.to_world * self.coast.pose(&conveyor.track);
        self.rider.node.set_global_transform(pose.engine());
        // For scripts that read it.
        let along = conveyor.track.at(self.coast.offset).forward * conveyor.motor.speed;
        if let Some(rigid) = self.rider.rigid_mut() {
            rigid.node.set_linear_velocity(conveyor.belt_pose.outward(along).engine());
        }
        (self.drawn, self.waited) = (self.rider.node.get_transform(), 0.0);
        pose
    }

    fn wake(mut self, conveyor: &Conveyor) -> (Id, Box<Rider>) {
        let (mut server, rid) = (PhysicsServer3D::singleton(), self.rider.rid);
        let mut states = Vec::new();
        if self.is_left_alone() {
            let pose = self.draw(conveyor);
            let center = conveyor.belt_pose.point(self.rider.position());
            let (seat, speed) =
                (Seat::near(&conveyor.track, self.coast.offset, center), conveyor.motor.speed);
            let motion =
                [seat.surface_velocity(speed, 0.0), seat.up() * seat.station().bend * speed];
            let [velocity, spin] =
                motion.map(|it| conveyor.belt_pose.outward(it).engine().to_variant());
            states.extend([
                (BodyState::TRANSFORM, pose.engine().to_variant()),
                (BodyState::LINEAR_VELOCITY, velocity),
                (BodyState::ANGULAR_VELOCITY, spin),
            ]);
            if let Some(placement) = &mut self.rider.placement {
                placement.seat = seat;
            }
        }
        if let Some(world) =
            self.is_out_of_space().then(|| self.rider.node.get_world_3d()).flatten()
        {
            for (state, value) in states.iter() {
                server.body_set_state(rid, *state, value);
            }
            server.body_set_space(rid, world.get_space());
            self.rider.request_wake();
        }
        (self.id, self.rider)
    }
}
