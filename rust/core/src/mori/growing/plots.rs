//! One tree of a grown village, with its decks and houses.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3, vec2};

use crate::mori::deck::lift;
use crate::mori::design::{Design, House, Roof, Stair, StairKind, Tint};
use crate::mori::joining::Join;
use crate::mori::layout::{Floor, Shape};
use crate::mori::starter;
use crate::random::Random;

/// After this many attempts a plot does without what takes most room.
const PATIENCE: u64 = 14;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    Plaza,
    /// A round house about its trunk.
    Roundhouse,
    /// A house with a wing, beside its trunk.
    Cottage,
    /// A spiral up to a second deck.
    Tower,
    Landing,
    /// A landing with a spiral down to the ground.
    Gate,
}

impl Use {
    /// Plots take these in a random order, so that every few have them all.
    pub const MIX: [Self; 7] = [
        Self::Roundhouse,
        Self::Roundhouse,
        Self::Cottage,
        Self::Cottage,
        Self::Tower,
        Self::Tower,
        Self::Landing,
    ];
}

pub struct Plot {
    /// The middle of its main floor.
    pub at: Vec3,
    pub ground: f32,
    pub purpose: Use,
    pub seed: u64,
    /// How many times it has been laid out in vain. Each attempt has other random numbers.
    pub attempt: u64,
}

/// Places are in a frame whose +X is the side that fewest ways come from.
struct Work<'a> {
    design: &'a mut Design,
    random: Random,
    frame: Affine3A,
    name: String,
    ground: f32,
    attempt: u64,
}

impl Plot {
    /// Its main floor comes first. `ways` lead to its neighbours.
    pub fn add_to(&self, design: &mut Design, number: usize, ways: &[Vec2]) {
        let mut random = Random::new(self.seed + (self.attempt << 32));
        let first = random.within(0.0..TAU);
        // How nearly a direction points along one of the ways. Houses go where that is least.
        let crowding = |angle: &f32| {
            ways.iter()
                .map(|way| way.normalize().dot(Vec2::from_angle(*angle)))
                .fold(-1.0, f32::max)
        };
        let angles = (0..16u8).map(|step| first + f32::from(step) * TAU / 16.0);
        let quiet = angles.min_by(|a, b| crowding(a).total_cmp(&crowding(b))).unwrap_or(first);
        let frame = Affine3A::from_rotation_translation(Quat::from_rotation_y(-quiet), self.at);
        let purpose = if self.attempt > PATIENCE && self.purpose != Use::Plaza {
            Use::Landing
        } else {
            self.purpose
        };
        let is_first = design.layout.floors.iter().all(|floor| floor.name != "Plaza");
        let name = if purpose == Use::Plaza && is_first {
            "Plaza".into()
        } else {
            format!("{purpose:?}{}", number + 1)
        };
        let mut work =
            Work { design, random, frame, name, ground: self.ground, attempt: self.attempt };
        match purpose {
            Use::Plaza => work.plaza(),
            Use::Roundhouse => work.roundhouse(),
            Use::Cottage => work.cottage(),
            Use::Tower => work.tower(),
            Use::Landing => work.landing(),
            Use::Gate => work.gate(),
        }
    }
}

