//! The surface of a sea of cloud, in the sea's own space. `shaders/cloud_surface.gdshaderinc`
//! draws the same surface, and has to change with it.

pub mod buoy;
pub mod dents;
pub mod grid;
pub mod puffs;
pub mod waves;
