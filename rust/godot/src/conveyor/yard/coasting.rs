//! Cargo that nothing disturbs and nobody is near leaves the physics space, and rides the curve.

use glam::{Affine3A, Vec3A};
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{PhysicsDirectSpaceState3D, PhysicsServer3D};
use godot::prelude::*;
use shikake_core::conveyor::coast::{Coast, Mood, Watch};
use shikake_core::conveyor::drive::Seat;
use shikake_core::conveyor::line::Id;
use shikake_core::conveyor::traffic;

use super::Yard;
use super::berth::Berth;
use super::carrying::is_due;
use super::deck::Deck;
use super::listing::Listed;
use super::obstacles::Obstacles;
use super::rider::Rider;
use crate::support::convert::{ToCore, ToEngine};

/// Cargo is simulated this much further from a disturbance than it needs to brake, in metres.
const MARGIN: f32 = 2.5;
/// What a script does to a coasting piece is noticed within this many ticks.
const CHECK_PERIOD: u64 = 16;
/// How far a body that is not cargo is taken to reach, in metres.
const BODY_RADIUS: f32 = 1.5;

pub struct Coasting {
    watch: Watch,
    obstacles: Obstacles,
    /// In the belt's space.
    viewers: Vec<Vec3A>,
    distance: f32,
    coasters: Vec<Coaster>,
}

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

impl Yard {
    /// Lets a belt's cargo coast when it is `distance` from all `viewers`, or never if that is 0.
    pub fn set_viewers(&mut self, belt: Id, distance: f32, viewers: &[Vec3A]) {
        let Some(deck) = self.decks.get_mut(&belt) else { return };
        if distance == 0.0 || deck.is_moving {
            return self.wake_all(belt);
        }
        let coasting = deck.coasting.get_or_insert_with(|| {
            let watch = Watch::new(&deck.track);
            let obstacles = Obstacles::new(&watch, &deck.track);
            Coasting { watch, obstacles, viewers: Vec::new(), distance, coasters: Vec::new() }
        });
        coasting.distance = distance;
        coasting.viewers = viewers.iter().map(|&viewer| deck.stance.point(viewer)).collect();
    }

    /// Puts a piece back into the simulation, if it has left it.
    pub fn wake(&mut self, piece: Id) {
        for deck in self.decks.values_mut() {
            let found = deck.coasting.as_mut().and_then(|Coasting { coasters, .. }| {
                Some(coasters.swap_remove(coasters.iter().position(|it| it.id == piece)?))
            });
            self.riders.extend(found.map(|coaster| coaster.wake(deck)));
        }
    }

    pub(super) fn wake_all(&mut self, belt: Id) {
        let Some(deck) = self.decks.get_mut(&belt) else { return };
        let coasters = deck.coasting.take().into_iter().flat_map(|coasting| coasting.coasters);
        self.riders.extend(coasters.map(|coaster| coaster.wake(deck)));
    }

    pub(super) fn search_for_obstacles(
        &mut self,
        belt: Id,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
    ) {
        let Some(deck) = self.decks.get_mut(&belt) else { return };
        let is_known = |id| self.line.run(id).is_some() || self.riders.contains_key(&id);
        if let Some(coasting) = &mut deck.coasting {
            coasting.obstacles.search(space, deck.stance.to_world, is_known);
        }
    }

    pub(super) fn coast(&mut self, step: f32) {
        let coasting =
            self.decks.iter().filter(|(_, deck)| deck.coasting.is_some() && deck.is_working);
        for belt in coasting.map(|(&belt, _)| belt).collect::<Vec<Id>>() {
            let Some(mut coasting) = self.decks.get_mut(&belt).and_then(|it| it.coasting.take())
            else {
                continue;
            };
            self.keep_watch(belt, &mut coasting);
            self.exchange(belt, &mut coasting, step);
            self.decks.entry(belt).and_modify(|deck| deck.coasting = Some(coasting));
        }
    }

