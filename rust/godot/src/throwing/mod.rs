//! Throws that go where they were meant to.

mod carry;
mod estimator;
mod hand;
mod highlight;
mod reach;
pub mod session;
mod strike;

pub use hand::ThrowHand;
