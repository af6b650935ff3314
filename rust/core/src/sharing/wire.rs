//! What peers say to one another. A packet is a header and a list of items, written with `postcard`.
//!
//! Nothing in it is a path or a class. A node is known by a [`Key`], which means something only to a
//! peer that has the node already.

use std::hash::Hasher;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher13;

use super::pose::hundredths;
use super::{Cause, Pose, Seat};

/// The first byte of each packet, by which it is told from a game's own raw packets.
pub const MARK: u8 = 0xd7;
/// Nothing larger is sent or read. It fits in one datagram on any usual network.
pub const MAX_PACKET: usize = 1200;

/// The name of a body or a setting, as a hash that is the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key(#[serde(with = "postcard::fixint::le")] u32);

impl Key {
    /// For a node's path.
    pub fn of(name: &str) -> Self {
        Self(0).and(name)
    }

    /// For something that belongs to this one, such as a property.
    pub fn and(self, name: &str) -> Self {
        let mut hasher = SipHasher13::new_with_keys(self.0.into(), 0);
        hasher.write(name.as_bytes());
        Self(hasher.finish() as u32)
    }
}

/// Where something is in turn space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    /// Among the scene's axes, in the order of their paths.
    pub axis: u8,
    eighths: i32,
}

impl Turn {
    /// Only the laps matter, since the rest follows from the place.
    pub fn new(axis: u8, net_turns: f64) -> Self {
        Self { axis, eighths: (net_turns * 8.0).round() as i32 }
    }

    /// Its net angle, which is within a million turns.
    pub fn net(self) -> f64 {
        (f64::from(self.eighths) / 8.0).clamp(-1e6, 1e6)
    }
}

/// A part of a player that can hold something.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Anchor {
    /// The left hand.
    LeftHand,
    /// The right hand.
    RightHand,
    /// The head, as when a thing is carried with the mouse.
    Head,
}

/// One of a player's hands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hand {
    /// Its grip pose, measured from the head's place but in the world's axes.
    pub pose: Pose,
    /// From 0 for open to 255 for a fist.
    pub grip: u8,
}

/// A railway or a lift that a player is on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ride {
    /// The ride's node.
    pub key: Key,
    /// What holds its ball.
    pub anchor: Anchor,
}

/// A player's body at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// In the world.
    pub head: Pose,
    /// How far the head is above the feet, in steps of 2 cm.
    pub stature: u8,
    /// Left and right. One that is not tracked is `None`.
    pub hands: [Option<Hand>; 2],
    /// `None` where there is no axis.
    pub turn: Option<Turn>,
    /// `None` on foot.
    pub ride: Option<Ride>,
}

impl Figure {
    /// Where a part is in the world. A hand that is not tracked is at the head.
    pub fn pose_of(&self, anchor: Anchor) -> Pose {
        match self.hands.get(anchor as usize) {
            Some(Some(hand)) => {
                Pose { position: self.head.position + hand.pose.position, ..hand.pose }
            }
            _ => self.head,
        }
    }
}

/// What a body is doing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Motion {
    /// It is sent once, and reliably.
    Resting {
        /// As Godot's `freeze`.
        is_frozen: bool,
    },
    /// It is sent again and again, so a loss does not matter.
    Moving {
        /// In metres per second.
        #[serde(with = "hundredths")]
        velocity: Vec3,
        /// In radians per second.
        #[serde(with = "hundredths")]
        spin: Vec3,
        /// Whether nothing holds it up, so that gravity tells where it will be next.
        is_falling: bool,
    },
    /// Its owner holds it, and its pose is measured from that part of them.
    Held(Anchor),
}

/// A body at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BodyState {
    /// In the world, unless it is held.
    pub pose: Pose,
    /// What it is doing.
    pub motion: Motion,
    /// `None` if it is on all turns.
    pub turn: Option<Turn>,
}

impl BodyState {
    /// Whether its motion is [`Motion::Held`].
    pub fn is_held(&self) -> bool {
        matches!(self.motion, Motion::Held(_))
    }

