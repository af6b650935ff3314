//! Trees of a [`Species`]: how they grow, their levels of detail, their textures, and forests of them.

mod boughs;
mod branching;
pub mod forest;
mod habit;
mod light;
mod masses;
pub mod paint;
mod shipped;
mod species;
mod sprays;
mod tree;
mod tree_mesh;
mod wood;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
pub use species::{Bark, BarkPattern, Form, Habit, Leaf, LeafShape, Species};
pub(super) use sprays::FALL;
pub(super) use tree::Sapling;
pub use tree::{Level, Tree};
pub use tree_mesh::TreeMesh;

use super::layout::Joint;
use super::whole;

/// In one village, or one forest. Each has its own textures.
pub const MAX_SPECIES: usize = 32;

/// Which of a village's trees are of which species.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Woods {
    pub species: Vec<Species>,
    /// That of the trees that name none. Without one, they are grown by their crowns' presets.
    #[serde(deserialize_with = "whole::index")]
    pub default: Option<usize>,
    /// From a joint's index to a species'. It holds for the joint's whole tree.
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
