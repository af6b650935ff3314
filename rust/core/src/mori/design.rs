//! All that a village is built from: a layout, and the stairs, houses and look that go with it.

use glam::{Affine3A, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::layout::{Layout, MAX_MARKERS, Shape, TooLarge};
use super::species::Woods;
use super::terrain::Terrain;
use super::whole;

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Design {
    pub layout: Layout,
    pub stairs: Vec<Stair>,
    pub houses: Vec<House>,
    pub look: Look,
    pub woods: Woods,
    pub scene: Scene,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StairKind {
    #[default]
    Stairs,
    Ramp,
    Spiral,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stair {
    pub name: String,
    pub kind: StairKind,
    /// Indices into the layout's floors.
    #[serde(deserialize_with = "whole::indices")]
    pub floors: [Option<usize>; 2],
    /// In each floor's X and Z. An end on the ground is in the first floor's.
    pub ends: [Option<Vec2>; 2],
    pub width: f32,
    /// Whether it goes from the first floor down to the ground.
    pub to_ground: bool,
}

impl Default for Stair {
    fn default() -> Self {
        let (name, kind, floors, ends) = Default::default();
        Self { name, kind, floors, ends, width: 1.5, to_ground: false }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Roof {
    /// Two slopes, with a ridge along the longer side.
    #[default]
    Gable,
    /// A slope from every wall, which on a circle is a cone.
    Hip,
    Dome,
    /// Flat at the eaves and steep at the top.
    Swept,
}

impl Roof {
    pub const ALL: [Self; 4] = [Self::Gable, Self::Hip, Self::Dome, Self::Swept];
}

/// One of the three colours of a roof's or a cloth's material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tint {
    #[default]
    Russet,
    Straw,
    Slate,
}

impl Tint {
    pub const ALL: [Self; 3] = [Self::Russet, Self::Straw, Self::Slate];

    /// The vertex colour that stands for it.
    pub fn shade(self) -> f32 {
        1.0 - 0.5 * self as u8 as f32
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct House {
    pub name: String,
    /// The shape is placed by this, and then stood on the deck that is there.
    pub transform: Affine3A,
    pub shape: Shape,
    pub wall_height: f32,
    pub windows: bool,
    pub roof: Roof,
    /// In radians.
    pub roof_pitch: f32,
    pub roof_tint: Tint,
    /// How far the roof reaches beyond the walls.
    pub eaves: f32,
    /// In its own X and Z. `None` for the side that people come from.
    pub door: Option<Vec2>,
}

impl Default for House {
    fn default() -> Self {
        let (name, transform, roof, roof_tint, door) = Default::default();
        Self {
            name,
            transform,
            shape: Shape::Rectangle { size: Vec2::new(4.0, 3.2) },
            wall_height: 2.6,
            windows: true,
            roof,
            roof_pitch: 0.7,
            roof_tint,
            eaves: 0.55,
            door,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Railing {
    #[default]
    Rope,
    Pickets,
    Crosses,
    Branches,
}

impl Railing {
    pub const ALL: [Self; 4] = [Self::Rope, Self::Pickets, Self::Crosses, Self::Branches];
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    /// Joists, struts, lashings, and planks and posts that differ.
    pub details: bool,
    pub railing_style: Railing,
    /// From 0 to 1.
    pub prop_density: f32,
    /// Whether trees reach the terrain, and decks without a trunk have posts.
    pub stand_on_terrain: bool,
    pub use_navigation: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            details: true,
            railing_style: Railing::Rope,
            prop_density: 0.0,
            stand_on_terrain: false,
            use_navigation: false,
        }
    }
}

impl Look {
    /// What a new village starts with, where it has none of these.
    pub fn lived_in(self) -> Self {
        let prop_density = if self.prop_density > 0.0 { self.prop_density } else { 0.5 };
        Self { prop_density, stand_on_terrain: true, use_navigation: true, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Prop {
    Barrel,
    Bench,
    Pot,
    Banner,
}

impl Prop {
    pub const ALL: [Self; 4] = [Self::Barrel, Self::Bench, Self::Pot, Self::Banner];
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Transport {
    /// Where riders stand at each station.
    Railway(Vec<Vec3>),
    Lift {
        bottom: Vec3,
        top: Vec3,
        radius: f32,
    },
}

/// What the game's scene adds. A layout file's design does not hold it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    pub terrain: Terrain,
    pub transports: Vec<Transport>,
    /// Where the user has put things, which props keep clear of.
    pub taken: Vec<Vec3>,
    /// The floors that get no props at all.
    pub bare_floors: Vec<usize>,
    /// Whether lamps are only placed, for a scene of the user's to stand there.
    pub has_own_lamps: bool,
    /// The same for each of `Prop::ALL`.
    pub has_own_props: [bool; Prop::ALL.len()],
}

/// A layout alone has no details.
impl From<Layout> for Design {
    fn from(layout: Layout) -> Self {
        Self { layout, look: Look { details: false, ..Look::default() }, ..Self::default() }
    }
}

impl Design {
    pub fn check_size(&self) -> Result<(), TooLarge> {
        let most = (self.layout.bridges.len() + self.stairs.len()).max(self.houses.len());
        (most <= MAX_MARKERS).then_some(()).ok_or(TooLarge)?;
        self.layout.check_size()
    }
}
