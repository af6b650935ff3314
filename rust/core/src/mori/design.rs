//! All that a village is built from: a layout, and the stairs, houses and look that go with it.

use glam::{Affine3A, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::layout::{Layout, MAX_MARKERS, Shape, TooLarge};
use super::species::Woods;
use super::terrain::Terrain;
use super::whole;

/// A whole village, as plain data.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Design {
    /// Its floors, bridges and trees.
    pub layout: Layout,
    /// Its stairs, ramps and spirals.
    pub stairs: Vec<Stair>,
    /// The houses that stand on its floors.
    pub houses: Vec<House>,
    /// The choices that hold for all of it.
    pub look: Look,
    /// The species of its trees.
    pub woods: Woods,
    /// What is round it in the game.
    pub scene: Scene,
}

/// A way between two heights that is walked, where a ladder is climbed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StairKind {
    /// A straight flight of steps.
    #[default]
    Stairs,
    /// A slope with no steps.
    Ramp,
    /// Steps that wind round a trunk or a post.
    Spiral,
}

/// A stair that is asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stair {
    /// Its marker's name, for messages.
    pub name: String,
    /// Steps, a ramp or a spiral.
    pub kind: StairKind,
    /// Indices into the layout's floors.
    #[serde(deserialize_with = "whole::indices")]
    pub floors: [Option<usize>; 2],
    /// In each floor's X and Z. An end on the ground is in the first floor's.
    pub ends: [Option<Vec2>; 2],
    /// In metres.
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

/// The shape of a roof.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Roof {
    /// Two slopes, with a ridge along the longer side.
    #[default]
    Gable,
    /// A slope from every wall, which on a circle is a cone.
    Hip,
    /// Rounded all over.
    Dome,
    /// Flat at the eaves and steep at the top.
    Swept,
}

impl Roof {
    /// In the order of their numbers.
    pub const ALL: [Self; 4] = [Self::Gable, Self::Hip, Self::Dome, Self::Swept];
}

/// One of the three colours of a roof's or a cloth's material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tint {
    /// Reddish brown.
    #[default]
    Russet,
    /// Pale yellow.
    Straw,
    /// Bluish grey.
    Slate,
}

impl Tint {
    /// In the order of their numbers.
    pub const ALL: [Self; 3] = [Self::Russet, Self::Straw, Self::Slate];

    /// The vertex colour that stands for it.
    pub fn shade(self) -> f32 {
        1.0 - 0.5 * self as u8 as f32
    }
}

/// A house that is asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct House {
    /// Its marker's name, for messages.
    pub name: String,
    /// The shape is placed by this, and then stood on the deck that is there.
    pub transform: Affine3A,
    /// The outline of its walls.
    pub shape: Shape,
    /// In metres.
    pub wall_height: f32,
    /// Whether its walls have any.
    pub windows: bool,
    /// The shape of its roof.
    pub roof: Roof,
    /// In radians.
    pub roof_pitch: f32,
    /// The colour of its roof.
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

/// What fills the space between a railing's posts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Railing {
    /// Ropes that hang from post to post.
    #[default]
    Rope,
    /// Upright boards.
    Pickets,
    /// Two crossed poles.
    Crosses,
    /// Crooked sticks.
    Branches,
}

impl Railing {
    /// In the order of their numbers.
    pub const ALL: [Self; 4] = [Self::Rope, Self::Pickets, Self::Crosses, Self::Branches];
}

/// The choices that hold for a whole village.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    /// Joists, struts, lashings, and planks and posts that differ.
    pub details: bool,
    /// For the edges of decks.
    pub railing_style: Railing,
    /// From 0 to 1.
    pub prop_density: f32,
    /// Whether trees reach the terrain, and decks without a trunk have posts.
    pub stand_on_terrain: bool,
    /// Whether a navigation mesh is built.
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

/// A thing that is scattered on decks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Prop {
    /// A wooden cask.
    Barrel,
    /// A seat.
    Bench,
    /// A clay pot.
    Pot,
    /// A cloth on a pole.
    Banner,
}

impl Prop {
    /// In the order of their numbers.
    pub const ALL: [Self; 4] = [Self::Barrel, Self::Bench, Self::Pot, Self::Banner];
}

/// A ride that the village has to leave room for, and that characters can take.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Transport {
    /// Where riders stand at each station.
    Railway(Vec<Vec3>),
    /// A platform that goes up and down.
    Lift {
        /// Where riders stand at its foot.
        bottom: Vec3,
        /// Where they stand at its head.
        top: Vec3,
        /// Of the platform, in metres.
        radius: f32,
    },
}

/// What the game's scene adds. A layout file's design does not hold it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// The ground below.
    pub terrain: Terrain,
    /// The railways and lifts.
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
    /// Refuses a design with more markers than can be built.
    pub fn check_size(&self) -> Result<(), TooLarge> {
        let most = (self.layout.bridges.len() + self.stairs.len()).max(self.houses.len());
        (most <= MAX_MARKERS).then_some(()).ok_or(TooLarge)?;
        self.layout.check_size()
    }
}