impl Work<'_> {
    fn place(&self, at: Vec2, height: f32) -> Affine3A {
        self.frame * Affine3A::from_translation(lift(at, height))
    }

    /// A circle, or a polygon that is about as large.
    fn floor(&mut self, word: &str, at: Vec2, height: f32, radius: f32) -> usize {
        // 0 stands for a circle.
        let sides = [0, 0, 7, 8, 9][self.random.index(5)];
        let corner = |side: u8| {
            Vec2::from_angle(TAU * f32::from(side) / f32::from(sides))
                * radius
                * self.random.within(1.0..1.1)
        };
        let shape = if sides == 0 {
            Shape::Circle { radius }
        } else {
            Shape::Polygon((0..sides).map(corner).collect())
        };
        let (name, transform) = (format!("{}{word}", self.name), self.place(at, height));
        self.design.layout.floors.push(Floor { name, transform, shape, railing: true });
        self.design.layout.floors.len() - 1
    }

    /// A stem from the ground, whose crown begins at least `clear_height` above the main floor.
    fn tree(&mut self, at: Vec2, radius: f32, clear_height: f32) {
        let (at, layout) = (Vec3::from(self.place(at, 0.0).translation), &mut self.design.layout);
        let root = layout.joints.len();
        starter::add_stem(
            layout,
            at,
            radius,
            at.y - self.ground,
            clear_height + self.random.within(0.0..2.0),
        );
        layout.joints[root].name = format!("{}Tree", self.name);
    }

    /// Adds a house with one of `roofs`, and returns it for further changes.
    fn house(&mut self, word: &str, place: Affine3A, shape: Shape, roofs: &[Roof]) -> &mut House {
        self.design.houses.push(House {
            name: format!("{}{word}", self.name),
            transform: place,
            shape,
            wall_height: self.random.within(2.55..2.9),
            roof: roofs[self.random.index(roofs.len())],
            roof_pitch: self.random.within(0.62..0.85),
            roof_tint: Tint::ALL[self.random.index(Tint::ALL.len())],
            ..House::default()
        });
        self.design.houses.last_mut().expect("one was just added")
    }

    /// A house whose ridge runs along the frame's Z, with a wing that points to -X.
    fn winged_house(&mut self, at: Vec2, size: Vec2) {
        let roofs = [Roof::Gable, Roof::Gable, Roof::Gable, Roof::Hip];
        let main =
            self.house("House", self.place(at, 0.0), Shape::Rectangle { size }, &roofs).clone();
        if self.random.share() < 0.65 {
            let side = [-1.0, 1.0][self.random.index(2)] * (size.y / 2.0 - 1.3);
            let shape = Shape::Rectangle { size: vec2(size.x / 2.0 + 1.5, 2.6) };
            let transform = self.place(at + vec2(-size.x / 4.0 - 0.75, side), 0.0);
            self.design.houses.push(House {
                name: format!("{}Wing", self.name),
                transform,
                shape,
                ..main
            });
        }
    }

    fn plaza(&mut self) {
        let plaza = self.floor("", Vec2::ZERO, 0.0, 8.6);
        let lookout = self.floor("Lookout", Vec2::ZERO, 5.6, 5.6);
        self.tree(Vec2::ZERO, 1.75, 11.0);
        self.design.join(Join::Stair(StairKind::Spiral), [plaza, lookout], 1.3);
        if self.attempt <= PATIENCE {
            let shape = Shape::Rectangle { size: vec2(2.6, 3.8) };
            self.house(
                "Stall",
                self.place(vec2(6.3, 0.0), 0.0),
                shape,
                &[Roof::Gable, Roof::Hip],
            )
            .wall_height = 2.5;
        }
    }

    fn roundhouse(&mut self) {
        let (radius, at) = (self.random.within(2.8..3.3), vec2(self.random.within(0.3..1.0), 0.0));
        self.floor("", Vec2::ZERO, 0.0, radius + 3.1);
        self.tree(at, radius * 0.3, 8.5);
        self.house(
            "House",
            self.place(at, 0.0),
            Shape::Circle { radius },
            &[Roof::Hip, Roof::Dome, Roof::Swept],
        );
    }

    fn cottage(&mut self) {
        let size = vec2(self.random.within(3.2..3.8), self.random.within(4.8..6.0));
        self.floor("", Vec2::ZERO, 0.0, 6.8);
        self.tree(vec2(-2.2, 0.0), 1.0, 7.5);
        self.winged_house(vec2(2.8, 0.0), size);
    }

    fn tower(&mut self) {
        let height = self.random.within(4.6..6.4);
        let has_hut = self.random.share() < 0.5;
        let lower = self.floor("", Vec2::ZERO, 0.0, 5.4);
        let (at, radius) = if has_hut { (vec2(1.6, 0.0), 5.9) } else { (Vec2::ZERO, 4.5) };
        let upper = self.floor("Top", at, height, radius);
        self.tree(Vec2::ZERO, 1.1, height + if has_hut { 6.5 } else { 4.5 });
        self.design.join(Join::Stair(StairKind::Spiral), [lower, upper], 1.2);
        if has_hut {
            let place = self.place(vec2(5.2, 0.0), height);
            self.house(
                "Hut",
                place,
                Shape::Circle { radius: 1.7 },
                &[Roof::Hip, Roof::Swept, Roof::Dome],
            );
        }
    }

    fn landing(&mut self) {
        let radius = self.random.within(4.0..4.8);
        self.floor("", Vec2::ZERO, 0.0, radius);
        self.tree(Vec2::ZERO, radius * 0.21, 4.5);
    }

    fn gate(&mut self) {
        let floor = self.floor("", Vec2::ZERO, 0.0, 5.6);
        self.tree(Vec2::ZERO, 1.0, 5.0);
        let (name, floors) = ("SpiralToGround".into(), [Some(floor), None]);
        self.design.stairs.push(Stair {
            name,
            kind: StairKind::Spiral,
            floors,
            width: 1.2,
            to_ground: true,
            ..Stair::default()
        });
    }
}
