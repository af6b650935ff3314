//! Rooms that share one place round a pillar.
//!
//! The classes in `nodes` only hold settings. Each axis has a `space`, which keeps an item for
//! every node that matters and does all the work, through `drawing`, `sound` and `physics`. Those
//! talk to the engine's servers, so the user's own properties and materials stay as they are.

mod drawing;
mod measure;
mod nodes;
mod physics;
mod sound;
mod space;

pub use nodes::axis::AngleAxis;
pub use nodes::reveal;
