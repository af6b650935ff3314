//! Trees of a [`Species`]: how they grow, their levels of detail, their textures, and forests of them.

mod boughs;
mod branching;
pub mod forest;
mod habit;
mod light;
mod masses;
pub mod paint;
mod sapling;
mod sprays;
mod wood;

pub(super) use sapling::Sapling;
pub(super) use sprays::FALL;

pub use super::species::{
    Bark, BarkPattern, Form, Habit, Leaf, LeafShape, MAX_SPECIES, Species, Woods,
};
pub use super::tree_levels::{Level, Tree, TreeMesh};
