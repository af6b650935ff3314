//! What a hand can take hold of, and how it holds a handle, a ladder or a ride. Every rig goes through
//! `Hold`: a ThrowHand directly, and a script by way of a ShikakeHolder.

mod aim;
mod grabbable;
mod highlight;
mod hold;
mod holder;
mod reach;
mod target;

pub use aim::Aim;
pub use grabbable::{ThrowGrabbable, handles_near};
pub use hold::{Hold, rider_of};
pub use reach::Reach;
pub use target::{Seeker, Target};

/// Hands and players climb the areas and bodies in this group.
pub const CLIMBABLE: &str = "climbable";
