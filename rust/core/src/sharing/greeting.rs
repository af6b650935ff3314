//! What is said before a guest is let in. The host sends a challenge, the guest applies, and the host
//! answers. The password itself is never sent.

use serde::{Deserialize, Serialize};

use super::Seat;
use super::wire::MAX_PACKET;

/// It goes up with any change to what is sent.
pub const PROTOCOL: u8 = 1;
/// In characters. A longer name or version is cut.
pub const MAX_NAME: usize = 32;

/// Why a guest is turned away. Each is written for the guest to read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Refusal {
    #[error("The host has another version of Shikake")]
    Protocol,
    #[error(
        "The host has version \"{}\" of the game, and this is \"{}\"",
        plain(host),
        plain(guest)
    )]
    Version { host: String, guest: String },
    #[error("The password is wrong")]
    Password,
    #[error("The session is full")]
    Full,
}

/// One step of the exchange.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Greeting {
    Challenge([u8; 16]),
    /// The proof is a keyed hash of the password and the challenge.
    Application {
        version: String,
        name: String,
        proof: [u8; 32],
    },
    Welcome {
        seat: Seat,
        has_host_a_player: bool,
    },
    Refused(Refusal),
}

impl Greeting {
    /// The protocol comes first, so that any version can read that much.
    pub fn to_bytes(&self) -> Vec<u8> {
        super::wire::encode(&(PROTOCOL, self))
    }

    /// What cannot be read is taken to be from another version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Refusal> {
        let body = bytes.strip_prefix(&[PROTOCOL]).filter(|_| bytes.len() <= MAX_PACKET);
        body.and_then(|body| postcard::from_bytes(body).ok()).ok_or(Refusal::Protocol)
    }
}

/// A stranger's text as one short line, with nothing that could reverse the text round it.
pub fn plain(text: &str) -> String {
    let is_harmless = |letter: &char| {
        !letter.is_control() && !matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let line: String = text.chars().filter(is_harmless).take(MAX_NAME).collect();
    line.trim().to_owned()
}
