//! Nodes that snap to a belt and work on its cargo.

mod diverter;
mod fixture;
mod gate;
mod looks;
mod mount;
mod sensor;

pub use diverter::ConveyorDiverter;
pub use gate::ConveyorGate;
pub use sensor::ConveyorSensor;