    /// Whether its motion is [`Motion::Resting`].
    pub fn is_resting(&self) -> bool {
        matches!(self.motion, Motion::Resting { .. })
    }
}

/// Where a spawned body came from. A guest makes its copy with its own spawner.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The spawner's node.
    pub spawner: Key,
    /// Among that spawner's scenes.
    pub scene: u16,
}

/// The value of a setting.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// On or off.
    Flag(bool),
    /// An integer, or one of an enum's values.
    Whole(i32),
    /// A real number.
    Number(f64),
    /// Red, green, blue and alpha.
    Color([f32; 4]),
}

impl Value {
    /// A packet with any other value is refused.
    pub fn is_finite(self) -> bool {
        match self {
            Self::Number(number) => number.is_finite(),
            Self::Color(parts) => parts.iter().all(|part| part.is_finite()),
            Self::Flag(_) | Self::Whole(_) => true,
        }
    }
}

/// One thing that a packet says. An `age` is in milliseconds before the packet was sent. An `epoch`
/// counts a body's changes of owner. The host ignores the seats and epochs that a guest writes for
/// its figure and its bodies, since it knows who is speaking.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[doc(hidden)]
pub enum Item {
    Figure {
        seat: Seat,
        age: u16,
        figure: Figure,
    },
    Body {
        key: Key,
        owner: Seat,
        epoch: u32,
        age: u16,
        state: BodyState,
    },
    Setting {
        key: Key,
        value: Value,
    },
    /// From a guest, who simulates the body already.
    Claim {
        key: Key,
        epoch: u32,
        cause: Cause,
    },
    /// From a guest, who has finished with the body.
    GiveBack {
        key: Key,
    },
    /// This and the rest are from the host. It goes to whoever has claimed the body, or lost it.
    Owner {
        key: Key,
        owner: Seat,
        epoch: u32,
        is_answer: bool,
    },
    Joined {
        seat: Seat,
        peer: i32,
        name: String,
    },
    Left {
        seat: Seat,
    },
    Spawned {
        key: Key,
        origin: Origin,
    },
    Gone {
        key: Key,
    },
    /// A new guest has now been sent the whole world.
    CaughtUp,
}

/// What goes in front of a packet's items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// Counts the packets from one peer to another, reliable or not. A later one has the later news.
    pub number: u64,
    /// On the common clock, in milliseconds.
    pub sent_at: u64,
    /// From a guest, the low bits of its own time in milliseconds. From the host, the last of those,
    /// plus the time for which the host has kept it.
    pub ping: Option<u16>,
}

/// Why a packet is not read.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    /// It is longer than any that a peer would send.
    #[error("a packet is over the limit of {MAX_PACKET} bytes")]
    TooLarge,
    /// It is not in the protocol.
    #[error("a packet cannot be read")]
    Malformed,
    /// A number in it is infinite, or is NaN.
    #[error("a packet has a number that is not finite")]
    NotFinite,
    /// Its sender has sent too much in too short a time.
    #[error("packets are coming too often")]
    TooFrequent,
}

/// The bytes of a header or an item, which are simply put one after another.
pub fn encode(part: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(part).expect("writing to a Vec does not fail")
}

/// Reads a whole packet, or nothing of it.
pub fn decode(bytes: &[u8]) -> Result<(Header, Vec<Item>), Fault> {
    if bytes.len() > MAX_PACKET {
        return Err(Fault::TooLarge);
    }
    let body = bytes.strip_prefix(&[MARK]).ok_or(Fault::Malformed)?;
    let (header, mut rest) = postcard::take_from_bytes(body).map_err(|_| Fault::Malformed)?;
    let mut items = Vec::new();
    while !rest.is_empty() {
        let item;
        (item, rest) = postcard::take_from_bytes(rest).map_err(|_| Fault::Malformed)?;
        if matches!(item, Item::Setting { value, .. } if !value.is_finite()) {
            return Err(Fault::NotFinite);
        }
        items.push(item);
    }
    Ok((header, items))
}
