//! Throws that go where they were meant to.

mod carry;
mod controller;
mod estimator;
mod grasp;
mod hand;
mod model;
pub mod session;
mod truce;

pub use hand::ThrowHand;
pub use model::{Glove, ThrowHandModel};
