//! One end of the connection between the host and a guest: what waits to be sent, and how much may be.
//!
//! There is never room for every moving body in every packet. So each gains priority while it waits,
//! and the packet takes those that have most. Whatever is sent is the latest state, not the one that waited.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::wire::{self, Header, Item, MARK, MAX_PACKET};
use super::{Key, Seat};

/// Bytes per second, headers included. That is 112 kbit/s, which leaves room for resends within 128.
const BANDWIDTH: f64 = 14_000.0;
/// What IP, UDP, ENet and Godot add to a packet, with its own header.
const OVERHEAD: usize = 56;
/// Packets per second that are read from a guest. A sound one sends 20 to 60.
pub const MAX_RATE: f64 = 250.0;
/// A guest's packets may bunch up for this many seconds, as they do while the host stalls.
const BURST: f64 = 3.0;

/// A packet that is ready to go.
#[derive(Clone, Debug)]
pub struct Parcel {
    /// Whom it is for.
    pub seat: Seat,
    /// Reliable ones have to arrive, and in order.
    pub is_reliable: bool,
    /// For [`super::Replica::receive`].
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub struct Link {
    /// These are reliable, and go first.
    pub news: VecDeque<Item>,
    pub settings: BTreeSet<Key>,
    pub figures: BTreeSet<Seat>,
    pub resting: BTreeSet<Key>,
    /// Each with its priority.
    pub moving: BTreeMap<Key, u32>,
    /// Whether a new guest has yet to be told that it has the whole world.
    pub is_catching_up: bool,
    /// The guest's last ping, and the own time at which it came.
    pub ping: Option<(u16, f64)>,
    /// The number of the latest packet that has come, and the own time at which any last did.
    pub latest: u64,
    pub heard_at: f64,
    sent: u64,
    /// The bytes that may be sent now.
    credit: f64,
    /// The packets that have come beyond `MAX_RATE`.
    excess: f64,
}

/// The items for a reliable packet and an unreliable one, which share what may be sent.
pub struct Load {
    parts: [Vec<u8>; 2],
    pub room: usize,
}

impl Load {
    /// Returns false if there is no room for it.
    pub fn add(&mut self, item: &Item, is_reliable: bool) -> bool {
        let (bytes, part) = (wire::encode(item), &mut self.parts[usize::from(is_reliable)]);
        let cost = bytes.len() + if is_reliable && part.is_empty() { OVERHEAD } else { 0 };
        let fits = cost <= self.room;
        if fits {
            self.room -= cost;
            part.extend(bytes);
        }
        fits
    }
}

impl Link {
    pub fn advance(&mut self, step: f64) {
        self.credit = (self.credit + BANDWIDTH * step).min(MAX_PACKET as f64);
        self.excess = (self.excess - MAX_RATE * step).max(0.0);
    }

    /// Counts a packet that has come, and returns whether it may be read.
    pub fn may_read(&mut self) -> bool {
        let is_allowed = self.excess < MAX_RATE * BURST;
        self.excess += f64::from(u8::from(is_allowed));
        is_allowed
    }

    pub fn note_body(&mut self, key: Key, is_resting: bool, is_urgent: bool) {
        if is_resting {
            self.moving.remove(&key);
            self.resting.insert(key);
        } else {
            self.resting.remove(&key);
            let priority = self.moving.entry(key).or_default();
            *priority = (*priority).max(if is_urgent { 1000 } else { 0 });
        }
    }

    pub fn forget_body(&mut self, key: Key) {
        self.moving.remove(&key);
        self.resting.remove(&key);
    }

    pub fn begin_load(&self) -> Option<Load> {
        Some(Load {
            parts: Default::default(),
            room: (self.credit as usize).checked_sub(OVERHEAD)?,
        })
    }

    /// `describe` gives a body's latest state, or `None` if there is none to send.
    pub fn load_bodies(&mut self, load: &mut Load, describe: impl Fn(Key) -> Option<Item>) {
        // A new guest is owed every resting body, and what moves must not stop for that.
        self.load_resting(load, load.room / 2, &describe);
        let mut waiting: Vec<_> = self.moving.iter().map(|(&key, &rank)| (rank, key)).collect();
        waiting.sort_unstable_by(|a, b| b.cmp(a));
        for (_, key) in waiting {
            if describe(key).is_some_and(|item| !load.add(&item, false)) {
                break;
            }
            self.moving.remove(&key);
        }
        for priority in self.moving.values_mut() {
            *priority = priority.saturating_add(1);
        }
        self.load_resting(load, 0, &describe);
    }

    fn load_resting(
        &mut self,
        load: &mut Load,
        spare: usize,
        describe: impl Fn(Key) -> Option<Item>,
    ) {
        while let Some(&key) = self.resting.first()
            && load.room > spare
            && describe(key).is_none_or(|item| load.add(&item, true))
        {
            self.resting.pop_first();
        }
    }

    /// The unreliable packet goes even if it is empty, since it carries the time.
    pub fn seal(&mut self, seat: Seat, header: Header, load: Load) -> Vec<Parcel> {
        self.credit = load.room as f64;
        let [unreliable, reliable] = load.parts;
        let mut parcel = |is_reliable: bool, items: Vec<u8>| {
            self.sent += 1;
            // A reliable one may be sent again, which would make its ping look slow.
            let header =
                Header { number: self.sent, ping: header.ping.filter(|_| !is_reliable), ..header };
            Parcel { seat, is_reliable, bytes: [vec![MARK], wire::encode(&header), items].concat() }
        };
        let first = (!reliable.is_empty()).then(|| parcel(true, reliable));
        first.into_iter().chain([parcel(false, unreliable)]).collect()
    }
}
