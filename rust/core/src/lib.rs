//! The geometry and maths of Shikake, free of any engine.
//!
//! Space is right-handed with Y up, in metres and seconds. Each system has a module, and none
//! imports another: what they share is in [`curve`] and [`mesh`].

pub mod cloud_sea;
pub mod conveyor;
pub mod curve;
pub mod mesh;
pub mod mori;
mod random;
mod shader_outline;
pub mod sharing;
mod table;
mod text;
pub mod throwing;
pub mod turn_space;

pub use glam;

/// Property tests try the same few cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(720),
        failure_persistence: None,
        ..Default::default()
    }
}
