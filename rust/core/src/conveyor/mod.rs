//! Belts along curves: their files, their shape, and how they move cargo.

pub mod belt;
pub mod coast;
pub mod course;
pub mod drive;
pub mod file;
pub mod grain;
pub mod hum;
pub mod junction;
pub mod line;
pub mod props;
pub mod roll;
pub mod source;
pub mod steering;
pub mod track;
pub mod traffic;
