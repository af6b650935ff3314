//! A replica's bodies: who owns each, and the states that wait to be shown.

use super::{Event, Replica};
use crate::sharing::ownership::Title;
use crate::sharing::playback::{Timed, Timeline};
use crate::sharing::wire::Item;
use crate::sharing::{BodyState, Cause, HOST, Key, MAX_BODIES, Origin, Seat};

/// A grab or a throw is sent at once this many times, in case one is lost.
const REPEATS: u8 = 3;

#[derive(Default)]
pub struct Body {
    pub title: Title,
    /// The latest that its owner has told of.
    pub state: Option<Timed<BodyState>>,
    /// Each with the seat of the owner that it came from.
    pub timeline: Timeline<(Seat, BodyState)>,
    /// The number of the packet that `state` came in.
    pub heard_in: u64,
    /// This guest's claims that the host has yet to answer.
    pub open_claims: u32,
    pub origin: Option<Origin>,
    /// Whether this peer has the body itself. A guest may hear of one first.
    pub is_present: bool,
    /// How many more of its states are urgent.
    pub repeats: u8,
}

/// A state of a body that another peer leads, whose time to be shown has come.
pub struct Due {
    /// The body.
    pub key: Key,
    /// Who sent it.
    pub owner: Seat,
    /// Where the body was, and how it moved.
    pub state: BodyState,
    /// How many seconds ago it was due.
    pub late: f32,
}

impl Replica {
    /// Tells of a body that this peer has. Returns false if that would be over [`MAX_BODIES`].
    pub fn add_body(&mut self, key: Key, can_be_snatched: bool) -> bool {
        let Some(body) = self.body_or_new(key) else { return false };
        (body.is_present, body.title.can_be_snatched) = (true, can_be_snatched);
        if self.is_host() {
            self.gone.remove(&key);
        }
        self.replay(key);
        true
    }

    /// For the host: has the guests make a copy of a body that it has added.
    pub fn set_origin(&mut self, key: Key, origin: Origin) {
        if let Some(body) = self.bodies.get_mut(&key) {
            body.origin = Some(origin);
            self.tell_guests(&Item::Spawned { key, origin });
        }
    }

    /// This peer no longer has a body. If the host has freed it, so do the guests.
    pub fn remove_body(&mut self, key: Key, is_freed: bool) {
        self.give_back(key);
        for link in self.links.values_mut() {
            link.forget_body(key);
        }
        if !self.is_host() {
            // It is not spawned again.
            self.bodies
                .entry(key)
                .and_modify(|body| (body.is_present, body.origin) = (false, None));
        } else if let Some(body) = self.bodies.remove(&key) {
            self.first_epoch = self.first_epoch.max(body.title.epoch.saturating_add(1));
            if !is_freed && body.origin.is_none() {
                return;
            }
            self.tell_guests(&Item::Gone { key });
            // Only what is in the scene would be there for a later guest.
            let is_remembered = body.origin.is_none() && self.gone.len() < MAX_BODIES;
            self.gone.extend(is_remembered.then_some((key, 0.0)));
        }
    }

    /// Whether this peer's physics decides where a body goes: it owns the body, or has claimed it.
    pub fn leads(&self, key: Key) -> bool {
        self.bodies.get(&key).is_some_and(|it| it.title.owner == self.seat || it.open_claims > 0)
    }

    /// Whoever [`Self::leads`] a body, as far as this peer knows.
    pub fn leader_of(&self, key: Key) -> Seat {
        if self.leads(key) {
            self.seat
        } else {
            self.bodies.get(&key).map_or(HOST, |it| it.title.owner)
        }
    }

    /// Asks for a body. Unless the answer is sure to be no, this peer leads it until the answer comes.
    pub fn claim(&mut self, key: Key, cause: Cause) {
        let (seat, leads) = (self.seat, self.leads(key));
        let Some(body) = self.bodies.get_mut(&key) else { return };
        let epoch = body.title.epoch;
        if leads && (cause == Cause::Hit || body.open_claims == 0) {
            body.title.is_held |= cause == Cause::Grab;
        } else if leads || body.title.allows(seat, epoch, cause) {
            if seat == HOST {
                return self.hand_over(key, HOST, cause == Cause::Grab);
            }
            (body.open_claims, body.state) = (body.open_claims + 1, None);
            self.tell(HOST, Item::Claim { key, epoch, cause });
        }
    }

