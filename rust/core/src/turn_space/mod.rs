//! Space that winds round an axis, so that a lap round it leads into another room.
//!
//! Positions are in the axis's space, and angles are in turns about its Y, from its +X. Everything has
//! a *net angle*, a [`Turns`], which goes on counting past 1. A viewer sees and touches only what is
//! within half a turn of their own net angle. Such a thing is *present*. The *seam* is where that ends,
//! straight behind the pillar. The *doorway* is angle 0, where one room ends and the next begins.
//!
//! ```
//! use shikake_core::turn_space::{Turns, View};
//!
//! // Two statues stand in the same place, a quarter of the way round, in two rooms.
//! let (first, second) = (Turns::new(0.25), Turns::new(1.25));
//! let mut view = View { viewer: Turns::new(0.25), period: 2 };
//! assert!(view.is_present(first) && !view.is_present(second));
//!
//! // Walk one lap. Each step tells only the plain angle, from 0 to 1.
//! for angle in [0.5, 0.75, 0.0, 0.25] {
//!     view.viewer = view.viewer.towards(angle);
//! }
//! assert!(!view.is_present(first) && view.is_present(second));
//! ```
//!
//! [`world`] does this for a whole scene, and [`navigation`] finds ways from room to room.

#[doc(hidden)]
pub mod air;
mod angle;
mod extent;
pub mod navigation;
#[doc(hidden)]
pub mod pairs;
mod seam;
#[doc(hidden)]
pub mod sectors;
#[doc(hidden)]
pub mod shader_text;
pub mod world;

pub use angle::{Turns, View, angle_of};
pub use extent::{Bounds, Extent};
pub use seam::{SeamIndex, Span, Visibility};

#[cfg(test)]
mod tests;
