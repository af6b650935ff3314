//! Where cargo leaves each belt for another, given the way that each runs.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::survey::Joint;
use super::{Id, Line, Run};
use crate::conveyor::course::{Course, End};
use crate::conveyor::junction::{Meeting, Transfer};
use crate::conveyor::track::Track;
use crate::conveyor::traffic::Crossing;

/// In a turn, cargo is slowed until it is pushed sideways by no more than this, in m/s².
const CORNERING: f32 = 5.0;
/// A piece that is further than this past the start of a split has missed it, in metres.
pub(super) const LATEST_TURN: f32 = 0.5;

/// How cargo passes from one belt to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    /// End to end.
    Onward,
    /// Into the side of a main belt. Cargo waits its turn `line` metres past `leaves`.
    Merge {
        /// In metres.
        line: f32,
    },
    /// Down a branch. At a dead end, the main belt goes no further.
    Split {
        /// Whether all cargo has to take the branch.
        is_dead_end: bool,
    },
}

/// A place where cargo can leave a belt.
pub struct Outlet {
    /// The belt that it goes on to.
    pub to: Id,
    /// How it gets there.
    pub way: Way,
    /// Places in the flow of the belt that it leaves, and in that of the other.
    pub leaves: f64,
    /// See `leaves`.
    pub arrives: f64,
    /// The turn from one to the other, in the space of the first. Ends that meet have none.
    pub turn: Option<Track>,
    pub(super) top_speed: f32,
    /// The middle of the gap in the main belt's rail, in that belt's flow.
    pub mouth: f64,
}

impl Outlet {
    /// Of its turn, in metres.
    pub fn length(&self) -> f64 {
        self.turn.as_ref().map_or(0.0, |turn| turn.curve.length())
    }

    /// Whether it leads down a branch.
    pub fn is_split(&self) -> bool {
        matches!(self.way, Way::Split { .. })
    }

    /// From where cargo may have to wait for it, to where it leaves.
    pub(super) fn approach(&self) -> Range<f64> {
        let early = if let Way::Merge { line } = self.way { line.min(0.0) } else { 0.0 };
        self.leaves + f64::from(early)..self.leaves
    }
}

impl Run {
    /// For each outlet, points along the way that cargo takes.
    pub fn ways_out(&self) -> impl Iterator<Item = Vec<Vec3>> {
        self.outlets.iter().map(|outlet| {
            let point = |share: f64| match &outlet.turn {
                Some(turn) => turn.at(share * outlet.length()).position.into(),
                None => self.track.curve.extended(self.flow().flip(outlet.leaves + share - 0.5)),
            };
            (0..=16).map(|step| point(f64::from(step) / 16.0)).collect()
        })
    }

    fn is_exit(&self, end: End) -> bool {
        (end == End::Finish) != self.is_reversed
    }

    /// As it is built, in the world.
    fn built(&self) -> Course {
        Course { place: self.site.course.place, ..Course::of(&self.track) }
    }

    /// Merges that overlap, such as those from both sides, take turns as one.
    fn add_crossing(&mut self, mut mouth: Range<f64>) {
        self.crossings.retain(|other| {
            let end = other.start + f64::from(other.length);
            let is_apart = other.start > mouth.end || end < mouth.start;
            if !is_apart {
                mouth = mouth.start.min(other.start)..mouth.end.max(end);
            }
            is_apart
        });
        self.crossings.push(Crossing::new(mouth.start, (mouth.end - mouth.start) as f32));
    }
}

impl Line {
    /// Brings every belt's links and outlets up to date. Returns whether there was anything to do.
    pub fn lay_outlets(&mut self) -> bool {
        self.revision();
        if std::mem::replace(&mut self.are_outlets_laid, true) {
            return false;
        }
        for run in self.runs.values_mut() {
            (run.links, run.outlets, run.crossings, run.mouths) = Default::default();
            run.presences.clear();
        }
        let mut joints = self.survey.joints.clone();
        // Whether a split is at a dead end depends on the other outlets.
        joints
            .sort_by_key(|it| it.meeting == Meeting::Side && !self.runs[&it.belt].is_exit(it.end));
        for joint in joints {
            for (from, to) in [(joint.belt, joint.other), (joint.other, joint.belt)] {
                let run = self.runs.get_mut(&from).filter(|run| !run.links.contains(&to));
                if let Some(run) = run {
                    run.links.push(to);
                }
            }
            match joint.meeting {
                Meeting::EndToEnd(their_end) => self.lay_onward(joint, their_end),
                Meeting::Side => self.lay_turn(joint),
            };
        }
        self.mark_paced();
        self.layouts += 1;
        true
    }

