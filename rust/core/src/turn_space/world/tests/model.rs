//! The rule, with nothing cached and nothing asleep. Angles are plain numbers.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::turn_space::world::contacts::Role;

pub const THINGS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Room(i64),
    Level,
    Rig,
    /// It is a part of another thing.
    Below(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    Player,
    Thing(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Thing {
    pub place: Place,
    pub role: Option<Role>,
    pub layer: u32,
    pub mask: u32,
    pub grip: Option<Grip>,
    /// Where it stands, from 0 up to 1.
    pub angle: f64,
    pub net: f64,
}

impl Thing {
    pub fn is_restless(&self) -> bool {
        matches!(self.role, Some(Role::Mover | Role::Area))
    }
}

pub struct Model {
    pub period: i64,
    pub viewer: f64,
    pub things: Vec<Option<Thing>>,
}

pub fn nearest(from: f64, angle: f64) -> f64 {
    angle + (from - angle).round()
}

impl Model {
    /// Every fourth thing is a mover, and the next is its mesh. Then come a wall and an area.
    pub fn new(seed: u64, period: i64) -> Self {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut things: Vec<Option<Thing>> = Vec::new();
        for index in 0..THINGS {
            let (turn, angle) = (random.random_range(0..3), random.random_range(0.01..0.99));
            let mut thing = Thing {
                place: Place::Room(turn),
                role: [Some(Role::Mover), None, Some(Role::Fixed), Some(Role::Area)][index % 4],
                layer: random.random_range(0..4),
                mask: random.random_range(0..4),
                grip: None,
                angle,
                net: turn as f64 + angle,
            };
            if let (None, Some(Some(body))) = (thing.role, things.last()) {
                thing.place = Place::Below(index - 1);
                thing.net = nearest(body.net, angle);
            }
            things.push(Some(thing));
        }
        Self { period, viewer: 0.3, things }
    }

    /// Whom a thing follows, if anyone.
    pub fn leader(&self, index: usize) -> Option<Grip> {
        let thing = self.things[index]?;
        let leader = thing.grip.or(match thing.place {
            Place::Rig => Some(Grip::Player),
            Place::Below(parent) => Some(Grip::Thing(parent)),
            Place::Room(_) | Place::Level => None,
        })?;
        match leader {
            Grip::Thing(other) if self.leader(other) == Some(Grip::Player) => Some(Grip::Player),
            leader => Some(leader),
        }
    }

    fn net_now(&self, index: usize) -> f64 {
        let thing = self.things[index].expect("only things that exist are followed");
        let from = match self.leader(index) {
            None => thing.net,
            Some(Grip::Player) => self.viewer,
            Some(Grip::Thing(other)) => self.net_now(other),
        };
        nearest(from, thing.angle)
    }

    pub fn update(&mut self) {
        for index in 0..THINGS {
            if self.things[index].is_some() {
                let net = self.net_now(index);
                self.things[index].as_mut().unwrap().net = net;
            }
        }
    }

    /// Whether two net angles are within half a turn of each other, modulo the period.
    pub fn meet(&self, one: f64, other: f64) -> bool {
        (one - other + 0.5).rem_euclid(self.period as f64) < 1.0
    }
}
