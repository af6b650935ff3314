//! Belts that work together: which are joined, where cargo goes next, and how fast it may go.

mod outlets;
mod pacing;
mod survey;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

pub use outlets::{Outlet, Way};
pub use pacing::{Guide, Order, Traveller};
use rustc_hash::FxHashSet;

use super::belt::Shaping;
use super::course::Course;
use super::drive::Seat;
use super::junction::Fitted;
use super::track::Track;
use super::traffic::{Crossing, Flow, Gate};

/// Of a belt, a gate, a diverter or a piece of cargo.
pub type Id = i64;

/// What decides whom a belt joins.
#[derive(Clone)]
pub struct Site {
    /// As the user drew it, in the world.
    pub course: Course,
    /// Names its physics world. Belts in different worlds never meet.
    pub world: u64,
    /// Whether the user lets it join others.
    pub joins: bool,
    /// Whether the whole belt is on the move, as on a lift.
    pub is_moving: bool,
}

/// One belt of a line.
pub struct Run {
    site: Site,
    /// As it is built, once it has given way to the others.
    pub track: Arc<Track>,
    /// The offset on `track` at which the user's curve starts.
    pub lead: f64,
    shaping: Shaping,
    is_reversed: bool,
    /// Never negative.
    pub speed: f32,
    /// Each with its offset on the track.
    gates: BTreeMap<Id, (f64, Gate)>,
    /// Each diverter's branch.
    pub diverters: BTreeMap<Id, Id>,
    links: Vec<Id>,
    outlets: Vec<Arc<Outlet>>,
    crossings: Vec<Crossing>,
    /// The stretches of the flow in which a branch joins.
    mouths: Vec<Range<f64>>,
    /// Without a gate or a junction in its line, cargo rides at the belt's speed whatever is ahead.
    is_paced: bool,
    /// What is on it or bound for it.
    presences: Vec<pacing::Presence>,
}

/// All the belts of a game, with their junctions, gates and diverters.
#[derive(Default)]
pub struct Line {
    runs: BTreeMap<Id, Run>,
    survey: survey::Survey,
    are_outlets_laid: bool,
    layouts: u64,
    /// Pieces, each with a branch that it is to take.
    diverted: FxHashSet<(Id, Id)>,
}

impl Run {
    /// Where the belt is.
    pub fn site(&self) -> &Site {
        &self.site
    }

    /// The belt measured the way that it runs.
    pub fn flow(&self) -> Flow {
        let curve = &self.track.curve;
        Flow { length: curve.length(), is_closed: curve.is_closed(), is_reversed: self.is_reversed }
    }

    /// The belts that it is joined to.
    pub fn links(&self) -> &[Id] {
        &self.links
    }

    /// Where cargo can leave it for another belt.
    pub fn outlets(&self) -> &[Arc<Outlet>] {
        &self.outlets
    }

    /// Whether its cargo has to heed what is ahead, and so be given to [`Line::pace`].
    pub fn is_paced(&self) -> bool {
        self.is_paced
    }

    /// Whether a body's middle is above the part of this belt that is shown.
    pub fn bears(&self, seat: &Seat) -> bool {
        let (across, height) = seat.across_and_height();
        let is_within_ends = || {
            self.track.curve.is_closed()
                || self.shaping.span_at(&self.track, across).contains(&(seat.offset() as f32))
        };
        across.abs() <= self.track.half_frame() && height > -0.1 && is_within_ends()
    }

    /// The stretches of the track in which cargo may be held, turned or handed on.
    pub fn busy_stretches(&self) -> impl Iterator<Item = Range<f64>> {
        let flow = self.flow();
        let ends = [0.0, flow.length].into_iter().filter(move |_| !flow.is_closed);
        let points = ends.chain(self.gates.values().map(|(offset, _)| *offset));
        let outlets = self.outlets.iter().map(|outlet| outlet.approach());
        let stretches = self.mouths.iter().cloned().chain(outlets);
        points.map(|at| at..at).chain(stretches.map(move |places| flow.flip_range(places)))
    }
}

