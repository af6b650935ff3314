//! Throws that go where they were meant to.

mod estimator;
