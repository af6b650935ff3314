//! A treetop village, grown from markers.

mod archive;
mod bake;
mod chunk;
mod furnishings;
mod generator;
mod ground;
pub mod markers;
mod materials;
mod navigation;
mod output;
pub mod planting;
pub mod rides;
pub mod snapshot;
mod surroundings;
mod survey;
mod trunks;
mod weather;
mod weather_material;
mod woods;
mod worker;

pub use furnishings::{MoriBuilding, photos_in};
pub use generator::MoriGenerator;