    /// Leaves a body to the host again, unless something about it has yet to be settled.
    pub fn give_back(&mut self, key: Key) {
        let is_sent = self.links.get(&HOST).is_some_and(|link| !link.resting.contains(&key));
        if let Some(body) = self.bodies.get_mut(&key)
            && is_sent
            && body.title.owner == self.seat
            && body.open_claims == 0
        {
            (body.title.owner, body.title.is_held) = (HOST, false);
            self.tell(HOST, Item::GiveBack { key });
        }
    }

    /// Tells where a body that this peer leads is now.
    pub fn report(&mut self, key: Key, state: BodyState) {
        if self.leads(key) {
            self.record(key, Timed { time: self.now(), value: state });
        }
    }

    /// A body that has just come to this peer has to be reported, even if it rests.
    pub fn is_reported(&self, key: Key) -> bool {
        self.bodies.get(&key).is_some_and(|body| body.state.is_some())
    }

    /// Whether a body has been grabbed or let go so lately that each of its states is sent at once.
    pub fn is_hurried(&self, key: Key) -> bool {
        self.bodies.get(&key).is_some_and(|body| body.repeats > 0)
    }

    /// The states that have become due for bodies that others lead.
    pub fn take_due(&mut self) -> Vec<Due> {
        let (now, mut due) = (self.now(), Vec::new());
        // News of a body that this guest has yet to load is kept for then.
        let is_due = |key: &Key, time: &mut f64| {
            self.seat != HOST && *time <= now && self.bodies.contains_key(key)
        };
        for (key, _) in self.gone.extract_if(.., is_due).collect::<Vec<_>>() {
            self.bodies.remove(&key);
            self.events.push(Event::Gone(key));
        }
        for key in std::mem::take(&mut self.playing) {
            let leads = self.leads(key);
            let Some(body) = self.bodies.get_mut(&key) else { continue };
            let late = |it: &Timed<(Seat, BodyState)>| {
                now - it.time
                    - self.delays.get(usize::from(it.value.0)).map_or(0.0, |it| it.seconds)
            };
            // A time that is well ahead is from before the clock was set back.
            if let Some(state) = body.timeline.take_due(|it| late(it) >= 0.0 || it.time > now + 1.0)
            {
                if !body.is_present {
                    self.events.extend(body.origin.take().map(|it| Event::Spawned(key, it)));
                } else if !leads {
                    let late = late(&state).max(0.0) as f32;
                    let (owner, state) = state.value;
                    due.push(Due { key, owner, state, late });
                }
            }
            if !body.timeline.is_empty() {
                self.playing.insert(key);
            }
        }
        due
    }

    pub(super) fn body_or_new(&mut self, key: Key) -> Option<&mut Body> {
        let has_room = self.bodies.len() < MAX_BODIES || self.bodies.contains_key(&key);
        let title = Title { epoch: self.first_epoch, ..Title::default() };
        has_room
            .then(|| self.bodies.entry(key).or_insert_with(|| Body { title, ..Body::default() }))
    }

    /// Has a body's latest state shown, unless others are waiting to be.
    pub(super) fn replay(&mut self, key: Key) {
        if let Some(body) = self.bodies.get_mut(&key).filter(|body| body.timeline.is_empty())
            && let Some(Timed { time, value }) = body.state
        {
            body.timeline.push(Timed { time, value: (body.title.owner, value) });
            self.playing.insert(key);
        }
    }

    /// Keeps a state from whoever leads a body, and has it sent to those who have not got it.
    pub(super) fn record(&mut self, key: Key, state: Timed<BodyState>) {
        let leader = self.leader_of(key);
        let Some(body) = self.bodies.get_mut(&key) else { return };
        let was_held = body.state.replace(state).is_some_and(|old| old.value.is_held());
        let is_held = state.value.is_held();
        body.repeats = if was_held != is_held { REPEATS } else { body.repeats.saturating_sub(1) };
        body.title.is_held = is_held;
        self.is_urgent |= body.repeats > 0;
        for (_, link) in self.links.iter_mut().filter(|(seat, _)| **seat != leader) {
            link.note_body(key, state.value.is_resting(), is_held || body.repeats > 0);
        }
    }

    /// For the host. The others hear of it with the new owner's first state.
    pub(super) fn hand_over(&mut self, key: Key, owner: Seat, is_held: bool) {
        let Some(body) = self.bodies.get_mut(&key) else { return };
        let (loser, epoch) = (body.title.owner, body.title.epoch.wrapping_add(1));
        body.title = Title { owner, epoch, is_held, ..body.title };
        (body.state, body.heard_in) = (None, 0);
        self.tell(loser, Item::Owner { key, owner, epoch, is_answer: false });
    }
}
