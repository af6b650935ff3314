//! Grows a treetop village from a [`Layout`] of markers.
//!
//! A *marker* is a plain description of one thing: a [`Floor`], a [`Bridge`], a [`Joint`] of a trunk or a
//! [`Crown`]. What is built from them is meshes, one for each [`Surface`], with collision.
//!
//! ```
//! use shikake_core::mori::{Part, Village, file, starter};
//!
//! // Four trees with decks 8 m up, and bridges between them.
//! let layout = starter::village(8.0);
//! let village = Village::grow(&layout)?;
//! assert!(village.faults.is_empty());
//! assert!(!village.merged().mesh(Part::Deck).is_empty());
//!
//! // A layout is stored as JSON.
//! let document = file::read_document(file::write(&layout).as_bytes())?;
//! assert_eq!(document.design.layout.floors.len(), layout.floors.len());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Design`] adds stairs, houses and species to a layout, and [`growing`] makes one from a seed. A
//! [`Builder`] remembers its work, so that an edit rebuilds only what it reaches.

mod abutment;
mod bridge;
mod builder;
mod clearance;
mod cost;
pub mod crown;
mod crown_site;
mod deck;
mod design;
pub mod file;
mod fitout;
mod fittings;
mod grounding;
pub mod growing;
mod hindrance;
mod house;
mod jobs;
mod joining;
mod ladder;
mod lamp;
mod layout;
mod memo;
pub mod navigation;
mod near;
pub mod outline;
#[doc(hidden)]
pub mod photo;
mod piece;
mod plan;
mod planner;
mod props;
mod railing;
#[doc(hidden)]
pub mod raster;
#[doc(hidden)]
pub mod rides;
mod scatter;
mod slab;
mod span;
mod species;
mod stair;
pub mod starter;
mod supports;
mod terrain;
mod tree;
mod tree_levels;
mod tree_site;
mod walkways;
mod ways;
mod whole;
pub mod woods;

pub use bridge::HANDRAIL_HEIGHT;
pub use builder::{Batch, Builder, Progress, Report, Village};
pub use cost::{MAX_TRIANGLES, TooCostly};
pub use design::*;
pub use jobs::Layer;
pub use joining::Join;
pub use lamp::LANTERN;
pub use layout::*;
pub use piece::{Chunk, Link, LinkKind, Part, Piece, Surface};
pub use span::Span;
pub use stair::{Laid, Stairway};
pub use terrain::{Probe, Terrain};

#[cfg(test)]
mod tests;
