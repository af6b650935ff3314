//! What a stair is fitted between, and whether one that is tried there can be walked.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Stairway, Station, strip};
use crate::mori::clearance::{Arrival, HEADROOM};
use crate::mori::deck::{Deck, lift};
use crate::mori::design::StairKind;
use crate::mori::hindrance::{self, IN_DECK, IN_HOUSE, IN_LIMB, IN_WAY, NARROW};
use crate::mori::memo::key_of;
use crate::mori::near::Near;
use crate::mori::outline::Outline;
use crate::mori::slab::{BEAM_BOTTOM, RIM_TOP};
use crate::mori::span::Landing;

/// No more stairs than this are tried in full.
const MOST_TRIES: usize = 400;
const NO_ROOM: &str = "there is no room to step off it. Make it narrower, or the floor larger";
/// A house makes a door there, so it serves where nothing else does.
const ENDS_AT_WALL: &str = "it ends at a wall";

/// What a stair comes down to.
#[derive(Clone, Copy)]
pub enum Bottom<'a> {
    Deck(Landing<'a>),
    /// Its height at a place, and the point that the user chose on it.
    Ground(&'a (dyn Fn(Vec2) -> f32 + Sync), Option<Vec2>),
}

/// A stair's head is its upper end, and its foot the lower.
pub struct Site<'a> {
    pub kind: StairKind,
    pub width: f32,
    pub top: Landing<'a>,
    pub bottom: Bottom<'a>,
    pub near: &'a Near<'a>,
}

