//! Space that winds round an axis, so that a lap round it leads into another room.
//!
//! Positions are in the axis's space, and angles are in turns about its Y, from its +X.

pub mod air;
mod angle;
mod extent;
pub mod navigation;
pub mod pairs;
mod seam;
pub mod sectors;
pub mod shader_text;
pub mod world;

pub use angle::{Turns, View, angle_of};
pub use extent::{Bounds, Extent};
pub use seam::{SeamIndex, Span, Visibility};

#[cfg(test)]
mod tests;