    /// A number that changes whenever any outlet may have.
    pub fn layout(&mut self) -> u64 {
        self.lay_outlets();
        self.layouts
    }

    fn lay_onward(&mut self, Joint { belt, end, other, .. }: Joint, their_end: End) -> Option<()> {
        let is_fed = !self.runs[&other].is_exit(their_end);
        let run = self.runs.get_mut(&belt).filter(|run| is_fed && run.is_exit(end))?;
        run.outlets.push(Arc::new(Outlet {
            to: other,
            way: Way::Onward,
            leaves: run.flow().length,
            arrives: 0.0,
            turn: None,
            mouth: 0.0,
            top_speed: f32::INFINITY,
        }));
        Some(())
    }

    fn lay_turn(&mut self, joint: Joint) -> Option<()> {
        let (branch, main) = (&self.runs[&joint.belt], &self.runs[&joint.other]);
        let is_merge = branch.is_exit(joint.end);
        let (from, to) =
            if is_merge { (joint.belt, joint.other) } else { (joint.other, joint.belt) };
        let (from_flow, to_flow) = (self.runs[&from].flow(), self.runs[&to].flow());
        let [on_branch, on_main] =
            [branch, main].map(|run| run.built().seen_from(self.runs[&from].site.course.place));
        let main_way = if main.is_reversed { -1.0 } else { 1.0 };
        let transfer = Transfer::new(&on_branch, joint.end, &on_main, main_way, is_merge)?;

        let mouth = main.flow().flip_range(transfer.frontage.clone());
        let leaves = from_flow.flip(transfer.leaves);
        let way = if is_merge {
            Way::Merge { line: (from_flow.flip(transfer.line) - leaves) as f32 }
        } else {
            let ends_here = !from_flow.is_closed && mouth.end > from_flow.length - 0.5;
            Way::Split { is_dead_end: ends_here && main.outlets.iter().all(|it| it.is_split()) }
        };
        let outlet = Outlet {
            to,
            way,
            leaves,
            arrives: to_flow.flip(transfer.arrives),
            top_speed: (CORNERING / transfer.track.sharpest_bend()).sqrt(),
            turn: Some(transfer.track),
            mouth: mouth.start.midpoint(mouth.end),
        };
        self.runs.get_mut(&from)?.outlets.push(outlet.into());
        let main = self.runs.get_mut(&joint.other)?;
        main.mouths.push(mouth.clone());
        is_merge.then(|| main.add_crossing(mouth))
    }

    fn mark_paced(&mut self) {
        let mut waiting = Vec::new();
        for (&id, run) in &mut self.runs {
            run.is_paced = false;
            if !run.gates.is_empty() || !run.mouths.is_empty() {
                waiting.push(id);
            }
        }
        while let Some(id) = waiting.pop() {
            if let Some(run) = self.runs.get_mut(&id).filter(|run| !run.is_paced) {
                run.is_paced = true;
                waiting.extend(&run.links);
            }
        }
    }

    /// The outlet by which a piece at a place will leave a belt, and how far ahead that is.
    pub(super) fn next_outlet(&self, belt: Id, piece: Id, at: f64) -> Option<(&Arc<Outlet>, f32)> {
        let run = self.runs.get(&belt)?;
        let is_dead_end = |it: &&Arc<Outlet>| it.way == Way::Split { is_dead_end: true };
        let is_chosen = |it: &&Arc<Outlet>| self.is_diverted(piece, it.to);
        let dead_ends = || run.outlets.iter().filter(is_dead_end);
        let last_resort = dead_ends().find(is_chosen).or_else(|| {
            dead_ends().min_by_key(|it| run.diverters.values().any(|&branch| branch == it.to))
        });
        let ahead = |it: &Outlet| run.flow().ahead(at, it.leaves, LATEST_TURN);
        let is_taken = |it: &&Arc<Outlet>| match it.way {
            Way::Split { is_dead_end: false } => is_chosen(it) && ahead(it) >= -LATEST_TURN,
            Way::Split { is_dead_end: true } => {
                last_resort.is_some_and(|last| Arc::ptr_eq(last, it))
            }
            Way::Onward | Way::Merge { .. } => true,
        };
        let taken = run.outlets.iter().filter(is_taken).map(|it| (it, ahead(it)));
        taken.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}
