//! Belts along curves: their files, their shape, and how they move cargo.
//!
//! A [`track::Track`] is a curve with a width. [`belt`] makes its meshes and its collision, and [`drive`]
//! says how to change the velocity of a body on it. Collisions are left to a physics engine. Several
//! belts make a [`line::Line`], which finds their junctions and has cargo queue and merge.
//!
//! ```
//! use shikake_core::conveyor::belt::{Belt, Style};
//! use shikake_core::conveyor::drive::Seat;
//! use shikake_core::conveyor::source::Axes;
//! use shikake_core::conveyor::{file, track::Track};
//! use shikake_core::{curve::Curve, glam::Vec3A};
//!
//! let table = file::read_text("x,y,z\n0,1,0\n5,1,0\n10,1,0")?;
//! let curve = Curve::new(&table.convert(Axes::Godot, 1.0), false)?;
//! let track = Track::new(&curve, 0.8);
//! assert!(!Belt::new(&track, Style::default()).surface.is_empty());
//!
//! // A box is put down 3 m along. A belt that runs at 2 m/s takes it along +X.
//! let seat = Seat::new(&track, Vec3A::new(3.0, 1.0, 0.0), Vec3A::new(3.0, 1.2, 0.0));
//! let velocity = seat.surface_velocity(2.0, 1.0 / 60.0);
//! assert!(velocity.abs_diff_eq(Vec3A::X * 2.0, 0.01));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod belt;
#[doc(hidden)]
pub mod coast;
pub mod course;
pub mod drive;
pub mod file;
#[doc(hidden)]
pub mod grain;
#[doc(hidden)]
pub mod hum;
pub mod junction;
pub mod line;
#[doc(hidden)]
pub mod props;
pub mod roll;
pub mod source;
#[doc(hidden)]
pub mod steering;
pub mod track;
pub mod traffic;
