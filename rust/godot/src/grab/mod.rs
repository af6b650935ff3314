//! What a hand can take hold of, for the hands and for the rides.

mod grabbable;

pub use grabbable::{Holder, ThrowGrabbable, handles_near};

/// Hands and players climb the areas and bodies in this group.
pub const CLIMBABLE: &str = "climbable";
