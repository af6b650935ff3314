//! Trees of a species, and forests of them.

mod coat;
mod forest;
pub mod nodes;
mod species;
mod stand;
mod textures;

pub use coat::{Coat, Wardrobe, plain_leaves};
pub use species::{MoriSpecies, Specimen};
pub use textures::{Easel, grain_map};
