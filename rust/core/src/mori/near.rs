//! What is near a place in the village, and whether there is room for someone or something there.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::Serialize;

use super::deck::{Deck, lift};
use super::house::Building;
use super::outline::distance_to_segment;
use super::span::Span;
use super::stair::Stairway;
use super::tree::Limb;

/// What is kept free above any place where people walk, in metres.
pub const HEADROOM: f32 = 2.15;

pub type Bounds = (Vec3, Vec3);

/// Where a way reaches a deck.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Arrival {
    pub at: Vec3,
    /// The way that someone goes who steps off, of unit length.
    pub inward: Vec2,
    pub half_width: f32,
}

impl Arrival {
    pub fn ahead(&self, distance: f32) -> Vec2 {
        self.at.xz() + self.inward * distance
    }

    /// Whether a point is within `margin` of the room that it takes to step off.
    pub fn blocks(&self, point: Vec3, margin: f32) -> bool {
        (-0.5..HEADROOM).contains(&(point.y - self.at.y))
            && distance_to_segment(point.xz(), [self.ahead(0.0), self.ahead(0.8)])
                < self.half_width + margin
    }
}

#[derive(Clone, Default)]
pub struct Near<'a> {
    /// The same for the same things.
    pub key: u64,
    pub limbs: Vec<&'a Limb>,
    pub decks: Vec<&'a Deck>,
    pub spans: Vec<Span>,
    pub stairs: Vec<&'a Stairway>,
    pub houses: Vec<&'a Building>,
    pub floor_thickness: f32,
}

/// A trunk where it passes through a level.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Trunk {
    pub center: Vec2,
    pub radius: f32,
    /// To its outermost bark.
    pub girth: f32,
}

impl Near<'_> {
    /// Whether a point is within `margin` of a way, or of the room that those who use it need.
    pub fn is_in_way(&self, point: Vec3, margin: f32) -> bool {
        let is_in_span = |span: &Span| {
            span.blocks(point, HEADROOM - margin, margin)
                || (0..2).any(|end| span.arrival(end).blocks(point, margin))
        };
        self.spans.iter().any(is_in_span)
            || self.stairs.iter().any(|stair| stair.blocks(point, HEADROOM, margin))
    }

    pub fn is_in_house(&self, point: Vec3, margin: f32) -> bool {
        self.houses.iter().any(|house| house.blocks(point, margin))
    }

    pub fn trunks(&self, height: f32) -> impl Iterator<Item = Trunk> {
        self.limbs.iter().filter_map(move |limb| limb.trunk_at(height))
    }

    /// The trunk at another level that continues one.
    pub fn follow(&self, trunk: Trunk, from: f32, to: f32) -> Option<Trunk> {
        let gap = |other: &Trunk| other.center.distance(trunk.center);
        let nearest = self.trunks(to).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        nearest.filter(|other| gap(other) < trunk.radius + 0.5 * (from - to).abs())
    }

    pub fn is_in_trunk(&self, at: Vec2, height: f32, margin: f32) -> bool {
        self.trunks(height).any(|trunk| trunk.center.distance(at) < trunk.girth + margin)
    }
}

/// Of a deck, with `below` and `above` it.
pub fn around(deck: &Deck, below: f32, above: f32) -> Bounds {
    (lift(deck.bounds.0 - 1.0, deck.height - below), lift(deck.bounds.1 + 1.0, deck.height + above))
}
