//! All that one peer knows of the shared world.

mod bodies;
mod receiving;
mod sending;

pub use bodies::Due;

use std::collections::{BTreeMap, BTreeSet};

use bodies::Body;
use rustc_hash::FxHashMap;

use super::clock::Clock;
use super::link::Link;
use super::playback::{Delay, Timed, Timeline};
use super::wire::Item;
use super::{Figure, HOST, Key, MAX_BODIES, MAX_SEATS, Origin, Seat, Value, greeting};

/// Seconds between packets, unless there is something urgent.
const INTERVAL: f64 = 0.05;

/// What the game has to act on.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Someone else is in the session.
    Joined(Seat),
    /// They have gone. This was the id of their peer.
    Left(Seat, i32),
    /// Another peer has changed a setting.
    Setting(Key, Value),
    /// The host has spawned a body, which is now due to be seen.
    Spawned(Key, Origin),
    /// The host has freed a body.
    Gone(Key),
    /// This guest has been sent the whole world.
    CaughtUp,
}

/// A player.
#[derive(Default)]
pub struct Member {
    /// The id that the network has for them.
    pub peer: i32,
    /// It has been through [`greeting::plain`].
    pub name: String,
    figures: Timeline<Figure>,
}

/// One peer's side of a session. In each tick: [`Self::advance`], [`Self::receive`] what has come, act
/// on [`Self::take_events`], tell of what this peer owns, and send [`Self::take_parcels`].
pub struct Replica {
    /// On the host: whether guests' changes to settings are taken.
    pub guests_change_settings: bool,
    seat: Seat,
    clock: Clock,
    /// A guest has one, to the host.
    links: BTreeMap<Seat, Link>,
    members: BTreeMap<Seat, Member>,
    delays: [Delay; MAX_SEATS],
    bodies: FxHashMap<Key, Body>,
    /// Above that of any body that the host has removed, so that a new one with its key is not taken for old news.
    first_epoch: u32,
    /// The bodies with states that are not due yet.
    playing: BTreeSet<Key>,
    /// On the host, the scene's own bodies that have been freed. On a guest, those about to be, and when.
    gone: BTreeMap<Key, f64>,
    settings: FxHashMap<Key, Value>,
    events: Vec<Event>,
    /// The own time at which packets are next sent.
    next_send: f64,
    is_urgent: bool,
}

impl Replica {
    /// For the peer that others join.
    pub fn host() -> Self {
        Self::at(HOST)
    }

    /// For a peer that the host has given a seat.
    pub fn guest(seat: Seat) -> Self {
        let mut guest = Self::at(seat.max(1));
        guest.links.insert(HOST, Link::default());
        guest
    }

    fn at(seat: Seat) -> Self {
        Self {
            guests_change_settings: true,
            seat,
            clock: Clock::default(),
            links: BTreeMap::new(),
            members: BTreeMap::new(),
            delays: Default::default(),
            bodies: FxHashMap::default(),
            first_epoch: 0,
            playing: BTreeSet::new(),
            gone: BTreeMap::new(),
            settings: FxHashMap::default(),
            events: Vec::new(),
            next_send: 0.0,
            is_urgent: false,
        }
    }

    /// This peer's own.
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// Whether this is the host.
    pub fn is_host(&self) -> bool {
        self.seat == HOST
    }

    /// The common clock: seconds since the host began.
    pub fn now(&self) -> f64 {
        self.clock.now()
    }

    /// How many seconds in the past a player, and what they own, is shown.
    pub fn delay_of(&self, seat: Seat) -> f64 {
        self.delays.get(usize::from(seat)).map_or(0.0, |delay| delay.seconds)
    }

    /// Moves its clocks on by `step` seconds.
    pub fn advance(&mut self, step: f64) {
        self.clock.advance(step);
        for link in self.links.values_mut() {
            link.advance(step);
        }
        for delay in &mut self.delays {
            delay.advance(step);
        }
    }

    /// Each is given once.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// Everyone who plays, this peer included. A dedicated server is not among them.
    pub fn members(&self) -> &BTreeMap<Seat, Member> {
        &self.members
    }

    /// The peers from which nothing has come for `seconds`.
    pub fn silent_for(&self, seconds: f64) -> Vec<Seat> {
        let is_silent = |link: &Link| self.clock.own - link.heard_at > seconds;
        self.links.iter().filter(|(_, link)| is_silent(link)).map(|(&seat, _)| seat).collect()
    }

