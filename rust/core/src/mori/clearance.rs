//! The room that people need.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::Serialize;

use super::outline::distance_to_segment;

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
