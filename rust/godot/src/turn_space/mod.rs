//! Rooms that share one place round a pillar.
//!
//! The classes in `nodes` hold settings and answer questions. Each axis has a `space`, which has
//! `survey` turn the scene tree into events, steps the core's `World` with them, and has `apply`
//! carry out the effects. That talks to the engine's servers, so the user's own properties and
//! materials stay as they are. The few that have to be borrowed go through `lent`.

mod apply;
mod lent;
mod measure;
mod nodes;
mod space;
mod survey;

pub use lent::watch_for_copies;
pub use nodes::axis::AngleAxis;
pub use nodes::cull_material::AngleCullMaterial;
pub use nodes::reveal;
pub use nodes::tracker::AngleTracker;
