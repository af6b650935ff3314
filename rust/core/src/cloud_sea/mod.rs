//! The shape of a sea of cloud, in the sea's own space. `shaders/cloud_surface.gdshaderinc` and
//! `shaders/cloud_shape.gdshaderinc` draw the same shape, and have to change with it.

pub mod buoy;
pub mod dents;
pub mod fade_text;
pub mod grid;
pub mod hole;
pub mod puffs;
pub mod shape;
pub mod tone;
pub mod waves;
pub mod wisps;
