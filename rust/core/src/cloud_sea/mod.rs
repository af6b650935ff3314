//! The shape of a sea of cloud, in the sea's own space.
//!
//! [`waves`] are its top, [`shape`] adds banks, holes and edges, and [`dents`] are the furrows that movers
//! leave. [`buoy`] holds a body up in it.
//!
//! ```
//! use shikake_core::cloud_sea::dents::{Dents, Stroke};
//! use shikake_core::cloud_sea::waves::{Waves, drift};
//! use shikake_core::glam::{Vec2, Vec3};
//!
//! let waves = Waves { height: 4.0, scale: 0.05, drift: drift(Vec3::X * 0.1, 12.0) };
//! assert!(waves.height_at(Vec2::ZERO).abs() <= 2.0);
//!
//! // A boat goes 5 m. Its furrow is half filled in after one half-life.
//! let mut dents = Dents::default();
//! dents.stamp(Stroke { from: Vec2::ZERO, to: Vec2::X * 5.0, radius: 1.0, owner: None });
//! assert!(dents.at(Vec2::X * 2.0) > 0.9);
//! dents.advance(1.0);
//! assert!((0.45..0.55).contains(&dents.at(Vec2::X * 2.0)));
//! ```
//!
//! `shaders/cloud_surface.gdshaderinc` and `shaders/cloud_shape.gdshaderinc` draw the same shape, and have
//! to change with it.

pub mod buoy;
pub mod dents;
#[doc(hidden)]
pub mod fade_text;
#[doc(hidden)]
pub mod grid;
pub mod hole;
#[doc(hidden)]
pub mod puffs;
pub mod shape;
#[doc(hidden)]
pub mod tone;
pub mod waves;
#[doc(hidden)]
pub mod wisps;
