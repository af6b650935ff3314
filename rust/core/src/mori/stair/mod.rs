//! Stairs, ramps and spirals. Each is a row of stations from its head down to its foot.

pub mod laying;
mod path;
mod site;
mod spiral;
mod straight;
mod timber;

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::Serialize;
pub use timber::build;

use super::clearance::{Arrival, Bounds, HEADROOM};
use super::deck::lift;
use super::design::StairKind;
use super::outline::{Outline, distance_to_segment};
use super::railing;

/// A line across the way, at the nose of a step or between two boards of a landing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Station {
    pub at: Vec3,
    /// From the middle to the right edge, for someone who goes down.
    pub aside: Vec2,
}

impl Station {
    /// `side` runs from -1 at the left edge to 1 at the right.
    pub fn point(&self, side: f32) -> Vec3 {
        self.at + lift(self.aside * side, 0.0)
    }

    /// The way down, level and of unit length.
    fn ahead(&self) -> Vec2 {
        -self.aside.perp().normalize()
    }
}

/// A stair, once a place has been found for it.
#[derive(Clone, Debug, Serialize)]
pub struct Stairway {
    pub(super) kind: StairKind,
    pub(super) width: f32,
    pub(super) stations: Vec<Station>,
    /// What a spiral winds round, at its head and at its foot.
    axis: Option<[Vec3; 2]>,
    /// The radius of the post there, or 0 where that is a trunk.
    newel: f32,
    /// Posts below its landings, each from its top to its foot.
    legs: Vec<[Vec3; 2]>,
    pub(super) is_on_ground: bool,
    /// What it cuts out of the upper deck.
    #[serde(skip)]
    pub(super) opening: Outline,
    #[serde(skip)]
    hindrance: Option<&'static str>,
    #[serde(skip)]
    pub(super) bounds: Bounds,
    #[serde(skip)]
    pub(super) key: u64,
}

impl Stairway {
    fn new(kind: StairKind, width: f32, stations: Vec<Station>) -> Self {
        let join = |(low, high): Bounds, it: &Station| (low.min(it.at), high.max(it.at));
        let (low, high) = stations.iter().fold((Vec3::MAX, Vec3::MIN), join);
        let reach = Vec3::new(width / 2.0 + 1.0, 0.5, width / 2.0 + 1.0);
        let (axis, newel, legs, is_on_ground, opening, hindrance, key) = Default::default();
        let bounds = (low - reach, high + reach + Vec3::Y * HEADROOM);
        Self {
            kind,
            width,
            stations,
            axis,
            newel,
            legs,
            is_on_ground,
            opening,
            hindrance,
            bounds,
            key,
        }
    }

    /// The tops of its two handrails.
    pub fn handrails(&self) -> [Vec<Vec3>; 2] {
        let top = |knot: &Station, side: f32| knot.point(side) + Vec3::Y * railing::HEIGHT;
        [-1.0, 1.0].map(|side| self.knots().iter().map(|knot| top(knot, side)).collect())
    }

    /// Why it cannot be walked, although it is built.
    pub fn hindrance(&self) -> Option<&'static str> {
        self.hindrance
    }

    pub(super) fn is_round_trunk(&self) -> bool {
        self.axis.is_some() && self.newel == 0.0
    }

    /// At its head, and at its foot.
    pub(super) fn arrivals(&self) -> [Arrival; 2] {
        let (head, foot) = (self.stations[0], self.stations[self.stations.len() - 1]);
        let half_width = self.width / 2.0;
        [
            Arrival { at: head.at, inward: -head.ahead(), half_width },
            Arrival { at: foot.at, inward: foot.ahead(), half_width },
        ]
    }

    /// Whether it passes within `reach` of a point's place, with the point from `below` to `above` it.
    fn passes(&self, point: Vec3, reach: f32, below: f32, above: f32) -> bool {
        self.stations.windows(2).any(|pair| {
            (-below..above).contains(&(point.y - pair[1].at.y))
                && distance_to_segment(point.xz(), [pair[0].at.xz(), pair[1].at.xz()]) < reach
        })
    }

    /// Whether a point is within `margin` of it or of the room that a walker needs.
    pub(super) fn blocks(&self, point: Vec3, headroom: f32, margin: f32) -> bool {
        point.clamp(self.bounds.0, self.bounds.1).distance(point) <= margin + headroom
            && (self.passes(point, self.width / 2.0 + margin, 0.3 + margin, headroom + 0.2)
                || self.arrivals().iter().any(|arrival| arrival.blocks(point, margin)))
    }

    /// Whether something `height` tall that stood on a deck at `foot` would be in its way.
    pub(super) fn crosses(&self, foot: Vec3, height: f32, margin: f32) -> bool {
        self.passes(foot, (self.width / 2.0 + 0.05).max(0.55) + margin, height + 0.3, 0.3)
    }

    /// The stations at which it bends or its slope changes, and enough between those for posts.
    pub(super) fn knots(&self) -> Vec<Station> {
        let stations = &self.stations;
        let is_level = |index: usize| stations[index].at.y == stations[index + 1].at.y;
        let is_straight =
            |index: usize| stations[index].aside.abs_diff_eq(stations[index + 1].aside, 1e-4);
        let mut knots = vec![stations[0]];
        for index in 1..stations.len() - 1 {
            let (last, next) = (knots[knots.len() - 1], stations[index + 1]);
            if is_level(index - 1) != is_level(index)
                || is_straight(index - 1) != is_straight(index)
                || last.at.distance(next.at) > 1.5
                || last.aside.angle_to(next.aside).abs() > 0.6
            {
                knots.push(stations[index]);
            }
        }
        knots.push(stations[stations.len() - 1]);
        knots
    }

    /// Where it leaves no room to walk on a deck at `height`, and `margin` round that.
    pub(super) fn footprint(&self, height: f32, margin: f32) -> Outline {
        let is_low = |station: &&Station| (-1.0..HEADROOM + 0.3).contains(&(station.at.y - height));
        let low: Vec<Station> = self.stations.iter().filter(is_low).copied().collect();
        let axis = self
            .axis
            .filter(|_| self.newel > 0.0)
            .map(|[_, foot]| Outline::of_disc(foot.xz(), self.newel + margin));
        Outline::union([strip(&low, 0.05).inset(-margin)].iter().chain(&axis))
    }
}

/// A stair, and the decks that it joins.
#[derive(Clone)]
pub struct Laid {
    /// Where it runs.
    pub way: Arc<Stairway>,
    pub(crate) upper: usize,
    pub(crate) lower: Option<usize>,
    /// Whether its marker's first floor is the upper.
    starts_at_head: bool,
}

impl Laid {
    /// Along the middle of the walkway, from its marker's first floor on.
    pub fn points(&self) -> Vec<Vec3> {
        let mut points: Vec<Vec3> = self.way.stations.iter().map(|station| station.at).collect();
        if !self.starts_at_head {
            points.reverse();
        }
        points
    }
}

/// What some stations cover, with `margin` to each side.
fn strip(stations: &[Station], margin: f32) -> Outline {
    let edge = |side: f32| {
        stations.iter().map(move |it| it.point(side * (1.0 + margin / it.aside.length())).xz())
    };
    Outline::of_polygon(edge(1.0).chain(edge(-1.0).rev()))
}
