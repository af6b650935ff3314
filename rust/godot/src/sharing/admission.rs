//! Who is let in. Until a peer is, Godot passes on none of its packets or RPCs.

use std::collections::BTreeMap;

use godot::classes::Crypto;
use godot::classes::hashing_context::HashType;
use godot::prelude::*;
use shikake_core::sharing::Seat;
use shikake_core::sharing::greeting::{self, Greeting, Refusal};

/// What host and guest have to agree on, and what each brings.
pub struct Terms {
    pub version: String,
    pub password: String,
    pub name: String,
    pub max_players: usize,
    pub has_player: bool,
}

impl Terms {
    pub fn application(&self, challenge: [u8; 16]) -> Greeting {
        let [version, name] = [&self.version, &self.name].map(|text| greeting::plain(text));
        Greeting::Application { version, name, proof: self.proof(challenge) }
    }

    fn proof(&self, challenge: [u8; 16]) -> [u8; 32] {
        // Godot refuses an empty key.
        let key = PackedByteArray::from(format!("shikake:{}", self.password).as_bytes());
        let digest = Crypto::new_gd().hmac_digest(HashType::SHA256, &key, &challenge.into());
        digest.as_slice().try_into().expect("SHA-256 gives 32 bytes")
    }
}

/// The host's side.
#[derive(Default)]
pub struct Admission {
    challenges: BTreeMap<i32, [u8; 16]>,
    /// Each guest's seat and name, by the id of their peer.
    guests: BTreeMap<i32, (Seat, String)>,
}

impl Admission {
    pub fn challenge(&mut self, id: i32) -> Greeting {
        let random = Crypto::new_gd().generate_random_bytes(16);
        let challenge =
            random.as_slice().try_into().expect("Godot gives the bytes that it is asked for");
        self.challenges.insert(id, challenge);
        Greeting::Challenge(challenge)
    }

    /// `None` if the peer has had its one try.
    pub fn answer(&mut self, id: i32, bytes: &[u8], terms: &Terms) -> Option<Greeting> {
        let challenge = self.challenges.remove(&id)?;
        let Ok(Greeting::Application { version, name, proof }) = Greeting::from_bytes(bytes) else {
            return Some(Greeting::Refused(Refusal::Protocol));
        };
        let own = greeting::plain(&terms.version);
        let seats = 1..=(terms.max_players - usize::from(terms.has_player)) as Seat;
        let free = seats.into_iter().find(|&seat| self.peer_at(seat).is_none());
        Some(match free {
            _ if version != own => {
                Greeting::Refused(Refusal::Version { host: own, guest: greeting::plain(&version) })
            }
            _ if proof != terms.proof(challenge) => Greeting::Refused(Refusal::Password),
            None => Greeting::Refused(Refusal::Full),
            Some(seat) => {
                self.guests.insert(id, (seat, name));
                Greeting::Welcome { seat, has_host_a_player: terms.has_player }
            }
        })
    }

    pub fn guest(&self, id: i32) -> Option<&(Seat, String)> {
        self.guests.get(&id)
    }

    pub fn peer_at(&self, seat: Seat) -> Option<i32> {
        self.guests.iter().find(|(_, guest)| guest.0 == seat).map(|(&id, _)| id)
    }

    /// Returns the seat that is now free.
    pub fn forget(&mut self, id: i32) -> Option<Seat> {
        self.challenges.remove(&id);
        self.guests.remove(&id).map(|(seat, _)| seat)
    }
}
