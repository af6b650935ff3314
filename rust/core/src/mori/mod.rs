//! Grows a treetop village from a [`Layout`] of markers.

mod abutment;
mod bridge;
mod builder;
mod cost;
pub mod crown;
mod deck;
pub mod file;
mod fittings;
mod hindrance;
mod ladder;
mod layout;
mod memo;
pub mod outline;
pub mod photo;
mod piece;
mod plan;
pub mod raster;
pub mod rides;
mod slab;
mod span;
pub mod starter;
mod tree;
mod ways;
mod whole;

pub use bridge::HANDRAIL_HEIGHT;
pub use builder::{Builder, Progress, Village};
pub use cost::{MAX_TRIANGLES, TooCostly};
pub use fittings::LANTERN;
pub use layout::*;
pub use piece::{Chunk, Part, Piece};
pub use span::Span;

#[cfg(test)]
mod tests;