impl Site<'_> {
    pub fn head_height(&self) -> f32 {
        self.top.deck.height + RIM_TOP * self.near.floor_thickness
    }

    pub fn foot_height(&self, at: Vec2) -> f32 {
        match self.bottom {
            Bottom::Deck(landing) => landing.deck.height + RIM_TOP * self.near.floor_thickness,
            Bottom::Ground(height, _) => height(at),
        }
    }

    pub fn chosen_foot(&self) -> Option<Vec2> {
        match self.bottom {
            Bottom::Deck(landing) => landing.chosen,
            Bottom::Ground(_, chosen) => chosen,
        }
    }

    /// How far a stair's ends are from where the user wants them.
    pub fn miss(&self, head: Vec2, foot: Vec2) -> f32 {
        self.top.chosen.map_or(0.0, |chosen| chosen.distance(head))
            + self.chosen_foot().map_or(0.0, |chosen| chosen.distance(foot))
    }

    /// The first that can be walked, or else the first that has its ends on the floors.
    pub fn first_sound(&self, tries: impl Iterator<Item = Stairway>) -> Option<Stairway> {
        let (mut first, mut at_wall) = (None, None);
        for mut way in tries.filter(|way| self.has_ends(way)).take(MOST_TRIES) {
            // Cutting an opening is slow, so it waits until the rest has passed.
            way.hindrance = self.hindrance(&way).or_else(|| {
                way.opening = self.opening(&way);
                self.hindrance_at_ends(&way)
            });
            match way.hindrance {
                None => return Some(self.finish(way)),
                Some(ENDS_AT_WALL) => {
                    _ = at_wall.get_or_insert(Stairway { hindrance: None, ..way })
                }
                Some(_) => _ = first.get_or_insert(way),
            }
        }
        at_wall.or(first).map(|way| self.finish(Stairway { opening: self.opening(&way), ..way }))
    }

    fn finish(&self, mut way: Stairway) -> Stairway {
        way.is_on_ground = matches!(self.bottom, Bottom::Ground(..));
        way.legs = if way.axis.is_none() { self.legs(&way) } else { Vec::new() };
        way.hindrance = way.hindrance.or((self.width < 0.65).then_some(NARROW));
        way.key = key_of(&way);
        way
    }

    fn ends(&self, way: &Stairway) -> impl Iterator<Item = (Arrival, &Deck)> {
        let [head, foot] = way.arrivals();
        let lower = match self.bottom {
            Bottom::Deck(landing) => Some((foot, landing.deck)),
            Bottom::Ground(..) => None,
        };
        [(head, self.top.deck)].into_iter().chain(lower)
    }

    /// Whether both ends lie on their floors, across their whole width.
    fn has_ends(&self, way: &Stairway) -> bool {
        let foot = way.arrivals()[1].at;
        (self.foot_height(foot.xz()) - foot.y).abs() < 0.15
            && self.ends(way).all(|(end, deck)| {
                let aside = end.inward.perp() * (end.half_width - 0.05);
                [aside, -aside].iter().all(|&aside| deck.outline.contains(end.ahead(0.0) + aside))
            })
    }

    /// Whether someone who steps off it finds floor, with nothing in their way.
    fn hindrance_at_ends(&self, way: &Stairway) -> Option<&'static str> {
        let mut at_wall = None;
        for (end, deck) in self.ends(way) {
            let is_head = std::ptr::eq(deck, self.top.deck);
            for (depth, room) in [(0.55, 0.3), (1.0, 0.55)] {
                let at = end.ahead(depth);
                if deck.outline.depth(at) < room || (is_head && way.opening.depth(at) > -room) {
                    return Some(NO_ROOM);
                }
                let feet = lift(at, end.at.y);
                if let Some(cause) = self.obstacle(feet, &|other| std::ptr::eq(other, deck)) {
                    return Some(cause);
                }
                at_wall = at_wall.or(self.near.is_in_house(feet, room).then_some(ENDS_AT_WALL));
            }
        }
        at_wall
    }

    /// Whether an earlier stair, or anything else, is in its way.
    pub fn hindrance(&self, way: &Stairway) -> Option<&'static str> {
        let [head, foot] = way.arrivals().map(|end| end.at);
        // A walker is tried a quarter of a metre in from each edge.
        let side = (1.0 - 0.5 / self.width).max(0.0);
        let is_own = |deck: &Deck| {
            std::ptr::eq(deck, self.top.deck)
                || matches!(self.bottom, Bottom::Deck(it) if std::ptr::eq(deck, it.deck))
        };
        // The ends are where most is in the way.
        let stations =
            [way.stations.len() - 1].into_iter().chain((0..way.stations.len()).step_by(2));
        stations.map(|index| way.stations[index]).find_map(|station| {
            let is_at_end = station.at.distance(head).min(station.at.distance(foot)) < 0.5;
            if self.foot_height(station.at.xz()) > station.at.y + 0.25 {
                return Some("the ground is in its way");
            }
            [-side, side].into_iter().map(|side| station.point(side)).find_map(|feet| {
                let is_in_house = |rise: f32| self.near.is_in_house(feet + Vec3::Y * rise, 0.35);
                let in_house =
                    (!is_at_end && [0.1, 1.9].into_iter().any(is_in_house)).then_some(IN_HOUSE);
                self.obstacle(feet, &is_own).or(in_house)
            })
        })
    }

    /// What someone who stands at `feet` would be inside. `is_own` tells the decks that do not
    /// count.
    fn obstacle(&self, feet: Vec3, is_own: &dyn Fn(&Deck) -> bool) -> Option<&'static str> {
        let near = self.near;
        let is_in_deck = |deck: &&Deck| {
            // Its stringers may not take the headroom of a deck below either.
            let is_over =
                (0.0..HEADROOM).contains(&(feet.y - deck.height)) && deck.whole.contains(feet.xz());
            !is_own(deck)
                && (is_over || hindrance::is_in_deck(feet, deck, 2.5 * near.floor_thickness))
        };
        if near.limbs.iter().any(|limb| hindrance::is_in_limb(feet, limb)) {
            Some(IN_LIMB)
        } else if near.decks.iter().any(is_in_deck) {
            Some(IN_DECK)
        } else {
            let is_in_way = |rise: f32| near.is_in_way(feet + Vec3::Y * rise, 0.35);
            [-0.2, 1.9].into_iter().any(is_in_way).then_some(IN_WAY)
        }
    }

    /// From the first step down to where there is headroom below the upper deck's beam.
    pub fn covered<'a>(&self, way: &'a Stairway) -> &'a [Station] {
        let lowest = self.top.deck.height + BEAM_BOTTOM * self.near.floor_thickness - HEADROOM;
        let stations = &way.stations;
        let first = stations.iter().rposition(|it| it.at.y == stations[0].at.y).unwrap_or(0);
        let last = stations.iter().position(|it| it.at.y < lowest).unwrap_or(stations.len() - 1);
        &stations[first..=last.max(first)]
    }

    /// The hole that it needs in the upper deck. It is empty for a stair that starts from the edge.
    fn opening(&self, way: &Stairway) -> Outline {
        let covered = self.covered(way);
        let mut opening = strip(covered, 0.1);
        // A spiral's hole reaches in to its axis, so that no sliver of deck is left there.
        if let Some([axis, _]) = way.axis {
            let middle = covered.iter().map(|station| station.at.xz());
            opening = Outline::union(&[opening, Outline::of_polygon(middle.chain([axis.xz()]))]);
        }
        Some(opening).filter(|it| it.within(&self.top.deck.whole).area() > 0.01).unwrap_or_default()
    }

    /// At the corners of landings, wherever there is something to stand on.
    fn legs(&self, way: &Stairway) -> Vec<[Vec3; 2]> {
        let is_landing =
            |three: &&[Station]| three[0].at.y > three[1].at.y && three[1].at.y == three[2].at.y;
        let tops = way.stations.windows(3).filter(is_landing);
        let leg = |top: Vec3| {
            let floor = match self.bottom {
                Bottom::Deck(landing) => {
                    (landing.deck.outline.depth(top.xz()) > 0.1).then_some(landing.deck.height)?
                }
                Bottom::Ground(height, _) => height(top.xz()) - 0.4,
            };
            let is_blocked = |height: f32| {
                let point = top.with_y(height);
                self.near.is_in_way(point, 0.1) || self.near.is_in_house(point, 0.1)
            };
            // Higher up, it would stand where people walk below the stair.
            let is_wanted =
                top.y - floor > 0.8 && (way.is_on_ground || top.y - floor < HEADROOM + 0.3);
            let mut heights = (0..(top.y - floor) as u32).map(|step| floor + 0.5 + step as f32);
            (is_wanted && !heights.any(is_blocked)).then_some([top, top.with_y(floor)])
        };
        tops.flat_map(|three| [-1.0, 1.0].map(|side| three[1].point(side)))
            .filter_map(leg)
            .collect()
    }
}
