//! Gives each piece of cargo its orders for one tick, from all that lies ahead of it.

use std::sync::Arc;

use super::outlets::{LATEST_TURN, Outlet, Way};
use super::{Id, Line, Run};
use crate::conveyor::traffic::{self, Claim, Crossing, Piece};

/// How fast a piece that was held gets back to its belt's speed, in m/s².
const ACCELERATION: f32 = 4.0;
/// A piece looks ahead across this many joints.
const DEEPEST_LOOK: usize = 4;
/// Cargo is steered from this many metres before a junction.
const STEERING: f32 = 1.5;
/// A loop takes no more cargo once this share of its length is taken.
const FULL: f32 = 0.75;

/// A piece on a paced belt.
pub struct Traveller {
    /// The belt that it is on.
    pub belt: Id,
    /// Its `speed` is the one that it really has. In a turn, its `at` goes on counting.
    pub piece: Piece,
    /// Those of the last tick, which `Line::pace` replaces.
    pub order: Order,
}

/// What one piece of cargo has to do in this tick.
#[derive(Clone, Default)]
pub struct Order {
    /// The speed that it is held to, if that is less than its belt's.
    pub held: Option<f32>,
    /// The outlet whose turn it is in.
    pub turn: Option<Arc<Outlet>>,
    /// Whether it is steered sideways.
    pub guide: Guide,
    /// The gate that it queues at, and how many are before it.
    pub waits_for: Option<(Id, u32)>,
}

/// How a piece is steered across its belt.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Guide {
    /// It keeps its lane.
    #[default]
    Free,
    /// So that it cannot catch on the end of a rail.
    OffTheRails,
    /// As before a turn.
    ToTheMiddle,
}

/// A traveller on a belt, or as far before it as it has yet to go.
#[derive(Clone, Copy)]
pub(super) struct Presence {
    traveller: usize,
    piece: Piece,
    is_aboard: bool,
    merging: Option<Merging>,
}

#[derive(Clone, Copy)]
struct Merging {
    from: Id,
    /// From its front to the line that it waits behind.
    room: f32,
    /// A place in the mouth that it comes through.
    mouth: f64,
}

/// What has been found for a traveller so far.
#[derive(Clone, Copy)]
struct Finding {
    /// That of the surface below it.
    belt_speed: f32,
    limit: f32,
    /// From its front to the nearest line that it may have to wait at.
    next_line: f32,
    queued: Option<(Id, u32)>,
    waits_for: Option<(Id, u32)>,
}

impl Finding {
    fn restrict(&mut self, limit: f32, waits_for: Option<(Id, u32)>) {
        if limit < self.limit {
            (self.limit, self.waits_for) = (limit, waits_for);
        }
    }
}

impl Line {
    /// Gives every piece on a paced belt its order for a tick of `step` seconds.
    pub fn pace(&mut self, travellers: &mut [Traveller], step: f32) {
        self.lay_outlets();
        for run in self.runs.values_mut() {
            run.presences.clear();
        }
        // All heed a line from equally far, or a fast piece would get its turn before a slow one ahead.
        let paced = self.runs.values().filter(|run| run.is_paced);
        let sight = traffic::horizon(paced.map(|run| run.speed).fold(0.0, f32::max));
        let mut findings: Vec<Finding> = (travellers.iter_mut().enumerate())
            .map(|(index, traveller)| self.look_ahead(index, traveller, sight))
            .collect();
        for run in self.runs.values_mut() {
            run.follow_leaders(&mut findings);
            run.ask_gates(&mut findings, sight);
            run.note_crossings(&mut findings, sight);
        }
        for (&id, run) in &mut self.runs {
            run.take_turns(id, &mut findings, sight);
        }
        for (Traveller { order, .. }, found) in travellers.iter_mut().zip(findings) {
            let regained = order.held.map_or(f32::INFINITY, |held| held + ACCELERATION * step);
            order.held = Some(found.limit.min(regained)).filter(|&it| it < found.belt_speed);
            order.waits_for = found.waits_for.filter(|_| order.held.is_some());
        }
    }

    /// The pieces that are about to reach a branch, foremost first, each with how far it has to go.
    pub fn approaching(&self, belt: Id, outlet: &Outlet) -> Vec<(Id, f32)> {
        let Some(run) = self.runs.get(&belt) else { return Vec::new() };
        let within = -LATEST_TURN..traffic::horizon(run.speed) + STEERING;
        let ahead =
            |piece: Piece| (piece.id, run.flow().ahead(piece.at, outlet.leaves, LATEST_TURN));
        let all = run.presences.iter().filter(|it| it.is_under_way()).map(|it| ahead(it.piece));
        let mut near: Vec<_> = all.filter(|(_, ahead)| within.contains(ahead)).collect();
        near.sort_by(|a, b| a.1.total_cmp(&b.1));
        near
    }

