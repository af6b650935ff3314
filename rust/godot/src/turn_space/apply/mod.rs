//! Carries out the effects of the core's `World`: on what is drawn, what is heard and what collides.

pub mod drawing;
mod environments;
mod looks;
pub mod navigation;
pub mod physics;
mod sound;

pub use environments::Environments;
pub use looks::Looks;