impl Line {
    /// A belt, once it has been laid.
    pub fn run(&self, belt: Id) -> Option<&Run> {
        self.runs.get(&belt)
    }

    /// All belts that have been laid.
    pub fn runs(&self) -> impl Iterator<Item = (Id, &Run)> {
        self.runs.iter().map(|(&id, run)| (id, run))
    }

    /// A belt, for changing its speed or its devices.
    pub fn run_mut(&mut self, belt: Id) -> Option<&mut Run> {
        self.runs.get_mut(&belt)
    }

    /// Adds a belt, or tells of a change to its curve, its width or its place.
    pub fn put(&mut self, belt: Id, site: Site) {
        self.survey.outdate();
        match self.runs.get_mut(&belt) {
            Some(run) => run.site = site,
            None => _ = self.runs.insert(belt, Run::new(site)),
        }
    }

    /// Forgets a belt, and its junctions.
    pub fn remove(&mut self, belt: Id) {
        self.runs.remove(&belt);
        self.survey.outdate();
        self.are_outlets_laid = false;
    }

    /// Tells how a belt has been built for its surroundings.
    pub fn lay(&mut self, belt: Id, fitted: Fitted) {
        if let Some(run) = self.runs.get_mut(&belt) {
            (run.track, run.shaping, run.lead) = (fitted.track.into(), fitted.shaping, fitted.lead);
            self.are_outlets_laid = false;
        }
    }

    /// Changes the way that a belt runs, which makes its merges splits and its splits merges.
    pub fn set_reversed(&mut self, belt: Id, is_reversed: bool) {
        if let Some(run) = self.runs.get_mut(&belt).filter(|run| run.is_reversed != is_reversed) {
            run.is_reversed = is_reversed;
            self.are_outlets_laid = false;
        }
    }

    /// Puts a gate at an offset of a belt's track, if it is not there yet.
    pub fn gate(&mut self, belt: Id, gate: Id, offset: f64) -> Option<&mut Gate> {
        let gates = &mut self.runs.get_mut(&belt)?.gates;
        self.are_outlets_laid &= gates.contains_key(&gate);
        let entry = gates.entry(gate).or_default();
        entry.0 = offset;
        Some(&mut entry.1)
    }

    /// Takes a gate or a diverter off its belt.
    pub fn unmount(&mut self, belt: Id, device: Id) {
        if let Some(run) = self.runs.get_mut(&belt) {
            self.are_outlets_laid &= run.gates.remove(&device).is_none();
            run.diverters.remove(&device);
        }
    }

    /// Has a piece take a branch when it next comes to it, or not.
    pub fn set_diverted(&mut self, piece: Id, branch: Id, is_diverted: bool) {
        if is_diverted {
            self.diverted.insert((piece, branch));
        } else {
            self.diverted.remove(&(piece, branch));
        }
    }

    /// Whether a piece has been told to take a branch.
    pub fn is_diverted(&self, piece: Id, branch: Id) -> bool {
        self.diverted.contains(&(piece, branch))
    }

    /// Drops the orders for pieces that no longer exist.
    pub fn retain_pieces(&mut self, exists: impl Fn(Id) -> bool) {
        self.diverted.retain(|&(piece, _)| exists(piece));
    }
}

impl Run {
    fn new(site: Site) -> Self {
        Self {
            track: Track::new(&site.course.curve, site.course.width).into(),
            site,
            lead: 0.0,
            shaping: Shaping::default(),
            is_reversed: false,
            speed: 0.0,
            gates: BTreeMap::new(),
            diverters: BTreeMap::new(),
            links: Vec::new(),
            outlets: Vec::new(),
            crossings: Vec::new(),
            mouths: Vec::new(),
            is_paced: false,
            presences: Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests;
