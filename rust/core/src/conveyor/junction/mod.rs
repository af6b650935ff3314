//! Belts that meet: which do, how each is shaped for it, and how cargo crosses.

mod contacts;
mod course;
mod fit;
mod mouth;
mod transfer;

pub use contacts::{Contact, Meeting, contacts};
pub use course::{Course, End, Pose, Spot};
pub use fit::{Fitted, Partner, Surroundings, fit};
pub use transfer::Transfer;

/// The first place on the way from `outside` to `inside` that `is_inside`, or else `inside`.
pub(super) fn boundary(mut outside: f64, mut inside: f64, is_inside: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..20 {
        let middle = outside.midpoint(inside);
        *if is_inside(middle) { &mut inside } else { &mut outside } = middle;
    }
    inside
}

#[cfg(test)]
mod tests;
