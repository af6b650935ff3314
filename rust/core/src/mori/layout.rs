//! The plain description of a village, in the generator's space.

use glam::{Affine3A, Vec2, Vec3};

/// Of each kind of marker but crowns.
pub const MAX_MARKERS: usize = 20_000;
pub const MAX_CROWNS: usize = 500;
/// No marker may be further out or larger, in metres.
const MAX_EXTENT: f32 = 10_000.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub seed: u64,
    pub floor_thickness: f32,
    pub merge_height: f32,
    pub floors: Vec<Floor>,
    pub bridges: Vec<Bridge>,
    /// A joint comes after its parent.
    pub joints: Vec<Joint>,
    pub crowns: Vec<Crown>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Floor {
    /// The shape is placed by this, then laid level at its origin's height.
    pub transform: Affine3A,
    pub shape: Shape,
}

/// In the floor's X and Z.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Circle {
        radius: f32,
    },
    Rectangle {
        size: Vec2,
    },
    /// From +X through `angle` radians about +Y.
    Sector {
        radius: f32,
        angle: f32,
    },
    Polygon(Vec<Vec2>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bridge {
    /// Indices into the layout's floors.
    pub floors: [Option<usize>; 2],
    /// How far the middle hangs, as a share of the span.
    pub sag: f32,
    pub width: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    pub parent: Option<usize>,
    pub position: Vec3,
    pub radius: f32,
}

/// An ellipsoid that branches grow into.
#[derive(Clone, Debug, PartialEq)]
pub struct Crown {
    pub joint: Option<usize>,
    /// Places a ball of radius 1.
    pub transform: Affine3A,
}

/// A marker's kind, and its index among those.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marker {
    Floor(usize),
    Bridge(usize),
    Joint(usize),
    Crown(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fault {
    pub marker: Marker,
    pub cause: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error(
    "a village may have {MAX_MARKERS} each of floors, bridges and joints, and {MAX_CROWNS} crowns"
)]
pub struct TooLarge;

impl Layout {
    pub(super) fn check_size(&self) -> Result<(), TooLarge> {
        let most = self.floors.len().max(self.bridges.len()).max(self.joints.len());
        if most > MAX_MARKERS || self.crowns.len() > MAX_CROWNS { Err(TooLarge) } else { Ok(()) }
    }
}

pub(super) const OUT_OF_RANGE: &str = "its place or size is not a number, or is beyond 10 km";

pub(super) fn is_in_range(point: Vec3) -> bool {
    point.length() <= MAX_EXTENT
}
