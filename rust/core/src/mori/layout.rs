//! The plain description of a village, in the generator's space.

use glam::{Affine3A, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::whole;

/// Of each kind of marker but crowns. Bridges and stairs count together.
pub const MAX_MARKERS: usize = 20_000;
pub const MAX_CROWNS: usize = 1_000;
pub const MAX_CORNERS: usize = 10_000;
pub const MAX_ATTRACTORS: u32 = 100_000;
/// Of all crowns together.
pub const MAX_TOTAL_ATTRACTORS: u64 = 2_000_000;
/// Joints between a root and a tip.
pub const MAX_DEPTH: usize = 256;
/// No marker may be further out or larger, in metres.
const MAX_EXTENT: f32 = 10_000.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    pub settings: Settings,
    pub floors: Vec<Floor>,
    pub bridges: Vec<Bridge>,
    /// A joint comes after its parent.
    pub joints: Vec<Joint>,
    pub crowns: Vec<Crown>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(deserialize_with = "whole::number")]
    pub seed: i64,
    pub floor_thickness: f32,
    pub merge_height: f32,
    pub railings: bool,
    /// 0 for no lamps.
    pub lamp_spacing: f32,
    /// What crowns leave free above decks and bridges.
    pub headroom: f32,
    /// From 0 for round trunks to 1 for fluted ones with buttresses.
    pub gnarl: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            floor_thickness: 0.3,
            merge_height: 0.5,
            railings: true,
            lamp_spacing: 14.0,
            headroom: 3.0,
            gnarl: 0.7,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Floor {
    pub name: String,
    /// The shape is placed by this, then laid level at its origin's height.
    pub transform: Affine3A,
    pub shape: Shape,
    pub railing: bool,
}

impl Default for Floor {
    fn default() -> Self {
        let shape = Shape::Circle { radius: 4.0 };
        Self { name: String::new(), transform: Affine3A::IDENTITY, shape, railing: true }
    }
}

/// In the floor's X and Z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Bridge,
    Ladder,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bridge {
    pub name: String,
    pub kind: Kind,
    /// Indices into the layout's floors.
    #[serde(deserialize_with = "whole::indices")]
    pub floors: [Option<usize>; 2],
    /// In each floor's X and Z.
    pub ends: [Option<Vec2>; 2],
    /// How far the middle hangs, as a share of the span.
    pub sag: f32,
    pub width: f32,
}

impl Default for Bridge {
    fn default() -> Self {
        let (name, kind) = Default::default();
        Self { name, kind, floors: [None; 2], ends: [None; 2], sag: 0.05, width: 1.5 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Joint {
    pub name: String,
    #[serde(deserialize_with = "whole::index")]
    pub parent: Option<usize>,
    pub position: Vec3,
    pub radius: f32,
    /// The way the limb runs here, as long as its Bézier handles. `None` for automatic ones.
    pub handle: Option<Vec3>,
    /// Lengths between its parent and it.
    #[serde(deserialize_with = "whole::number")]
    pub steps: u32,
    /// The radius of a tuft of leaves at the joint, or 0.
    pub foliage: f32,
}

impl Default for Joint {
    fn default() -> Self {
        let (name, parent, position, handle) = Default::default();
        Self { name, parent, position, radius: 1.0, handle, steps: 8, foliage: 0.0 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    #[default]
    Oak,
    Parasol,
    Spire,
    Willow,
}

/// A volume that branches grow into.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Crown {
    pub name: String,
    #[serde(deserialize_with = "whole::index")]
    pub joint: Option<usize>,
    /// Places a ball of radius 1.
    pub transform: Affine3A,
    pub preset: Preset,
    /// Whether branches turn only by right angles and 45°.
    pub angular: bool,
    #[serde(deserialize_with = "whole::number")]
    pub attractors: u32,
    /// How thickly it bears leaves.
    pub leaves: f32,
    #[serde(deserialize_with = "whole::number")]
    pub seed: i64,
}

impl Default for Crown {
    fn default() -> Self {
        let (name, joint, transform, preset) = Default::default();
        Self {
            name,
            joint,
            transform,
            preset,
            angular: false,
            attractors: 1200,
            leaves: 1.0,
            seed: 0,
        }
    }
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
    "a village may have {MAX_MARKERS} each of floors, ways, houses and joints, and {MAX_CROWNS} crowns \
     with {MAX_TOTAL_ATTRACTORS} attractors in all"
)]
pub struct TooLarge;

impl Layout {
    pub fn check_size(&self) -> Result<(), TooLarge> {
        let most = self.floors.len().max(self.bridges.len()).max(self.joints.len());
        let attractors: u64 = self.crowns.iter().map(|crown| u64::from(crown.attractors)).sum();
        let is_within = most <= MAX_MARKERS
            && self.crowns.len() <= MAX_CROWNS
            && attractors <= MAX_TOTAL_ATTRACTORS;
        is_within.then_some(()).ok_or(TooLarge)
    }
}

pub(super) const OUT_OF_RANGE: &str = "its place or size is not a number, or is beyond 10 km";

pub(super) fn is_in_range(point: Vec3) -> bool {
    point.length() <= MAX_EXTENT
}
