//! Replicas on a bad network, each with a toy world of bodies that stay where they are put.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::random::Random;
use crate::sharing::*;

pub const STEP: f64 = 1.0 / 60.0;

pub fn key(index: usize) -> Key {
    Key::of(&format!("Body{index}"))
}

pub fn at(x: f32, motion: Motion) -> BodyState {
    BodyState { pose: Pose { position: Vec3::X * x, ..Pose::default() }, motion, turn: None }
}

pub const RESTING: Motion = Motion::Resting { is_frozen: false };
pub const MOVING: Motion =
    Motion::Moving { velocity: Vec3::ONE, spin: Vec3::ONE, is_falling: false };
pub const HELD: Motion = Motion::Held(Anchor::RightHand);

pub struct Peer {
    pub replica: Replica,
    pub shown: BTreeMap<Key, BodyState>,
    pub events: Vec<Event>,
    /// With the headers of IP, UDP and ENet.
    pub received_bytes: usize,
}

pub struct Network {
    pub peers: BTreeMap<Seat, Peer>,
    pub time: f64,
    bodies: usize,
    /// Each with its time of arrival and its sender.
    flying: Vec<(f64, Seat, Parcel)>,
    random: Random,
}

impl Network {
    pub fn new(guests: u8, bodies: usize, seed: u64) -> Self {
        let mut network = Self {
            peers: BTreeMap::new(),
            time: 0.0,
            bodies,
            flying: Vec::new(),
            random: Random::new(seed),
        };
        for seat in 0..=guests {
            network.join(seat);
        }
        network.run(2.0);
        network
    }

    pub fn join(&mut self, seat: Seat) {
        let mut replica = if seat == HOST { Replica::host() } else { Replica::guest(seat) };
        for index in 0..self.bodies {
            replica.add_body(key(index), true);
        }
        let shown =
            (0..self.bodies).map(|index| (key(index), at(f32::from(seat), RESTING))).collect();
        self.peers.insert(seat, Peer { replica, shown, events: Vec::new(), received_bytes: 0 });
        self.of(HOST).admit(seat, i32::from(seat) + 1, "Player");
    }

    pub fn leave(&mut self, seat: Seat) {
        self.peers.remove(&seat);
        self.flying.retain(|(_, from, parcel)| *from != seat && parcel.seat != seat);
        self.of(HOST).dismiss(seat);
    }

    pub fn of(&mut self, seat: Seat) -> &mut Replica {
        &mut self.peers.get_mut(&seat).unwrap().replica
    }

    /// Moves a body on one peer, as its physics or its player would.
    pub fn put(&mut self, seat: Seat, key: Key, state: BodyState) {
        let peer = self.peers.get_mut(&seat).unwrap();
        if peer.replica.leads(key) {
            peer.shown.insert(key, state);
            peer.replica.report(key, state);
        }
    }

    pub fn leaders(&self, key: Key) -> Vec<Seat> {
        self.peers.values().map(|peer| peer.replica.leader_of(key)).collect()
    }

    pub fn run(&mut self, seconds: f64) {
        for _ in 0..(seconds / STEP).round() as u32 {
            self.tick();
        }
    }

    pub fn tick(&mut self) {
        self.time += STEP;
        for peer in self.peers.values_mut() {
            peer.replica.advance(STEP);
        }
        self.flying.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, from, parcel) in self.flying.extract_if(.., |it| it.0 <= self.time) {
            let peer = self.peers.get_mut(&parcel.seat).unwrap();
            peer.received_bytes += parcel.bytes.len() + 42;
            peer.replica.receive(from, &parcel.bytes).unwrap();
        }
        for seat in self.peers.keys().copied().collect::<Vec<_>>() {
            let parcels = self.peers.get_mut(&seat).unwrap().tick();
            for parcel in parcels {
                self.send(seat, parcel);
            }
        }
    }

    /// 150 ms there and back, 30 ms of jitter, and 5% loss. A reliable packet is sent again.
    fn send(&mut self, from: Seat, parcel: Parcel) {
        let mut arrival = self.time + f64::from(self.random.within(0.06..0.09));
        while self.random.share() < 0.05 {
            if !parcel.is_reliable {
                return;
            }
            arrival += 0.25;
        }
        let is_ahead = |it: &&(f64, Seat, Parcel)| {
            it.1 == from && it.2.seat == parcel.seat && it.2.is_reliable
        };
        if parcel.is_reliable {
            arrival =
                self.flying.iter().filter(is_ahead).map(|it| it.0 + 1e-6).fold(arrival, f64::max);
        }
        self.flying.push((arrival, from, parcel));
    }
}

impl Peer {
    fn tick(&mut self) -> Vec<Parcel> {
        self.shown.extend(self.replica.take_due().into_iter().map(|due| (due.key, due.state)));
        self.events.extend(self.replica.take_events());
        let led: Vec<Key> =
            self.shown.keys().copied().filter(|&key| self.replica.leads(key)).collect();
        for &key in &led {
            let state = self.shown[&key];
            if !state.is_resting() || !self.replica.is_reported(key) {
                self.replica.report(key, state);
            }
        }
        let hand =
            Some(Hand { pose: Pose { position: Vec3::splat(0.4), ..Pose::default() }, grip: 9 });
        let head =
            Pose { position: Vec3::new(self.replica.now() as f32, 20.0, 20.0), ..Pose::default() };
        self.replica.set_figure(Figure { head, hands: [hand; 2], ..Figure::default() });
        self.replica.take_parcels()
    }
}
