//! What the systems' classes share.

pub mod convert;
pub mod files;
pub mod lifecycle;
pub mod meshes;
pub mod properties;
pub mod scene;
pub mod shaders;
pub mod shared;
