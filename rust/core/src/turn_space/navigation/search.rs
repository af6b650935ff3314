//! A* over the polygons of every turn.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::funnel::{Gate, pull_taut};
use super::{Map, Place, Waypoint};
use crate::turn_space::{Turns, angle_of};

/// A link's end is joined to a polygon that is this near, in metres, as in Godot.
const LINK_REACH: f32 = 1.0;
/// Of places that cannot be reached, one on the wrong turn counts as this much further off.
const WRONG_TURN: f32 = 1e4;

/// A polygon, and a turn modulo the period.
type Cell = (usize, i64);

/// A point at which a cell is entered. Each portal has three: its two ends, round which ways
/// bend, and the point that lies best for going straight on.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Stop {
    cell: Cell,
    /// The polygon before it, and which of that one's ways out this is.
    before: usize,
    way_out: usize,
}

/// How a cell is entered.
#[derive(Clone, Copy)]
enum Crossing {
    Gate { gate: Gate, at: Vec3 },
    Link { from: Vec3, to: Vec3, region: usize },
}

#[derive(Clone, Copy)]
struct Arrival {
    /// Where in the cell, and at what cost so far.
    point: Vec3,
    cost: f32,
    from: Option<(Stop, Crossing)>,
    is_final: bool,
}

struct Search<'a, F> {
    map: &'a Map,
    target: Vec3,
    period: i64,
    may_use: F,
}

impl Map {
    /// The way to a place, or to the nearest point to it that can be reached. It is empty if there
    /// is no floor to start from. `may_use` is asked about regions, by their indices.
    pub fn find_way(
        &self,
        from: Place,
        to: Place,
        period: i64,
        may_use: impl Fn(usize) -> bool,
    ) -> Vec<Waypoint> {
        Search { map: self, target: to.point, period, may_use }.run(from, to).unwrap_or_default()
    }
}

/// One way through a link.
struct Jump {
    /// The polygon that it leaves.
    from: usize,
    to: Cell,
    crossing: Crossing,
}

