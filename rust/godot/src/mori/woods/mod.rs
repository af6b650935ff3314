//! Trees of a species, and forests of them.

mod forest;
pub mod nodes;
mod species;
mod stand;
mod textures;
mod tree_look;

pub use species::{MoriSpecies, SpeciesSnapshot};
pub use textures::{Painter, grain_map};
pub use tree_look::{SpeciesMaterials, TreeLook, plain_leaves};
