//! One tick of the simulated cargo: where each piece is, how fast it may go, and the push that it gets.

use godot::classes::PhysicsServer3D;
use godot::prelude::*;
use shikake_core::conveyor::drive::Cargo;
use shikake_core::conveyor::line::{Id, Order, Traveller};
use shikake_core::conveyor::steering::{self, Steering};
use shikake_core::conveyor::traffic::Piece;

use super::BeltSystem;
use super::character;
use super::placement::Belts;
use super::rider::{Kind, Rider};
use super::rigid::Touch;
use crate::support::authority;
use crate::support::convert::wide;

/// What seldom changes is looked at once in this many ticks.
const SELDOM: u64 = 32;
const TALLEST_STACK: usize = 32;

/// A rider in one tick.
struct Move<'a> {
    id: Id,
    rider: &'a mut Rider,
    touch: Touch,
}

/// Spreads over `period` ticks what has to be done for every piece once in that time.
pub fn is_due(id: Id, ticks: u64, period: u64) -> bool {
    // An id's lowest 24 bits are its slot, and those above count up with each new object.
    ticks.wrapping_add(id as u64 >> 24).is_multiple_of(period)
}

impl BeltSystem {
    pub(super) fn carry(&mut self, step: f32) {
        self.line.lay_outlets();
        self.request_wake_on_starting();
        let belts = Belts { line: &self.line, conveyors: &self.conveyors };
        let (mut paced, mut travellers, mut stacked) = (Vec::new(), Vec::new(), Vec::new());
        let (server, mut has_any_gone) = (&mut *PhysicsServer3D::singleton(), false);
        for (&id, rider) in &mut self.riders {
            let touch = rider.locate(server, belts, is_due(id, self.ticks, SELDOM), step);
            has_any_gone |= rider.is_gone;
            if !rider.is_gone && rider.rigid().is_some_and(|it| it.support.is_some()) {
                stacked.push(id);
            }
            let mut found = Move { id, rider, touch };
            // Cargo that may have to queue waits until all of it has been found. The rest is
            // driven at once.
            match found.traveller(belts) {
                Some(traveller) => {
                    travellers.push(traveller);
                    paced.push(found);
                }
                None => _ = found.drive(Order::default(), belts, step),
            }
        }
        self.line.pace(&mut travellers, step);
        let belts = Belts { line: &self.line, conveyors: &self.conveyors };
        for (mut found, traveller) in paced.into_iter().zip(travellers) {
            found.drive(traveller.order, belts, step);
        }
        if has_any_gone {
            self.dismiss(|rider| rider.is_gone);
        }
        // These come last, since each copies the push that the bottom of its stack has just had.
        for id in stacked {
            self.carry_stacked(id, step);
        }
        if self.ticks.is_multiple_of(SELDOM) {
            self.line.retain_pieces(|id| InstanceId::from_i64(id).lookup_validity());
        }
    }

    /// Cargo falls asleep on a stopped belt, and the engine cannot know that the belt has started.
    fn request_wake_on_starting(&mut self) {
        for conveyor in self.conveyors.values().filter(|conveyor| conveyor.has_started) {
            let near = self.riders.values_mut().filter(|rider| conveyor.scanner.knows(rider.rid));
            for rider in near {
                rider.request_wake();
            }
        }
    }

    /// The piece that rests on a belt, below one that rests on it.
    pub(super) fn bottom_of(&self, id: Id) -> Option<&Rider> {
        let rider = |id: Id| self.riders.get(&id).map(Box::as_ref);
        let stack = std::iter::successors(rider(id), |upper| rider(upper.rigid()?.support?));
        stack.take(TALLEST_STACK).skip(1).find(|rider| rider.placement.is_some())
    }

    fn carry_stacked(&mut self, id: Id, step: f32) -> Option<()> {
        let bottom = self.bottom_of(id)?;
        let (tow, conveyor) = (bottom.rigid()?.tow?, self.conveyors.get(&bottom.belt()?)?);
        let upper = self.riders.get_mut(&id)?.rigid_mut()?;
        upper.ride_on(&tow, &conveyor.belt_pose, step);
        let (mass, support) = (upper.overrides.mass(), upper.support?);
        let lower = self.riders.get_mut(&support)?.rigid_mut()?;
        lower.load = lower.load.max(mass);
        Some(())
    }
}

impl Move<'_> {
    /// `None` unless it is on a belt whose cargo heeds what is ahead.
    fn traveller(&self, belts: Belts) -> Option<Traveller> {
        let placement = self.rider.placement.as_ref()?;
        let (conveyor, run) = belts.get(placement.belt).filter(|(_, run)| run.is_paced())?;
        let way =
            if placement.order.turn.is_none() && conveyor.motor.is_reversed { -1.0 } else { 1.0 };
        let along = |cargo: Cargo| cargo.velocity.dot(placement.seat.station().forward) * way;
        let speed = match &self.touch {
            Touch::On(reading) => along(reading.on(&conveyor.belt_pose)).max(0.0),
            _ => run.speed,
        };
        let piece = Piece { id: self.id, at: placement.place(run), reach: self.rider.reach, speed };
        Some(Traveller { belt: placement.belt, piece, order: placement.order.clone() })
    }

    /// Applies an order. `None` if the piece needed no push.
    fn drive(&mut self, order: Order, belts: Belts, step: f32) -> Option<()> {
        let Rider { placement, kind, node, reach, is_calm, .. } = &mut *self.rider;
        let placement = placement.as_mut()?;
        let (conveyor, run) = belts.get(placement.belt)?;
        let center = || match &self.touch {
            Touch::On(reading) => reading.center,
            _ => wide(node.get_global_position()),
        };
        placement.obey(order, conveyor, run, center);
        let turn = placement.order.turn.as_deref();
        let surface_speed = match turn {
            Some(_) => belts.line.surface_speed(placement.belt, placement.place(run), turn),
            None => conveyor.motor.speed,
        };
        match (kind, &mut self.touch) {
            (Kind::Character(body), Touch::Standing) => {
                let velocity =
                    steering::footing(&placement.order, &placement.seat, surface_speed, step);
                character::carry(body, conveyor.belt_pose.outward(velocity * step));
            }
            (Kind::Rigid(rigid), Touch::On(reading)) => {
                let (cargo, form) = (reading.on(&conveyor.belt_pose), rigid.form);
                *reach = form.reach(cargo.basis, placement.seat.station().forward);
                // Another peer's belts steer it, and ours might choose another way at a junction.
                if authority::owner_of(InstanceId::from_i64(self.id)).is_some() {
                    *is_calm = false;
                    return None;
                }
                // The engine's own friction holds cargo on a stopped belt.
                if surface_speed == 0.0 && turn.is_none() {
                    *is_calm = cargo.velocity.length() < 0.02;
                    return None;
                }
                let (grip, push, width) =
                    (conveyor.motor.grip, conveyor.motor.push, conveyor.track.width);
                let steering =
                    Steering { order: &placement.order, form, surface_speed, grip, push, width };
                let push = steering.push(&mut placement.seat, &cargo, step);
                reading.change(push.change, &conveyor.belt_pose);
                (*is_calm, rigid.tow) = (push.is_calm, push.tow);
            }
            _ => {}
        }
        Some(())
    }
}