impl<F: Fn(usize) -> bool> Search<'_, F> {
    /// A* over pairs of a polygon and a turn.
    fn run(&self, from: Place, to: Place) -> Option<Vec<Waypoint>> {
        let (polygon, turn, point) = self.map.nearest(from, self.period, &self.may_use)?;
        let goal = self.map.nearest(to, self.period, &self.may_use).map(|it| (it.0, it.1));
        let first = Stop { cell: (polygon, turn), before: usize::MAX, way_out: 0 };
        let start = Arrival { point, cost: 0.0, from: None, is_final: false };
        let mut arrivals = FxHashMap::from_iter([(first, start)]);
        // The bits of floats that are not negative sort as the floats do.
        let mut open = BinaryHeap::from([Reverse((0, first))]);
        let mut links = FxHashMap::default();
        let end_in = |stop: &Stop| self.map.polygons[stop.cell.0].nearest_point(to.point);
        while let Some(Reverse((_, stop))) = open.pop() {
            if Some(stop.cell) == goal {
                return Some(self.trace_back(&arrivals, stop, end_in(&stop)));
            }
            let here = arrivals.get_mut(&stop)?;
            if std::mem::replace(&mut here.is_final, true) {
                continue;
            }
            let (here, (polygon, turn)) = (*here, stop.cell);
            let links = links.entry(turn).or_insert_with(|| self.links_on(turn));
            let jumps = links
                .iter()
                .filter(|jump| jump.from == polygon)
                .map(|jump| (jump.to, jump.crossing));
            let ways_out = self.gates_from(stop.cell, here.point).chain(jumps);
            for (way_out, (cell, crossing)) in ways_out.enumerate() {
                let next = Stop { cell, before: polygon, way_out };
                let arrival = self.arrive(stop, &here, cell, crossing);
                if arrivals.get(&next).is_none_or(|old| !old.is_final && arrival.cost < old.cost) {
                    let estimate = arrival.cost + arrival.point.distance(to.point);
                    open.push(Reverse((estimate.to_bits(), next)));
                    arrivals.insert(next, arrival);
                }
            }
        }

        // The goal cannot be reached. The path ends as near to it as it can, on its turn if
        // possible.
        let shortfall = |stop: &&Stop| {
            let is_wrong = (to.turns.whole - stop.cell.1).rem_euclid(self.period) != 0;
            let left = end_in(stop).distance(to.point) + f32::from(is_wrong) * WRONG_TURN;
            (left.to_bits(), arrivals[stop].cost.to_bits())
        };
        let last = *arrivals.keys().min_by_key(shortfall)?;
        Some(self.trace_back(&arrivals, last, end_in(&last)))
    }

    fn gates_from(
        &self,
        (polygon, turn): Cell,
        from: Vec3,
    ) -> impl Iterator<Item = (Cell, Crossing)> {
        let portals = self.map.portals[polygon].iter().filter_map(move |portal| {
            let (region, turn) = (
                self.map.polygons[portal.to].region,
                (turn + portal.turns).rem_euclid(self.period),
            );
            let is_open =
                (self.may_use)(region) && self.map.regions[region].is_on(turn, self.period);
            is_open
                .then_some(((portal.to, turn), Gate { ends: [portal.left, portal.right], region }))
        });
        portals.flat_map(move |(cell, gate)| {
            let points = [gate.ends[0], gate.ends[1], best_crossing(gate.ends, from, self.target)];
            points.map(|at| (cell, Crossing::Gate { gate, at }))
        })
    }

    /// The ways through links that start on a turn.
    fn links_on(&self, turn: i64) -> Vec<Jump> {
        let mut found = Vec::new();
        for (index, region) in self.map.regions.iter().enumerate() {
            let is_usable = (self.may_use)(index) && region.is_on(turn, self.period);
            let Some(link) = region.link.filter(|_| is_usable) else { continue };
            let ways = [link.ends, [link.ends[1], link.ends[0]]];
            for [from, to] in ways.into_iter().take(1 + usize::from(link.is_two_way)) {
                let on_turn =
                    |point| Turns { whole: turn, fraction: angle_of(point).unwrap_or(0.5) };
                // A room's link stays in its room. Any other may lead through the doorway.
                let far = match region.turn {
                    Some(_) => on_turn(to),
                    None => on_turn(from).towards(on_turn(to).fraction),
                };
                let land = |point: Vec3, turns| {
                    let nearest =
                        self.map.nearest(Place { point, turns }, self.period, &self.may_use);
                    nearest.filter(|(_, _, landed)| landed.distance(point) <= LINK_REACH)
                };
                if let (Some(start), Some(end)) = (land(from, on_turn(from)), land(to, far)) {
                    let crossing = Crossing::Link { from: start.2, to: end.2, region: index };
                    found.push(Jump { from: start.0, to: (end.0, end.1), crossing });
                }
            }
        }
        found
    }

    fn arrive(&self, stop: Stop, here: &Arrival, next: Cell, crossing: Crossing) -> Arrival {
        let regions = &self.map.regions;
        let [left, entered] = [stop.cell, next].map(|cell| self.map.polygons[cell.0].region);
        let (exit, point, mut cost) = match crossing {
            Crossing::Gate { at, .. } => (at, at, 0.0),
            Crossing::Link { from, to, region } => {
                let link = &regions[region];
                (from, to, link.enter_cost + from.distance(to) * link.travel_cost)
            }
        };
        cost += here.cost + here.point.distance(exit) * regions[left].travel_cost;
        cost += if entered == left { 0.0 } else { regions[entered].enter_cost };
        Arrival { point, cost, from: Some((stop, crossing)), is_final: false }
    }

    /// Walks back from the last cell, and pulls each stretch between two links taut.
    fn trace_back(
        &self,
        arrivals: &FxHashMap<Stop, Arrival>,
        last: Stop,
        end: Vec3,
    ) -> Vec<Waypoint> {
        let region_of = |stop: Stop| self.map.polygons[stop.cell.0].region;
        let (mut stretches, mut gates) = (Vec::new(), vec![Gate::at(end, region_of(last))]);
        let mut stop = last;
        while let Some((before, crossing)) = arrivals[&stop].from {
            match crossing {
                Crossing::Gate { gate, .. } => gates.push(gate),
                Crossing::Link { from, to, region } => {
                    gates.push(Gate::at(to, region));
                    stretches.push(std::mem::replace(&mut gates, vec![Gate::at(from, region)]));
                }
            }
            stop = before;
        }
        gates.push(Gate::at(arrivals[&stop].point, region_of(stop)));
        stretches.push(gates);
        let mut way = Vec::new();
        for mut gates in stretches.into_iter().rev() {
            gates.reverse();
            way.extend(pull_taut(&gates));
        }
        way
    }
}

/// The point of an edge by which the way from `from` to `to` is shortest.
fn best_crossing([start, end]: [Vec3; 2], from: Vec3, to: Vec3) -> Vec3 {
    let (along, length) = (end - start).normalize_and_length();
    let [from_at, to_at] = [from, to].map(|point| (point - start).dot(along));
    let [from_off, to_off] = [from, to].map(|point| (point - start).cross(along).length());
    let at = from_at + (to_at - from_at) * from_off / (from_off + to_off).max(1e-6);
    start + along * at.clamp(0.0, length)
}
