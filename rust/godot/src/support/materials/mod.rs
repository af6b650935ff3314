//! Drawing users' geometry with twins of its materials, which leaves the scene as it is.

pub mod claims;
pub mod lettering;
pub mod mirror;
pub mod standard;
pub mod surfaces;
