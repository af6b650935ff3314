//! Grows a treetop village from a [`Layout`] of markers.

mod abutment;
mod bridge;
mod builder;
mod cost;
pub mod crown;
mod deck;
mod design;
pub mod file;
mod fitout;
mod fittings;
pub mod growing;
mod hindrance;
mod house;
mod jobs;
mod joining;
mod ladder;
mod layout;
mod memo;
pub mod navigation;
mod near;
pub mod outline;
pub mod photo;
mod piece;
mod plan;
mod planner;
mod props;
mod railing;
pub mod raster;
pub mod rides;
mod scatter;
mod slab;
mod span;
mod stair;
pub mod starter;
mod supports;
mod terrain;
mod tree;
mod ways;
mod whole;

pub use bridge::HANDRAIL_HEIGHT;
pub use builder::{Batch, Builder, Progress, Report, Village};
pub use cost::{MAX_TRIANGLES, TooCostly};
pub use design::*;
pub use fittings::LANTERN;
pub use jobs::Layer;
pub use joining::Join;
pub use layout::*;
pub use piece::{Chunk, Part, Piece, Surface};
pub use span::Span;
pub use stair::{Laid, Stairway};
pub use terrain::{Probe, Terrain};

#[cfg(test)]
mod tests;
