//! How a kind of tree grows and looks, and which trees are of which kind.

mod shipped;

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::layout::Joint;
use super::whole;

/// The defaults are the oak's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Species {
    /// As users see it.
    pub name: String,
    /// The shape of its wood and its crown.
    pub form: Form,
    /// What its leaves look like.
    pub leaf: Leaf,
    /// What its wood looks like.
    pub bark: Bark,
}

/// The outline of a crown.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Habit {
    /// Wider than it is tall, as an oak is.
    Spreading,
    /// About as wide as it is tall.
    Round,
    /// Flat masses with gaps between them.
    Pads,
    /// Widest at the bottom, and pointed.
    Cone,
    /// Tall and narrow.
    Column,
    /// With strands that hang, as a willow has.
    Weeping,
    /// Widest at the top.
    Vase,
    /// In level tiers.
    Layered,
}

impl Habit {
    /// In the order of their numbers.
    pub const ALL: [Self; 8] = [
        Self::Spreading,
        Self::Round,
        Self::Pads,
        Self::Cone,
        Self::Column,
        Self::Weeping,
        Self::Vase,
        Self::Layered,
    ];
}

/// All that shapes a tree's meshes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Form {
    /// The outline of its crown.
    pub habit: Habit,
    /// Multiplies a crown's width and its height.
    pub stretch: Vec2,
    /// How many masses of leaves a crown has. A bough leads to each.
    #[serde(deserialize_with = "whole::number")]
    pub clumps: u32,
    /// A clump's radius, as a share of the crown's.
    pub clump_size: f32,
    /// A clump's height, as a share of its width.
    pub clump_height: f32,
    /// How far up the crown the trunk goes on, from 0 to 1.
    pub leader: f32,
    /// How much its boughs wander on their way.
    pub crookedness: f32,
    /// From -1 for boughs that reach for the light to 1 for those that hang.
    pub droop: f32,
    /// The length of hanging strands, as a share of the crown's height.
    pub strands: f32,
    /// Multiplies the number of its leaves.
    pub leaf_density: f32,
    /// How far the roots show, in radii of the trunk.
    pub root_spread: f32,
    /// The radius and the height of the bare trunk of a tree in a forest.
    pub trunk: Vec2,
}

/// The outline that a leaf is painted with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LeafShape {
    /// With rounded bays, as an oak's has.
    Lobed,
    /// With a plain edge.
    Oval,
    /// A tuft, as on a pine.
    Needles,
    /// A flat, feathered spray.
    Frond,
    /// With a sawn edge.
    Toothed,
    /// Long and thin, as a willow's is.
    Narrow,
    /// A flower in place of a leaf.
    Blossom,
    /// With points that spread like fingers, as a maple's do.
    Palmate,
}

impl LeafShape {
    /// In the order of their numbers.
    pub const ALL: [Self; 8] = [
        Self::Lobed,
        Self::Oval,
        Self::Needles,
        Self::Frond,
        Self::Toothed,
        Self::Narrow,
        Self::Blossom,
        Self::Palmate,
    ];
}

/// Colours are sRGB.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Leaf {
    /// Its outline.
    pub shape: LeafShape,
    /// Its length in metres.
    pub size: f32,
    /// In summer.
    pub color: Vec3,
    /// Before it falls.
    pub autumn_color: Vec3,
    /// Whether it stays green, and on the tree, all year.
    pub evergreen: bool,
    /// The path of a picture of the user's own, or empty.
    pub texture: String,
}

/// The pattern that bark is painted with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BarkPattern {
    /// Deep grooves.
    Furrowed,
    /// Flat scales.
    Plates,
    /// Long strands.
    Fibrous,
    /// Thin and peeling, as a birch's is.
    Papery,
    /// Lines that run round the trunk.
    Banded,
    /// Hardly any.
    Smooth,
}

impl BarkPattern {
    /// In the order of their numbers.
    pub const ALL: [Self; 6] =
        [Self::Furrowed, Self::Plates, Self::Fibrous, Self::Papery, Self::Banded, Self::Smooth];
}

/// What a species' wood looks like.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bark {
    /// It is painted unless there is a `texture`.
    pub pattern: BarkPattern,
    /// In sRGB.
    pub color: Vec3,
    /// How much of it is overgrown, from 0 to 1.
    pub moss: f32,
    /// The path of a picture of the user's own, or empty.
    pub texture: String,
    /// The path of its normal map, or empty.
    pub normal_texture: String,
}

impl Default for Form {
    fn default() -> Self {
        Self {
            habit: Habit::Spreading,
            stretch: Vec2::new(1.15, 1.05),
            clumps: 22,
            clump_size: 0.24,
            clump_height: 0.7,
            leader: 0.0,
            crookedness: 0.8,
            droop: 0.0,
            strands: 0.0,
            leaf_density: 1.0,
            root_spread: 3.4,
            trunk: Vec2::new(0.5, 3.0),
        }
    }
}

impl Default for Leaf {
    fn default() -> Self {
        Self {
            shape: LeafShape::Lobed,
            size: 0.19,
            color: Vec3::new(0.33, 0.49, 0.17),
            autumn_color: Vec3::new(0.74, 0.47, 0.15),
            evergreen: false,
            texture: String::new(),
        }
    }
}

impl Default for Bark {
    fn default() -> Self {
        let (texture, normal_texture) = Default::default();
        let color = Vec3::new(0.43, 0.36, 0.29);
        Self { pattern: BarkPattern::Furrowed, color, moss: 0.4, texture, normal_texture }
    }
}

/// In one village, or one forest. Each has its own textures.
pub const MAX_SPECIES: usize = 32;

/// Which of a village's trees are of which species.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Woods {
    /// All that are used.
    pub species: Vec<Species>,
    /// That of the trees that name none. Without one, they are grown by their crowns' presets.
    #[serde(deserialize_with = "whole::index")]
    pub default: Option<usize>,
    /// From a joint's index to a species'. It holds for the joint's whole tree.
    #[serde(deserialize_with = "whole::named_indices")]
    pub joints: BTreeMap<usize, usize>,
    /// Whether the branches of crowns that are thick enough to stand on have collision.
    pub limb_collision: bool,
}

impl Woods {
    /// For each joint of a tree that has a species: the tree's root, and the species.
    /// Where a tree names several, its last joint wins.
    pub fn trees(&self, joints: &[Joint]) -> Vec<Option<(usize, usize)>> {
        let (mut roots, mut chosen) = (Vec::<usize>::new(), vec![self.default; joints.len()]);
        for (index, joint) in joints.iter().enumerate() {
            let root = joint.parent.and_then(|parent| roots.get(parent).copied()).unwrap_or(index);
            roots.push(root);
            chosen[root] = self.joints.get(&index).copied().or(chosen[root]);
        }
        let tree = |root: usize| Some((root, chosen[root].filter(|&it| it < self.species.len())?));
        roots.into_iter().map(tree).collect()
    }
}
