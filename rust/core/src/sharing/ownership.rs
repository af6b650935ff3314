//! The rule by which the host grants a body to whoever claims it.

use serde::{Deserialize, Serialize};

use super::{HOST, Seat};

/// Why a peer wants a body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cause {
    /// A hand has taken it.
    Grab,
    /// Something of theirs has touched it.
    Hit,
}

/// Who owns a body, as far as one peer knows.
#[derive(Clone, Copy, Default)]
pub struct Title {
    pub owner: Seat,
    /// How often the owner has changed. A claim names the epoch that the claimer knew of. So of two
    /// claims that were made together, the second to arrive is seen to be out of date.
    pub epoch: u32,
    pub is_held: bool,
    /// Whether one player may take it out of another's hand.
    pub can_be_snatched: bool,
}

impl Title {
    pub fn allows(&self, claimer: Seat, epoch: u32, cause: Cause) -> bool {
        let is_informed = epoch == self.epoch;
        claimer == self.owner
            || match cause {
                Cause::Grab => !self.is_held || (is_informed && self.can_be_snatched),
                Cause::Hit => !self.is_held && (is_informed || self.owner == HOST),
            }
    }
}
