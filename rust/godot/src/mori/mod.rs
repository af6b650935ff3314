//! A treetop village, grown from markers.

mod bake;
mod generator;
pub mod markers;
mod materials;
mod output;
pub mod planting;
pub mod snapshot;
mod survey;
mod trunks;
mod weather;
mod worker;

pub use generator::MoriGenerator;
