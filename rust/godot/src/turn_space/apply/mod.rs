//! Carries out the effects of the core's `World`: on what is drawn, what is heard and what collides.

pub mod drawing;
mod looks;
pub mod physics;
mod sound;

pub use looks::Looks;