    /// The speed that a piece may start with, if it is put at a place on a belt.
    pub fn starting_speed(&self, belt: Id, at: f64, reach: f32) -> f32 {
        let Some(run) = self.runs.get(&belt) else { return 0.0 };
        let (piece, flow) = (Piece { id: 0, at, reach, speed: run.speed }, run.flow());
        let aboard = run.presences.iter().filter(|it| it.is_aboard);
        let leaders = aboard.map(|it| (it.piece, flow.ahead(at, it.piece.at, 0.0)));
        let limits = leaders.filter(|it| it.1 > 0.0).map(|it| piece.behind(&it.0, it.1, run.speed));
        limits.fold(run.speed, f32::min)
    }

    /// Enters a traveller on its own belt and on those that it is about to reach.
    fn look_ahead(&mut self, index: usize, traveller: &mut Traveller, sight: f32) -> Finding {
        let (mut belt, mut piece, order) = (traveller.belt, traveller.piece, &mut traveller.order);
        let belt_speed = self.surface_speed(belt, piece.at, order.turn.as_deref());
        // One that slips a little is not blocked.
        piece.speed = order.held.unwrap_or(belt_speed).min(piece.speed + 0.1 + belt_speed * 0.15);
        let (queued, far) = (order.waits_for, f32::INFINITY);
        let mut found = Finding { belt_speed, limit: far, next_line: far, queued, waits_for: None };
        let Some(run) = self.runs.get_mut(&belt) else { return found };
        run.presences.push(Presence { traveller: index, piece, is_aboard: true, merging: None });
        order.guide = if run.is_near_mouth(&piece) { Guide::OffTheRails } else { Guide::Free };

        for depth in 0..DEEPEST_LOOK {
            let turn = order.turn.as_ref().filter(|_| depth == 0);
            let next = turn.map(|outlet| (outlet, (outlet.leaves - piece.at) as f32));
            let next = next.or_else(|| self.next_outlet(belt, piece.id, piece.at));
            let Some((outlet, to_go)) = next.map(|(it, to_go)| (it.clone(), to_go)) else { break };
            let to_approach = to_go - (outlet.leaves - outlet.approach().start) as f32;
            if to_approach - piece.reach > sight + STEERING {
                break;
            }
            found.restrict(traffic::approach(to_go.max(0.0), outlet.top_speed), None);
            if depth == 0 && outlet.turn.is_some() && to_approach < STEERING {
                order.guide = Guide::ToTheMiddle;
                order.turn = (to_go <= 0.0 || order.turn.is_some()).then(|| outlet.clone());
            }
            let merging = match outlet.way {
                Way::Merge { line } => {
                    let room = to_go + line - piece.reach;
                    Some(Merging { from: belt, room, mouth: outlet.mouth })
                }
                _ => None,
            };
            (belt, piece.at) = (outlet.to, outlet.arrives - outlet.length() - f64::from(to_go));
            let Some(run) = self.runs.get_mut(&belt) else { break };
            run.presences.push(Presence { traveller: index, piece, is_aboard: false, merging });
            if merging.is_some() {
                break;
            }
        }
        found
    }

    /// The speed of the surface below a piece. Half way through a turn, it is the next belt's.
    pub fn surface_speed(&self, belt: Id, at: f64, turn: Option<&Outlet>) -> f32 {
        let next = turn.filter(|outlet| at > outlet.leaves + outlet.length() / 2.0);
        self.runs.get(&next.map_or(belt, |outlet| outlet.to)).map_or(0.0, |run| run.speed)
    }
}

impl Presence {
    /// Whether it is sure to come, and is not waiting to merge.
    fn is_under_way(&self) -> bool {
        self.merging.is_none_or(|merging| traffic::is_past_line(merging.room))
    }
}

impl Run {
    fn is_near_mouth(&self, piece: &Piece) -> bool {
        self.mouths.iter().any(|mouth| {
            let to_end = self.flow().ahead(piece.at, mouth.end, piece.reach);
            (-piece.reach..(mouth.end - mouth.start) as f32 + STEERING).contains(&to_end)
        })
    }

    /// The share of a loop's length that its cargo would take up in a queue, or 0 on an open belt.
    fn fill(&self) -> f32 {
        let pieces = self.presences.iter().filter(|it| it.is_under_way());
        let taken = || pieces.map(|it| 2.0 * it.piece.reach + traffic::GAP).sum::<f32>();
        if self.flow().is_closed { taken() / self.flow().length as f32 } else { 0.0 }
    }

    fn crossing_of(&self, merging: &Merging) -> Option<&Crossing> {
        let before = self.crossings.iter().filter(|it| it.start <= merging.mouth);
        before.max_by(|a, b| a.start.total_cmp(&b.start))
    }

