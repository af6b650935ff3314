//! The village generator's gizmos and tools.

mod gizmos;
mod handles;
mod toolbar;
mod tools;

pub use gizmos::MoriGizmos;
pub use toolbar::MoriToolbar;
