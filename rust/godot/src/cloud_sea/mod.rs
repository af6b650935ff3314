//! A sea of cloud that rolls, and that things leave dents in.

mod bank;
mod dent;
mod drawing;
mod field;
mod float;
mod hole;
mod sea;
mod walker;

pub use bank::CloudBank;
pub use dent::CloudDent;
pub use hole::CloudHole;