    fn follow_leaders(&self, findings: &mut [Finding]) {
        let flow = self.flow();
        let key = |it: &Presence| (flow.wrap(it.piece.at), it.traveller);
        let is_in_lane =
            |it: &&Presence| it.is_aboard || (it.merging.is_some() && it.is_under_way());
        let mut aboard: Vec<&Presence> = self.presences.iter().filter(is_in_lane).collect();
        aboard.sort_by(|a, b| key(a).0.total_cmp(&key(b).0));
        // With no room for gaps, every piece of a loop would wait for the one before it.
        let is_crowded = self.fill() > 0.95;
        for follower in &self.presences {
            // Within a crossing, turns keep the pieces apart.
            let crossing = follower.merging.and_then(|merging| self.crossing_of(&merging));
            let end = crossing.map_or(f64::MIN, |it| it.start + f64::from(it.length));
            let from = end.max(follower.piece.at);
            let next =
                aboard.partition_point(|it| key(it) <= (flow.wrap(from), follower.traveller));
            let leader = aboard.get(next).or(aboard.first().filter(|_| flow.is_closed));
            let Some(leader) = leader.filter(|it| it.traveller != follower.traveller) else {
                continue;
            };
            let queued = findings[leader.traveller].queued.map(|(gate, rank)| (gate, rank + 1));
            let queued = queued.filter(|&(_, rank)| (rank as usize) < findings.len());
            let ahead = flow.ahead(from, leader.piece.at, 0.0) + (from - follower.piece.at) as f32;
            let found = &mut findings[follower.traveller];
            if !is_crowded || queued.is_some() {
                found.restrict(
                    follower.piece.behind(&leader.piece, ahead, found.belt_speed),
                    queued,
                );
            }
        }
    }

    fn ask_gates(&mut self, findings: &mut [Finding], sight: f32) {
        let flow = self.flow();
        for (&id, (offset, gate)) in &mut self.gates {
            let ahead = |piece: &Piece| flow.ahead(piece.at, flow.flip(*offset), piece.reach + 0.5);
            let coming = self.presences.iter().filter(|it| it.is_under_way());
            let mut near: Vec<_> = coming.map(|it| (it, ahead(&it.piece))).collect();
            near.retain(|(it, ahead)| {
                (-0.5 - it.piece.reach..sight + it.piece.reach).contains(ahead)
            });
            near.sort_by(|a, b| a.1.total_cmp(&b.1));
            gate.is_busy = false;
            let mut waiting = 0;
            for (presence, ahead) in near {
                let found = &mut findings[presence.traveller];
                let limit = gate.limit(&presence.piece, ahead, found.belt_speed);
                if limit.is_finite() {
                    found.restrict(limit, Some((id, waiting)));
                    found.next_line = found.next_line.min(ahead - presence.piece.reach);
                    waiting += 1;
                }
            }
        }
    }

    /// Those that are in a crossing or near it, foremost first.
    fn claims(&self, id: Id, crossing: &Crossing, sight: f32) -> Vec<(usize, Claim)> {
        let claim = |it: &Presence| {
            let behind = sight + it.piece.reach + crossing.length;
            let at = self.flow().ahead(crossing.start, it.piece.at, behind.min(self.half_loop()));
            let is_own =
                |it: &Merging| self.crossing_of(it).is_some_and(|it| it.start == crossing.start);
            let (stream, room) = match it.merging.filter(is_own) {
                Some(merging) => (merging.from, merging.room),
                None if it.is_under_way() => (id, -at - it.piece.reach),
                None => return None,
            };
            let piece = Piece { at: at.into(), ..it.piece };
            let is_near = room < sight && at - piece.reach < crossing.length + 0.5;
            is_near.then_some((it.traveller, Claim { piece, stream, room }))
        };
        let mut claims: Vec<_> = self.presences.iter().filter_map(claim).collect();
        claims.sort_by(|a, b| b.1.piece.at.total_cmp(&a.1.piece.at));
        claims
    }

    fn half_loop(&self) -> f32 {
        self.flow().length as f32 / 2.0
    }

    fn note_crossings(&self, findings: &mut [Finding], sight: f32) {
        let claims = self.crossings.iter().flat_map(|crossing| self.claims(0, crossing, sight));
        for (traveller, claim) in claims.filter(|(_, claim)| !claim.has_entered()) {
            findings[traveller].next_line = findings[traveller].next_line.min(claim.room);
        }
    }

    fn take_turns(&mut self, id: Id, findings: &mut [Finding], sight: f32) {
        let is_full = !self.crossings.is_empty() && self.fill() > FULL;
        for index in 0..self.crossings.len() {
            let claims = self.claims(id, &self.crossings[index], sight);
            let crossing = &mut self.crossings[index];
            crossing.age();
            for (traveller, claim) in claims {
                let found = &mut findings[traveller];
                // One that could not use its turn would hold up the other stream.
                let is_ready = claim.room <= found.next_line
                    && found.belt_speed > 0.0
                    && !(is_full && claim.stream != id);
                let limit = match is_ready || claim.has_entered() {
                    true => crossing.limit(claim),
                    false => traffic::approach(claim.room, 0.0),
                };
                found.restrict(limit, None);
            }
        }
    }
}
