//! The geometry and maths of Shikake, free of any engine.
//!
//! Each system has a module, whose page starts with an example:
//!
//! | module | what it works out |
//! |---|---|
//! | [`turn_space`] | Which of several rooms in one place a viewer is in, from their laps round a pillar. |
//! | [`conveyor`] | The meshes of a belt along a curve, and the push that it gives its cargo. |
//! | [`cloud_sea`] | The height of rolling cloud, the dents in it, and how things float on it. |
//! | [`throwing`] | The velocity that a throw was meant to have, from the last poses of a hand. |
//! | [`mori`] | The meshes of a treetop village, from a few markers. |
//! | [`sharing`] | Who owns each body in a game of several players, and what to send. |
//!
//! Space is right-handed with Y up, in metres and seconds, and vectors are those of [`glam`]. No system
//! imports another: what they have in common is in [`curve`] and [`mesh`].

#![warn(missing_docs)]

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
