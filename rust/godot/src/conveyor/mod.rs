//! Belts that carry physics bodies along a curve.

mod belt_system;
mod body;
mod curve;
mod curve_table;
mod devices;
mod hum;
mod materials;
mod parts;
mod route;
mod sink;
mod spawner;

pub use body::ConveyorBody;
pub use curve::ConveyorCurve;
pub use devices::{ConveyorDiverter, ConveyorGate, ConveyorSensor};
pub use sink::ConveyorSink;
pub use spawner::{CARTON, ConveyorSpawner};
