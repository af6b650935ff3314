//! What is near a place in the village, and whether there is room for someone or something there.

use glam::{Vec2, Vec3};

use super::clearance::{Bounds, HEADROOM};
use super::deck::{Deck, lift};
use super::house::Building;
use super::span::Span;
use super::stair::Stairway;
use super::tree::{Limb, Trunk};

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