    /// For the host: seats a player, who may be its own. A guest is sent the world as it stands.
    pub fn admit(&mut self, seat: Seat, peer: i32, name: &str) {
        self.tell_guests(&Item::Joined { seat, peer, name: greeting::plain(name) });
        self.add_member(seat, peer, name);
        if seat == HOST {
            return;
        }
        let mut link = Link::default();
        (link.is_catching_up, link.heard_at) = (true, self.clock.own);
        for (&seat, Member { peer, name, .. }) in &self.members {
            link.news.push_back(Item::Joined { seat, peer: *peer, name: name.clone() });
        }
        link.news.extend(self.gone.keys().map(|&key| Item::Gone { key }));
        link.settings.extend(self.settings.keys());
        for (&key, body) in &self.bodies {
            link.news.extend(body.origin.map(|origin| Item::Spawned { key, origin }));
            link.note_body(key, body.state.is_none_or(|it| it.value.is_resting()), false);
        }
        self.links.insert(seat, link);
    }

    /// For the host: a guest has gone. The host takes over what they owned.
    pub fn dismiss(&mut self, seat: Seat) {
        if self.links.remove(&seat).is_some() {
            let owned = self.bodies.iter().filter(|(_, body)| body.title.owner == seat);
            for key in owned.map(|(&key, _)| key).collect::<Vec<_>>() {
                self.hand_over(key, HOST, false);
            }
            self.remove_member(seat);
            self.tell_guests(&Item::Left { seat });
        }
    }

    /// Tells where this peer's own player is.
    pub fn set_figure(&mut self, figure: Figure) {
        self.add_figure(self.seat, Timed { time: self.now(), value: figure });
    }

    /// Where a player is to be shown, `ahead` seconds after this tick.
    pub fn figure_of(&self, seat: Seat, ahead: f64) -> Option<Figure> {
        self.members.get(&seat)?.figures.figure_at(self.now() + ahead - self.delay_of(seat))
    }

    /// The value that the session has for a setting.
    pub fn setting(&self, key: Key) -> Option<Value> {
        self.settings.get(&key).copied()
    }

    /// Tells of a change that was made on this peer. The host answers a guest with the value that holds.
    pub fn set_setting(&mut self, key: Key, value: Value) {
        if value.is_finite() && self.store_setting(key, value) {
            for link in self.links.values_mut() {
                link.settings.insert(key);
            }
        }
    }

    /// For the host, when what had the setting is gone.
    pub fn remove_setting(&mut self, key: Key) {
        self.settings.remove(&key);
    }

    fn store_setting(&mut self, key: Key, value: Value) -> bool {
        let has_room = self.settings.len() < MAX_BODIES || self.settings.contains_key(&key);
        self.settings.extend(has_room.then_some((key, value)));
        has_room
    }

    fn add_member(&mut self, seat: Seat, peer: i32, name: &str) {
        if usize::from(seat) < MAX_SEATS && !self.members.contains_key(&seat) {
            self.members
                .insert(seat, Member { peer, name: greeting::plain(name), ..Member::default() });
            if seat != self.seat {
                self.events.push(Event::Joined(seat));
            }
        }
    }

    fn remove_member(&mut self, seat: Seat) {
        if let Some(member) = self.members.remove(&seat) {
            self.delays[usize::from(seat)] = Delay::default();
            self.events.push(Event::Left(seat, member.peer));
        }
    }

    fn add_figure(&mut self, seat: Seat, figure: Timed<Figure>) {
        let Some(member) = self.members.get_mut(&seat) else { return };
        member.figures.push(figure);
        if self.is_host() || seat == self.seat {
            for (_, link) in self.links.iter_mut().filter(|(other, _)| **other != seat) {
                link.figures.insert(seat);
            }
        }
    }

    fn tell_guests(&mut self, item: &Item) {
        for link in self.links.values_mut() {
            link.news.push_back(item.clone());
        }
    }

    fn tell(&mut self, seat: Seat, item: Item) {
        if let Some(link) = self.links.get_mut(&seat) {
            link.news.push_back(item);
            self.is_urgent = true;
        }
    }
}
