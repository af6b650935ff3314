//! Which belt a body rides and where, as it goes from one to the next.

use std::sync::Arc;

use glam::Vec3A;
use rustc_hash::FxHashMap;
use shikake_core::conveyor::drive::Seat;
use shikake_core::conveyor::line::{Id, Line, Order, Outlet, Run};
use shikake_core::conveyor::track::Track;

use super::conveyor::Conveyor;

/// A body this far from the way through a turn has been taken out of it, in metres.
const ASTRAY: f32 = 1.0;

/// The belts during one tick. The points that are given to it are in the world.
#[derive(Clone, Copy)]
pub struct Belts<'a> {
    pub line: &'a Line,
    pub conveyors: &'a FxHashMap<Id, Conveyor>,
}

/// A body's belt, its place on that belt, and what it has been told to do there.
#[derive(Clone)]
pub struct Placement {
    pub belt: Id,
    /// On the belt's track, or on that of the turn that `order` names.
    pub seat: Seat,
    pub order: Order,
    /// In a turn: the belt that it is above, and its offset there.
    above: Option<(Id, f64)>,
}

impl<'a> Belts<'a> {
    pub fn get(&self, belt: Id) -> Option<(&'a Conveyor, &'a Run)> {
        self.conveyors.get(&belt).zip(self.line.run(belt))
    }

    fn seat_near(&self, belt: Id, place: f64, center: Vec3A) -> Option<Seat> {
        let (conveyor, run) = self.get(belt)?;
        let offset = conveyor.track.curve.confine(run.flow().flip(place));
        Some(Seat::near(&conveyor.track, offset, conveyor.belt_pose.point(center)))
    }

    fn bears(&self, belt: Id, seat: &Seat) -> bool {
        self.line.run(belt).is_some_and(|run| run.bears(seat))
    }

    /// The placement of a body that rests on the belts in `touched`, and has had `own` so far.
    pub fn choose(
        &self,
        own: Option<&Placement>,
        touched: &[(Id, Seat)],
        center: Vec3A,
    ) -> Option<Placement> {
        let links = |belt: Id| self.line.run(belt).map_or(&[][..], Run::links);
        let is_touched = |belt: &Id| touched.iter().any(|(id, _)| id == belt);
        let own = own.filter(|own| is_touched(&own.belt) || links(own.belt).iter().any(is_touched));
        if own.is_some_and(|own| own.turn().is_some() || self.bears(own.belt, &own.seat)) {
            return own.cloned();
        }
        // The collision of one belt reaches on below the surface of the next.
        let linked = touched.iter().flat_map(|(belt, _)| links(*belt)).filter_map(|&belt| {
            let conveyor = self.conveyors.get(&belt)?;
            let point = conveyor.belt_pose.point(center);
            Some((belt, Seat::new(&conveyor.track, point, point)))
        });
        let mut candidates = touched.iter().copied().chain(linked);
        let held = own.and_then(|own| own.order.held);
        let book = |(belt, seat)| Placement {
            order: Order { held, ..Order::default() },
            ..Placement::new(belt, seat)
        };
        let bearer = candidates.find(|(belt, seat)| self.bears(*belt, seat)).map(book);
        bearer.or_else(|| own.cloned()).or_else(|| touched.first().copied().map(book))
    }
}

impl Placement {
    pub fn new(belt: Id, seat: Seat) -> Self {
        Self { belt, seat, order: Order::default(), above: None }
    }

    pub fn turn(&self) -> Option<(&Outlet, &Track)> {
        let outlet = self.order.turn.as_deref()?;
        Some((outlet, outlet.turn.as_ref()?))
    }

    /// The belt that users see it on, and its offset on that belt's track.
    pub fn whereabouts(&self) -> (Id, f64) {
        self.above.unwrap_or((self.belt, self.seat.offset()))
    }

    /// Along the flow of its belt.
    pub fn place(&self, run: &Run) -> f64 {
        match self.turn() {
            Some((outlet, _)) => outlet.leaves + self.seat.offset(),
            None => run.flow().flip(self.seat.offset()),
        }
    }

    /// Whether the body is sure to be on the belt with no look at its contacts.
    pub fn is_settled(&self, conveyor: &Conveyor, run: &Run) -> bool {
        self.order.turn.is_none()
            && self.seat.is_settled(&conveyor.track)
            && (run.links().is_empty() || run.bears(&self.seat))
    }

    /// Takes new orders, which may start a turn.
    pub fn obey(
        &mut self,
        order: Order,
        conveyor: &Conveyor,
        run: &Run,
        center: impl Fn() -> Vec3A,
    ) {
        let (place, was_turning) = (self.place(run), self.order.turn.is_some());
        self.order = order;
        if let Some((outlet, track)) = self.turn().filter(|_| !was_turning) {
            let offset = f64::from(run.flow().ahead(outlet.leaves, place, 1.0));
            let seat =
                Seat::near(track, track.curve.confine(offset), conveyor.belt_pose.point(center()));
            (self.above, self.seat) = (Some(self.whereabouts()), seat);
        }
    }

    /// Moves along with its body. Returns false if that has jumped elsewhere.
    pub fn follow(&mut self, belts: Belts, center: Vec3A) -> bool {
        match (self.order.turn.clone(), belts.conveyors.get(&self.belt)) {
            (_, None) => false,
            (None, Some(conveyor)) => {
                self.seat.follow(&conveyor.track, conveyor.belt_pose.point(center))
            }
            (Some(outlet), _) => self.follow_turn(&outlet, belts, center).is_some(),
        }
    }

    fn follow_turn(&mut self, outlet: &Arc<Outlet>, belts: Belts, center: Vec3A) -> Option<()> {
        let ((conveyor, run), track) = (belts.get(self.belt)?, outlet.turn.as_ref()?);
        let is_followed = self.seat.follow(track, conveyor.belt_pose.point(center));
        let (offset, across) = (self.seat.offset(), self.seat.across_and_height().0);
        let behind = belts.seat_near(self.belt, outlet.leaves + offset, center)?;
        let is_on_course = is_followed
            && across.abs() < conveyor.track.half_frame() + ASTRAY
            && offset > -f64::from(ASTRAY)
            && run.outlets().iter().any(|it| Arc::ptr_eq(it, outlet));
        let ahead = belts.seat_near(outlet.to, outlet.arrives + offset - outlet.length(), center);
        let ahead = ahead.filter(|seat| belts.bears(outlet.to, seat));
        let (belt, seat) = match ahead {
            Some(seat) if !run.bears(&behind) || offset >= outlet.length() => (outlet.to, seat),
            _ => (self.belt, behind),
        };
        self.above = Some((belt, seat.offset()));
        if !is_on_course || offset >= outlet.length() {
            (self.belt, self.seat, self.above, self.order.turn) = (belt, seat, None, None);
        }
        is_followed.then_some(())
    }
}
