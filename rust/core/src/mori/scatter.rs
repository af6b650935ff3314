//! Scatters props along a deck's railing and round its trunks and its houses' walls, where they are in nobody's way.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use serde::Serialize;

use super::deck::{Deck, lift};
use super::design::Prop;
use super::house::{Building, Door};
use super::memo::key_of;
use super::near::Near;
use super::outline::Outline;
use super::slab::{DECK_TOP, RIM_TOP, RIM_WIDTH};
use crate::random::Random;

/// What stays free in front of a prop, and round a door or something of the user's.
const AISLE: f32 = 1.3;
const SPACING: f32 = 0.8;
const MOST_PLACES: usize = 2_000;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Placed {
    pub prop: Prop,
    /// Its foot, with -Z towards those who pass.
    pub place: Affine3A,
    pub is_indoors: bool,
}

impl Prop {
    /// Half its width, and half its depth.
    pub fn extent(self) -> Vec2 {
        match self {
            Self::Barrel => Vec2::splat(0.33),
            Self::Bench => Vec2::new(0.75, 0.24),
            Self::Pot => Vec2::splat(0.27),
            Self::Banner => Vec2::splat(0.06),
        }
    }
}

/// A deck with all that its props have to keep clear of.
pub struct Yard<'a> {
    /// With its openings cut.
    pub deck: &'a Deck,
    pub near: &'a Near<'a>,
    pub houses: &'a [(&'a Building, &'a [Door])],
    /// Posts, and the user's own things.
    pub taken: &'a [Vec3],
}

impl Yard<'_> {
    pub fn scatter(&self, seed: i64, density: f32) -> Vec<Placed> {
        let (deck, thickness) = (self.deck, self.near.floor_thickness);
        let mut placed: Vec<Placed> = Vec::new();
        // Puts one of `kinds` with its back to `back`, if chance and the room allow. A kind that
        // is listed twice is twice as likely.
        let mut try_at =
            |back: Vec2, ahead: Vec2, house: Option<&Building>, kinds: &[Prop], chance: f32| {
                // By its place, so that a change elsewhere on the deck leaves it there.
                let mut random =
                    Random::new(key_of((seed, (back * 4.0).round().as_ivec2().to_array())));
                let (is_wanted, prop) =
                    (random.share() < density * chance, kinds[random.index(kinds.len())]);
                let (at, level) = match prop {
                    Prop::Banner => (back - ahead * (RIM_WIDTH - 0.02), RIM_TOP),
                    _ => (back + ahead * (prop.extent().y + 0.03), DECK_TOP),
                };
                // Props may stand side by side, but those that face each other leave an aisle.
                let is_apart = |other: &Placed| {
                    let gap = other.place.translation.xz().distance(at)
                        - other.prop.extent().x
                        - prop.extent().x;
                    let is_beside =
                        other.place.transform_vector3(Vec3::NEG_Z).xz().dot(ahead) > 0.7;
                    let is_twin = other.prop == prop && matches!(prop, Prop::Banner | Prop::Bench);
                    gap > if is_twin {
                        4.0
                    } else if is_beside {
                        0.03
                    } else {
                        AISLE
                    }
                };
                if is_wanted && placed.iter().all(is_apart) && self.has_room(prop, at, ahead, house)
                {
                    let height = house.map_or(deck.height + level * thickness, |house| house.base);
                    let turn = Quat::from_rotation_y((-ahead.x).atan2(-ahead.y));
                    let place = Affine3A::from_rotation_translation(turn, lift(at, height));
                    placed.push(Placed { prop, place, is_indoors: house.is_some() });
                }
            };
        use Prop::*;
        for (house, _) in self.houses {
            for (at, inward) in house.outline.spots(SPACING, MOST_PLACES) {
                try_at(at + inward * 0.1, inward, Some(house), &[Bench, Bench, Barrel], 0.7);
                try_at(at - inward * 0.12, -inward, None, &[Barrel, Pot, Pot, Bench], 0.7);
            }
        }
        for trunk in self.near.trunks(deck.height + 0.3) {
            for (at, inward) in
                Outline::of_disc(trunk.center, trunk.girth + RIM_WIDTH).spots(SPACING, MOST_PLACES)
            {
                try_at(at, -inward, None, &[Bench, Bench, Pot], 0.9);
            }
        }
        for (at, inward) in deck.whole.spots(SPACING, MOST_PLACES) {
            // Only where there is a railing to stand against.
            if deck.open.depth(at) < -0.1 {
                try_at(
                    at + inward * RIM_WIDTH,
                    inward,
                    None,
                    &[Barrel, Barrel, Bench, Bench, Pot, Pot, Banner],
                    0.5,
                );
            }
        }
        placed
    }

    /// Whether both ends of it are on the floor, with an aisle in front and no door or way nearby.
    fn has_room(&self, prop: Prop, at: Vec2, ahead: Vec2, house: Option<&Building>) -> bool {
        let (near, height, extent) = (self.near, self.deck.height, prop.extent());
        let is_floor = |point: Vec2, room: f32| {
            let is_enclosed = match house {
                Some(house) => house.outline.depth(point) > room,
                None => !near.is_in_house(lift(point, height + 1.0), room),
            };
            is_enclosed
                && self.deck.outline.depth(point) > room
                && !near.is_in_trunk(point, height + 0.5, room)
        };
        let aside = ahead.perp() * (extent.x - extent.y);
        let is_wanted_free = |at: Vec2| {
            let is_near = |point: Vec2| point.distance(at) < AISLE + extent.y;
            self.houses.iter().any(|(_, doors)| doors.iter().any(|door| is_near(door.at)))
                || self
                    .taken
                    .iter()
                    .any(|it| (-1.0..3.0).contains(&(it.y - height)) && is_near(it.xz()))
                || [0.3, 2.0]
                    .iter()
                    .any(|rise| near.is_in_way(lift(at, height + rise), extent.y + 0.8))
        };
        // A banner's pole is tall, and would pierce whatever is above it.
        let has_sky = || {
            let top = lift(at, height + 3.2);
            !near.is_in_house(top - Vec3::Y, 1.0)
                && !near.is_in_way(top, 0.8)
                && near.decks.iter().all(|it| {
                    !(0.1..4.2).contains(&(it.height - height)) || it.whole.depth(at) < -1.0
                })
        };
        [at - aside, at + aside].into_iter().all(|at| {
            let aisle = at
                + ahead
                    * (extent.y + AISLE / 2.0 + if prop == Prop::Banner { RIM_WIDTH } else { 0.0 });
            (prop == Prop::Banner || is_floor(at, extent.y))
                && is_floor(aisle, AISLE / 2.0)
                && !is_wanted_free(at)
        }) && (prop != Prop::Banner || has_sky())
    }
}
