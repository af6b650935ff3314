//! Puts a building's doors on the sides that people come from.

use glam::{Vec2, Vec3Swizzles};

use super::{Building, Door};
use crate::mori::clearance::Arrival;
use crate::mori::deck::{Deck, lift};
use crate::mori::near::Near;
use crate::mori::outline::Outline;

const WIDTH: f32 = 1.2;
const LEAST_WIDTH: f32 = 0.85;
/// What a door leaves of its wall at each end.
const JAMB: f32 = 0.12;
/// Someone who is about to go through stands this far from it.
const STEP: f32 = 0.6;

impl Door {
    /// In a wall, as near to `target` as it fits.
    fn in_wall([from, to]: [Vec2; 2], target: Vec2) -> Option<Self> {
        let (length, along) = (from.distance(to), (to - from).try_normalize()?);
        let width = WIDTH.min(length - 2.0 * JAMB);
        let slack = (length / 2.0 - width / 2.0 - JAMB).max(0.0);
        let shift = (target - from.midpoint(to)).dot(along).clamp(-slack, slack);
        let at = from.midpoint(to) + along * shift;
        (width >= LEAST_WIDTH).then_some(Self { at, outward: -along.perp(), width })
    }

    pub fn step(&self) -> Vec2 {
        self.at + self.outward * STEP
    }
}

/// `arrivals` and `posts` are those on its deck.
pub fn find(
    building: &Building,
    deck: &Deck,
    arrivals: &[Arrival],
    posts: &[Vec2],
    near: &Near,
) -> Vec<Door> {
    let walls = || building.outline.edges();
    let nearest = |target: Vec2| {
        let doors = walls().filter_map(|wall| Door::in_wall(wall, target));
        doors.min_by(|a, b| a.at.distance(target).total_cmp(&b.at.distance(target)))
    };
    let chosen = building.rooms.iter().filter_map(|room| {
        nearest(room.house.transform.transform_point3(lift(room.house.door?, 0.0)).xz())
    });
    let mut doors: Vec<Door> = chosen.collect();
    let others = near.houses.iter().filter(|other| other.base == building.base);
    let taken: Vec<Outline> = others.map(|other| other.outline.inset(-0.4)).collect();
    let yards = deck.outline.inset(0.5).without(&Outline::union(&taken)).parts();

    // A way that leads straight to a wall has a door of its own.
    let mut callers: Vec<Vec<Vec2>> = vec![Vec::new(); yards.len()];
    for arrival in arrivals {
        let yard = yards
            .iter()
            .position(|yard| yard.depth(arrival.ahead(0.6)) > -0.12 && yard.area() > 1.0);
        let is_at_wall = building.outline.depth(arrival.ahead(0.6)) > -0.5;
        let door = nearest(arrival.ahead(0.3)).filter(|_| is_at_wall);
        doors.extend(
            door.filter(|door| doors.iter().all(|it| it.at.distance(door.at) > WIDTH + JAMB)),
        );
        if let Some(yard) = yard {
            callers[yard].push(arrival.ahead(0.6));
        }
    }
    let is_clear = |door: &Door| {
        let inside = door.at - door.outward * STEP;
        posts.iter().all(|post| post.distance(door.step()) > 0.9)
            && !near.is_in_trunk(inside, building.base + 1.0, 0.4)
            && !near.is_in_trunk(door.step(), building.base + 1.0, 0.4)
            && !near
                .stairs
                .iter()
                .any(|way| way.blocks(lift(door.step(), building.base + 1.0), 2.0, 0.2))
    };
    let places: Vec<Door> = walls().flat_map(places_in).filter(is_clear).collect();
    let best = |cost: &dyn Fn(&Door) -> f32, yard: Option<&Outline>| {
        let open =
            places.iter().filter(|door| yard.is_none_or(|yard| yard.depth(door.step()) > -0.05));
        open.min_by(|a, b| cost(a).total_cmp(&cost(b))).copied()
    };
    // Where it cuts its deck in two, people go through it.
    for (yard, callers) in yards.iter().zip(&callers).filter(|(_, callers)| !callers.is_empty()) {
        let walk = |door: &Door| {
            callers.iter().map(|at| at.distance(door.step()).sqrt()).sum::<f32>()
                - 0.3 * room_before(door, deck)
        };
        if !doors.iter().any(|door| yard.depth(door.step()) > -0.05) {
            doors.extend(
                best(&walk, Some(yard))
                    .filter(|door| doors.iter().all(|it| it.at.distance(door.at) > WIDTH + JAMB)),
            );
        }
    }
    if doors.is_empty() {
        let cramp = |door: &Door| {
            0.01 * door.step().distance(deck.whole.middle()) - room_before(door, deck)
        };
        doors.extend(best(&cramp, None).or_else(|| nearest(deck.whole.middle())));
    }
    doors
}

fn room_before(door: &Door, deck: &Deck) -> f32 {
    deck.outline.depth(door.at + door.outward * 1.5).min(2.0)
}

/// The middle of a wall, and more places in a long one.
fn places_in([from, to]: [Vec2; 2]) -> impl Iterator<Item = Door> {
    let count = ((from.distance(to) / 3.0).floor() * 2.0 + 1.0).min(15.0);
    (0..count as u32).filter_map(move |index| {
        Door::in_wall([from, to], from.lerp(to, (index as f32 + 0.5) / count))
    })
}
