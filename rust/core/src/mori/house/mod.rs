//! Houses. Those that touch are one building, with one outer wall and a roof for each.

pub mod doors;
pub mod placing;
mod roof;
mod walls;

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::Serialize;
pub use walls::solid_lengths;

use super::clearance::Bounds;
use super::deck::lift;
use super::design::House;
use super::layout::{Floor, Shape};
use super::outline::Outline;
use super::piece::Piece;
use super::tree::Trunk;

/// A round wall is made of straight ones of about this length, each with room for a door.
const SIDE: f32 = 1.6;
const LARGEST: f32 = 60.0;
const MOST_CORNERS: usize = 200;

/// One sound house marker.
pub struct Room {
    house: House,
    outline: Outline,
    /// From its walls to the point that is furthest inside.
    depth: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Door {
    /// The middle of its threshold.
    pub at: Vec2,
    pub outward: Vec2,
    pub width: f32,
}

pub struct Building {
    pub key: u64,
    rooms: Vec<Arc<Room>>,
    pub outline: Outline,
    /// The height of its floor.
    pub base: f32,
    wall_height: f32,
    pub bounds: Bounds,
}

impl Shape {
    /// The corners of a house of this shape.
    pub fn wall_corners(&self) -> Vec<Vec2> {
        let arc = |radius: f32, angle: f32, least: f32| {
            let sides = (angle * radius / SIDE).floor().clamp(least, 64.0);
            (0..=sides as u32)
                .map(move |side| Vec2::from_angle(-angle * side as f32 / sides) * radius)
        };
        match *self {
            Shape::Sector { radius, angle } if angle < std::f32::consts::TAU - 1e-4 => {
                arc(radius, angle, (angle * 0.9).ceil().max(1.0)).chain([Vec2::ZERO]).collect()
            }
            Shape::Circle { radius } | Shape::Sector { radius, .. } => {
                arc(radius, std::f32::consts::TAU, 6.0).skip(1).collect()
            }
            _ => self.corners(),
        }
    }
}

impl Room {
    fn new(house: &House) -> Result<Self, &'static str> {
        let corners = house.shape.wall_corners();
        if corners.len() > MOST_CORNERS {
            return Err("its polygon has over 200 corners");
        }
        let plan = Floor {
            transform: house.transform,
            shape: Shape::Polygon(corners),
            ..Floor::default()
        };
        let outline = Outline::of_floor(&plan)?;
        let (low, high) = outline.bounds();
        if (high - low).max_element() > LARGEST || outline.edges().count() > 2 * MOST_CORNERS {
            return Err("it is over 60 m across, or its walls cross too often");
        }
        let (mut depth, mut step) = (0.0, (high - low).min_element() / 2.0);
        while step > 0.01 {
            step /= 2.0;
            depth += if outline.inset(depth + step).is_empty() { 0.0 } else { step };
        }
        if depth < 0.6 {
            return Err("it is too small to go into");
        }
        Ok(Self { house: house.clone(), outline, depth })
    }
}

impl Building {
    fn new(key: u64, rooms: Vec<Arc<Room>>, base: f32) -> Self {
        // Grown and shrunk again, so that walls that all but touch leave no slit.
        let outline = match &rooms[..] {
            [only] => only.outline.clone(),
            _ => Outline::union(&Vec::from_iter(rooms.iter().map(|it| it.outline.inset(-0.1))))
                .inset(0.1),
        };
        let most =
            |measure: fn(&Room) -> f32| rooms.iter().map(|it| measure(it)).fold(0.0, f32::max);
        let (wall_height, eaves) = (most(|it| it.house.wall_height), most(|it| it.house.eaves));
        let (low, high) = outline.bounds();
        let top = base + wall_height + most(roof::rise);
        let bounds = (lift(low - eaves, base - 0.2), lift(high + eaves, top));
        Self { key, rooms, outline, base, wall_height, bounds }
    }

    /// Whether a point is within about `margin` of it, or inside.
    pub fn blocks(&self, point: Vec3, margin: f32) -> bool {
        let height = point.y - self.base;
        let is_in = |room: &Arc<Room>| {
            let depth = room.outline.depth(point.xz());
            let reach = if height > self.wall_height - 0.5 { room.house.eaves } else { 0.0 };
            depth > -margin - reach
                && height < self.wall_height + roof::height_at(room, point.xz()) + margin
        };
        point.clamp(self.bounds.0, self.bounds.1).distance(point) <= margin
            && height > -0.3
            && self.rooms.iter().any(is_in)
    }

    /// Where its roofs are, for finding the trunks that go through them.
    pub fn roof_height(&self) -> f32 {
        self.base + self.wall_height + 0.5
    }

    pub fn build(&self, doors: &[Door], trunks: &[Trunk]) -> Piece {
        let mut piece = Piece::default();
        walls::add(&mut piece, self, doors, trunks);
        for (index, room) in self.rooms.iter().enumerate() {
            // Roofs in one plane would flicker.
            let eaves_height = self.base + self.wall_height + 0.013 * (index % 8) as f32;
            roof::add(&mut piece, room, &self.outline, eaves_height, trunks);
        }
        piece
    }
}
