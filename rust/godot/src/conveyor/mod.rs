//! Belts that carry physics bodies along a curve.

mod body;
mod curve;
mod lookout;
mod materials;
mod parts;
mod published;
mod riders;
mod rigid;
mod route;
mod sink;
mod spawner;

pub use body::ConveyorBody;
pub use curve::ConveyorCurve;
pub use sink::ConveyorSink;
pub use spawner::{CARTON, ConveyorSpawner};
