//! Where a bridge meets a deck: at any angle, with both of its sides on the deck and room to step off.

use glam::Vec2;
use serde::Serialize;

use super::deck::Deck;

/// The gap between a bridge and a slanting edge is filled with this many boards.
pub const BOARDS: usize = 6;
/// An end moves along the edge in these steps to find room, and by no more than this, in metres.
const SHIFT_STEP: f32 = 0.125;
const MOST_SHIFT: f32 = 3.0;
/// One side may meet the deck this many widths before the other, which is a slant of 50°.
const MOST_SLANT: f32 = 1.2;
/// A walker needs deck at these distances from the edge, and this far to each side.
const ROOM_DEPTHS: [f32; 2] = [0.3, 0.75];
const ROOM_SIDE: f32 = 0.3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Abutment {
    /// From the bridge's end back to the deck's edge, at even steps from its left to its right.
    pub setbacks: [f32; BOARDS + 1],
}

/// A bridge's two ends, seen from above.
#[derive(Clone, Copy)]
pub struct Fit {
    /// Each is where the last of the bridge's width leaves the deck.
    pub ends: [Vec2; 2],
    pub abutments: [Abutment; 2],
}

/// What a bridge is fitted between.
pub struct Gap<'a> {
    pub decks: [&'a Deck; 2],
    pub width: f32,
    /// Whether other ways leave room for a mouth at one of the ends.
    pub is_free: &'a dyn Fn(usize, Mouth) -> bool,
}

/// The room that the end of a way takes up at a deck's edge, as points along its middle and its sides.
#[derive(Clone, Copy)]
pub struct Mouth {
    middle: [Vec2; 4],
    sides: [[Vec2; 4]; 2],
    half_width: f32,
}

impl Mouth {
    /// `across` runs from its left to its right, and `edges` are how far from `origin` the deck ends along that.
    pub fn new(origin: Vec2, outward: Vec2, across: Vec2, edges: [f32; BOARDS + 1]) -> Self {
        let line = |index: usize| {
            let edge =
                origin + across * (index as f32 / BOARDS as f32 - 0.5) + outward * edges[index];
            [-0.3, 0.1, 0.5, 0.9].map(|along| edge + outward * along)
        };
        Self {
            middle: line(BOARDS / 2),
            sides: [0, BOARDS].map(line),
            half_width: across.length() / 2.0,
        }
    }

    pub fn is_clear_of(&self, other: &Self) -> bool {
        let keeps = |own: &Self, points: &[Vec2], margin: f32| {
            let least = own.half_width + margin - 0.01;
            own.middle.iter().all(|own| points.iter().all(|point| point.distance(*own) > least))
        };
        keeps(self, &other.middle, other.half_width)
            && keeps(self, other.sides.as_flattened(), 0.0)
            && keeps(other, self.sides.as_flattened(), 0.0)
    }
}

impl Abutment {
    /// `share` runs from 0 on the left to 1 on the right.
    pub fn setback_at(&self, share: f32) -> f32 {
        let place = share.clamp(0.0, 1.0) * BOARDS as f32;
        let index = (place as usize).min(BOARDS - 1);
        let [before, after] = [self.setbacks[index], self.setbacks[index + 1]];
        before + (after - before) * (place - index as f32)
    }
}

impl Gap<'_> {
    /// The fit that is nearest to two points on the decks' edges.
    pub fn fit(&self, mut anchors: [Vec2; 2]) -> Option<Fit> {
        // Moving one end turns the bridge at the other.
        for end in [0, 1, 0, 1] {
            if let Some(fit) = self.fit_at(anchors) {
                return Some(fit);
            }
            anchors[end] = self.make_room(anchors, end).unwrap_or(anchors[end]);
        }
        self.fit_at(anchors)
    }

    fn make_room(&self, anchors: [Vec2; 2], end: usize) -> Option<Vec2> {
        let aside = (anchors[1] - anchors[0]).normalize_or_zero().perp();
        let steps = (0..=(MOST_SHIFT / SHIFT_STEP) as u8).map(|step| f32::from(step) * SHIFT_STEP);
        steps.flat_map(|shift| [shift, -shift]).find_map(|shift| {
            let mut moved = anchors;
            moved[end] += aside * shift;
            let edges = self.edges(moved, end)?;
            Some(moved[end].move_towards(moved[1 - end], edges[BOARDS / 2]))
        })
    }

    fn fit_at(&self, anchors: [Vec2; 2]) -> Option<Fit> {
        let edges = [self.edges(anchors, 0)?, self.edges(anchors, 1)?];
        let reaches = edges.map(|edges| edges.into_iter().fold(0.0, f32::max));
        // Across a narrow gap there is little left to hang.
        let room = (anchors[0].distance(anchors[1]) - 0.05).max(0.0);
        let share = (room / (reaches[0] + reaches[1]).max(1e-6)).min(1.0);
        Some(Fit {
            ends: [0, 1]
                .map(|end| anchors[end].move_towards(anchors[1 - end], reaches[end] * share)),
            abutments: [0, 1].map(|end| Abutment {
                setbacks: edges[end].map(|edge| (reaches[end] * share - edge).max(0.0)),
            }),
        })
    }

    /// How far out from an anchor the deck ends, across the bridge. `None` if that is no place for it.
    fn edges(&self, anchors: [Vec2; 2], end: usize) -> Option<[f32; BOARDS + 1]> {
        let (deck, anchor) = (self.decks[end], anchors[end]);
        let outward = (anchors[1 - end] - anchor).try_normalize()?;
        let right = outward.perp() * if end == 0 { 1.0 } else { -1.0 };
        let most = MOST_SLANT * self.width.max(1.0);
        let edge = |across: f32| {
            let [from, to] = [-most, most].map(|along| anchor + right * across + outward * along);
            let is_exit = |share: &f32| deck.whole.contains(from.lerp(to, *share) - outward * 0.02);
            let exits = deck.whole.crossings(from, to).filter(is_exit);
            exits.map(|share| (2.0 * share - 1.0) * most).min_by(|a, b| a.abs().total_cmp(&b.abs()))
        };
        let is_deck = |across: f32, along: f32| {
            deck.outline.contains(anchor + right * across + outward * along)
        };
        // The posts have to stand on the deck too.
        let sides = [-1.0, 1.0].map(|side| side * (self.width / 2.0 + 0.08));
        let mut feet = sides.into_iter().map(|across| Some((across, edge(across)?)));
        if !feet.all(|foot| foot.is_some_and(|(across, edge)| is_deck(across, edge - 0.25))) {
            return None;
        }
        let mut edges = [0.0; BOARDS + 1];
        for (index, found) in edges.iter_mut().enumerate() {
            *found = edge((index as f32 / BOARDS as f32 - 0.5) * self.width)?;
        }
        let (middle, lowest) = (edges[BOARDS / 2], edges.into_iter().fold(f32::MAX, f32::min));
        let has_room = [-ROOM_SIDE, 0.0, ROOM_SIDE].into_iter().all(|across| {
            let edge = edge(across).unwrap_or(middle).min(middle);
            ROOM_DEPTHS.iter().all(|depth| is_deck(across, edge - depth))
        });
        let is_sound = has_room
            && edges.iter().all(|edge| edge - lowest <= most)
            && (self.is_free)(end, Mouth::new(anchor, outward, right * self.width, edges));
        is_sound.then_some(edges)
    }
}
