//! What the systems' classes share.

pub mod arrivals;
pub mod authority;
pub mod convert;
pub mod files;
pub mod globals;
pub mod holding;
pub mod idle;
pub mod lifecycle;
pub mod materials;
pub mod meshes;
pub mod names;
pub mod physics;
pub mod precompile;
pub mod properties;
pub mod resource_list;
pub mod roster;
pub mod scene;
pub mod shaders;
pub mod shared;
pub mod sight;
pub mod signals;
pub mod tasks;
pub mod threads;
pub mod tracking;
