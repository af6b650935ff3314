//! The plain description of a village, in the generator's space.

use glam::{Affine3A, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::whole;

/// Of each kind of marker but crowns. Bridges and stairs count together.
pub const MAX_MARKERS: usize = 20_000;
/// In one layout.
pub const MAX_CROWNS: usize = 1_000;
/// Of one floor's polygon.
pub const MAX_CORNERS: usize = 10_000;
/// For one crown.
pub const MAX_ATTRACTORS: u32 = 100_000;
/// Of all crowns together.
pub const MAX_TOTAL_ATTRACTORS: u64 = 2_000_000;
/// Joints between a root and a tip.
pub const MAX_DEPTH: usize = 256;
/// No marker may be further out or larger, in metres.
const MAX_EXTENT: f32 = 10_000.0;

/// The floors, bridges and trees of a village. Each of them is called a *marker*.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    /// What holds for all of it.
    pub settings: Settings,
    /// The shapes that decks are made of.
    pub floors: Vec<Floor>,
    /// The bridges and ladders between floors.
    pub bridges: Vec<Bridge>,
    /// A joint comes after its parent.
    pub joints: Vec<Joint>,
    /// The tops of its trees.
    pub crowns: Vec<Crown>,
}

/// The choices that hold for a whole layout.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Picks all that is left to chance. The same seed gives the same village.
    #[serde(deserialize_with = "whole::number")]
    pub seed: i64,
    /// In metres.
    pub floor_thickness: f32,
    /// Floors that overlap become one deck if their heights are within this many metres.
    pub merge_height: f32,
    /// Whether decks have any.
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

/// A shape to walk on. Floors that overlap are joined into one *deck*.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Floor {
    /// Its marker's name, for messages.
    pub name: String,
    /// The shape is placed by this, then laid level at its origin's height.
    pub transform: Affine3A,
    /// Its outline.
    pub shape: Shape,
    /// Whether its edges have a railing.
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
    /// About the origin.
    Circle {
        /// In metres.
        radius: f32,
    },
    /// With the origin in its middle.
    Rectangle {
        /// In metres.
        size: Vec2,
    },
    /// From +X through `angle` radians about +Y.
    Sector {
        /// In metres.
        radius: f32,
        /// In radians.
        angle: f32,
    },
    /// By its corners, in order.
    Polygon(Vec<Vec2>),
}

/// What joins two floors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A rope bridge.
    #[default]
    Bridge,
    /// A ladder, for floors that are above one another.
    Ladder,
}

/// A bridge or a ladder that is asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bridge {
    /// Its marker's name, for messages.
    pub name: String,
    /// Which of the two it is.
    pub kind: Kind,
    /// Indices into the layout's floors.
    #[serde(deserialize_with = "whole::indices")]
    pub floors: [Option<usize>; 2],
    /// In each floor's X and Z.
    pub ends: [Option<Vec2>; 2],
    /// How far the middle hangs, as a share of the span.
    pub sag: f32,
    /// In metres.
    pub width: f32,
}

impl Default for Bridge {
    fn default() -> Self {
        let (name, kind) = Default::default();
        Self { name, kind, floors: [None; 2], ends: [None; 2], sag: 0.05, width: 1.5 }
    }
}

/// A point that a trunk or a limb passes through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Joint {
    /// Its marker's name, for messages.
    pub name: String,
    /// The joint that it grows from. `None` for the foot of a tree.
    #[serde(deserialize_with = "whole::index")]
    pub parent: Option<usize>,
    /// In the generator's space.
    pub position: Vec3,
    /// Of the limb here, in metres.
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

/// The outline of a crown that has no species.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    /// Broad and rounded.
    #[default]
    Oak,
    /// Wide and flat.
    Parasol,
    /// Tall and pointed.
    Spire,
    /// With hanging twigs.
    Willow,
}

/// A volume that branches grow into.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Crown {
    /// Its marker's name, for messages.
    pub name: String,
    /// The joint that its branches grow from.
    #[serde(deserialize_with = "whole::index")]
    pub joint: Option<usize>,
    /// Places a ball of radius 1.
    pub transform: Affine3A,
    /// Its outline.
    pub preset: Preset,
    /// Whether branches turn only by right angles and 45°.
    pub angular: bool,
    /// How many points draw branches to them. More make finer twigs.
    #[serde(deserialize_with = "whole::number")]
    pub attractors: u32,
    /// How thickly it bears leaves.
    pub leaves: f32,
    /// Picks one of the crowns that these settings allow.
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
    /// Among [`Layout::floors`].
    Floor(usize),
    /// Among [`Layout::bridges`].
    Bridge(usize),
    /// Among [`Layout::joints`].
    Joint(usize),
    /// Among [`Layout::crowns`].
    Crown(usize),
}

/// A marker that could not be built.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fault {
    /// Which one.
    pub marker: Marker,
    /// Why, for the user to read.
    pub cause: &'static str,
}

/// A layout has more markers than can be built.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error(
    "a village may have {MAX_MARKERS} each of floors, ways, houses and joints, and {MAX_CROWNS} crowns \
     with {MAX_TOTAL_ATTRACTORS} attractors in all"
)]
pub struct TooLarge;

impl Layout {
    /// Refuses a layout with more markers or attractors than can be built.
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
