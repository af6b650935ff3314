//! Throws that go where they were meant to.

mod carry;
mod collision_exception;
mod controller;
mod estimator;
mod grasp;
mod hand;
mod model;
pub mod session;
mod touch;

pub use hand::ThrowHand;
pub use model::{Glove, ThrowHandModel};
