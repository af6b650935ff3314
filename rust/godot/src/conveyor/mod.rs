//! Belts that carry physics bodies along a curve.

mod body;
mod curve;
mod devices;
mod hum;
mod materials;
mod parts;
mod published;
mod route;
mod sink;
mod spawner;
mod yard;

pub use body::ConveyorBody;
pub use curve::ConveyorCurve;
pub use devices::{ConveyorDiverter, ConveyorGate, ConveyorSensor};
pub use sink::ConveyorSink;
pub use spawner::{CARTON, ConveyorSpawner};
