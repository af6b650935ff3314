//! Belts that meet: which do, how each is shaped for it, and how cargo crosses.

mod contacts;
mod fit;
mod mouth;
mod transfer;

pub use contacts::{Contact, Meeting, contacts};
pub use fit::{Branch, Fitted, Partner, Surroundings, fit};
pub use transfer::Transfer;

#[cfg(test)]
mod tests;
