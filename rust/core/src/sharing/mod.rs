//! One world on several machines: who owns each body, what is sent, and how it is shown smoothly.
//!
//! Every peer simulates every body, but only a body's owner is believed. The host settles who owns
//! what, and passes everything on, so guests hear from the host alone. Each peer has a [`Replica`],
//! which takes in packets and gives out packets, and knows nothing of sockets.
//!
//! ```
//! use shikake_core::sharing::{Cause, Key, Replica};
//!
//! let (mut host, mut guest) = (Replica::host(), Replica::guest(1));
//! host.admit(1, 4711, "Ada");
//! let ball = Key::of("World/Ball");
//! host.add_body(ball, true);
//! guest.add_body(ball, true);
//!
//! // The guest simulates the ball from the moment that they grab it.
//! guest.claim(ball, Cause::Grab);
//! assert!(guest.leads(ball));
//! guest.advance(0.1);
//! for parcel in guest.take_parcels() {
//!     host.receive(1, &parcel.bytes).unwrap();
//! }
//! assert!(!host.leads(ball));
//! ```

mod clock;
#[doc(hidden)]
pub mod greeting;
mod link;
mod ownership;
mod playback;
mod pose;
mod replica;
pub mod smoothing;
#[cfg(test)]
mod tests;
pub mod wire;

pub use link::Parcel;
pub use ownership::Cause;
pub use pose::Pose;
pub use replica::{Due, Event, Member, Replica};
pub use wire::{Anchor, BodyState, Figure, Hand, Key, Motion, Origin, Ride, Turn, Value};

/// A player's place in a session. It is one byte, where Godot's ids of peers are four.
pub type Seat = u8;

/// The host's seat.
pub const HOST: Seat = 0;
/// The most seats that a session has, the host's included.
pub const MAX_SEATS: usize = 32;
/// The most bodies that a session shares, and the most settings.
pub const MAX_BODIES: usize = 8192;