    /// Marks all the places where cargo has to be simulated.
    fn keep_watch(&self, belt: Id, coasting: &mut Coasting) -> Option<()> {
        let (deck, run) = (self.decks.get(&belt)?, self.line.run(belt)?);
        let Coasting { watch, obstacles, viewers, distance, .. } = coasting;
        watch.reset(viewers, *distance, traffic::horizon(run.speed) + MARGIN);
        let places = obstacles.offsets().map(|offset| offset - 1.0..offset + 1.0);
        places.chain(run.busy_stretches()).for_each(|offsets| watch.disturb(offsets));
        for &(point, radius) in self.spots.values() {
            watch.disturb_near(&deck.track, deck.stance.point(point), radius);
        }
        for rider in self.riders.values() {
            match rider.berth.as_ref().map(Berth::whereabouts).filter(|(on, _)| *on == belt) {
                Some(_) if rider.is_calm => {}
                Some((_, offset)) => watch.disturb(offset..offset),
                None if rider.berth.is_none()
                    && deck.lookout.knows(rider.rid)
                    && rider.is_in_tree() =>
                {
                    watch.disturb_near(
                        &deck.track,
                        deck.stance.point(rider.position()),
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
        let (deck, Coasting { watch, coasters, .. }) = (self.decks.get(&belt)?, coasting);
        let may_leave = |_: &Id, rider: &mut Box<Rider>| {
            let berth = rider.berth.as_ref().filter(|berth| berth.belt == belt);
            berth.is_some_and(|berth| watch.mood(berth.seat.offset()) == Mood::Calm)
                && rider.rigid().is_some_and(|rigid| !rigid.loans.is_reporting)
        };
        let leaving = self.riders.extract_if(may_leave);
        coasters.extend(leaving.map(|(id, rider)| Coaster::new(id, rider, deck)));

        let speed = deck.motor.speed;
        let must_return = |it: &mut Coaster| {
            it.waited += step;
            let is_drawn = it.waited >= watch.patience(it.coast.offset, speed.abs());
            if watch.mood(it.coast.offset) == Mood::Busy
                || ((is_drawn || is_due(it.id, self.ticks, CHECK_PERIOD)) && !it.is_left_alone())
            {
                return true;
            }
            if is_drawn {
                it.draw(deck);
            }
            it.coast.advance(&deck.track, speed * step);
            false
        };
        self.riders.extend(coasters.extract_if(.., must_return).map(|coaster| coaster.wake(deck)));
        Some(())
    }
}

impl Coaster {
    fn new(id: Id, rider: Box<Rider>, deck: &Deck) -> Self {
        let offset = rider.berth.as_ref().map_or(0.0, |berth| berth.seat.offset());
        let pose = deck.stance.to_belt * rider.node.get_global_transform().core();
        PhysicsServer3D::singleton().body_set_space(rider.rid, Rid::Invalid);
        Self {
            id,
            coast: Coast::new(&deck.track, offset, pose),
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

    fn draw(&mut self, deck: &Deck) -> Affine3A {
        let pose = deck.stance.to_world * self.coast.pose(&deck.track);
        self.rider.node.set_global_transform(pose.engine());
        // For scripts that read it.
        let along = deck.track.at(self.coast.offset).forward * deck.motor.speed;
        if let Some(rigid) = self.rider.rigid_mut() {
            rigid.node.set_linear_velocity(deck.stance.outward(along).engine());
        }
        (self.drawn, self.waited) = (self.rider.node.get_transform(), 0.0);
        pose
    }

    fn wake(mut self, deck: &Deck) -> (Id, Box<Rider>) {
        let (mut server, rid) = (PhysicsServer3D::singleton(), self.rider.rid);
        let mut states = Vec::new();
        if self.is_left_alone() {
            let pose = self.draw(deck);
            let center = deck.stance.point(self.rider.position());
            let (seat, speed) =
                (Seat::near(&deck.track, self.coast.offset, center), deck.motor.speed);
            let motion =
                [seat.surface_velocity(speed, 0.0), seat.up() * seat.station().bend * speed];
            let [velocity, spin] = motion.map(|it| deck.stance.outward(it).engine().to_variant());
            states.extend([
                (BodyState::TRANSFORM, pose.engine().to_variant()),
                (BodyState::LINEAR_VELOCITY, velocity),
                (BodyState::ANGULAR_VELOCITY, spin),
            ]);
            self.rider.berth.iter_mut().for_each(|berth| berth.seat = seat);
        }
        if let Some(world) =
            self.is_out_of_space().then(|| self.rider.node.get_world_3d()).flatten()
        {
            states.iter().for_each(|(state, value)| server.body_set_state(rid, *state, value));
            server.body_set_space(rid, world.get_space());
            self.rider.rouse();
        }
        (self.id, self.rider)
    }
}
