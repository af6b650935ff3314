//! What a replica makes of a packet. The host believes a guest only about what is that guest's own.

use super::{Event, Replica};
use crate::sharing::playback::Timed;
use crate::sharing::wire::{self, Fault, Header, Item};
use crate::sharing::{BodyState, Cause, Figure, HOST, Key, MAX_BODIES, Seat, Value};

/// A guest's states are taken to be no older than this, in seconds, and never from the future.
const OLDEST: f64 = 1.0;
/// A guest that has this many answers waiting gets no more, and its claims are ignored.
const MAX_NEWS: usize = 3 * MAX_BODIES;

impl Replica {
    /// Takes in a packet from a peer that has a seat. After a fault, nothing of it has been used.
    pub fn receive(&mut self, from: Seat, bytes: &[u8]) -> Result<(), Fault> {
        let Some(link) = self.links.get_mut(&from) else { return Ok(()) };
        if self.seat == HOST && !link.may_read() {
            return Err(Fault::TooFrequent);
        }
        let (header, items) = wire::decode(bytes)?;
        let (is_latest, sent_at) = (header.number > link.latest, header.sent_at as f64 / 1e3);
        (link.latest, link.heard_at) = (link.latest.max(header.number), self.clock.own);
        match header.ping.filter(|_| is_latest) {
            Some(ping) if self.seat == HOST => link.ping = Some((ping, self.clock.own)),
            Some(ping) => {
                self.clock.observe(sent_at, ping);
                self.delays[usize::from(HOST)].observe(sent_at, self.clock.now());
            }
            None => {}
        }
        // A figure that has been overtaken is of no use.
        for item in items.into_iter().filter(|it| is_latest || !matches!(it, Item::Figure { .. })) {
            if self.is_host() {
                self.hear_guest(from, header, item);
            } else {
                self.hear_host(header, item);
            }
        }
        Ok(())
    }

    fn time_of(&self, header: Header, age: u16) -> f64 {
        let time = (header.sent_at as f64 - f64::from(age)) / 1e3;
        if self.is_host() { time.clamp(self.now() - OLDEST, self.now()) } else { time }
    }

    fn hear_guest(&mut self, from: Seat, header: Header, item: Item) {
        let is_owner = |key| self.bodies.get(&key).is_some_and(|body| body.title.owner == from);
        match item {
            Item::Figure { age, figure, .. } => {
                self.hear_figure(from, Timed { time: self.time_of(header, age), value: figure });
            }
            Item::Body { key, age, state, .. } if is_owner(key) => {
                let state = Timed { time: self.time_of(header, age), value: state };
                if self.queue_state(key, from, header, state) {
                    self.record(key, state);
                }
            }
            Item::Claim { key, epoch, cause } if self.links[&from].news.len() < MAX_NEWS => {
                self.judge(from, key, epoch, cause);
            }
            Item::GiveBack { key } if is_owner(key) => self.hand_over(key, HOST, false),
            Item::Setting { key, value } => self.consider(from, key, value),
            _ => {}
        }
    }

    fn hear_host(&mut self, header: Header, item: Item) {
        match item {
            Item::Figure { seat, age, figure } if seat != self.seat => {
                self.hear_figure(seat, Timed { time: self.time_of(header, age), value: figure });
            }
            Item::Body { key, owner, epoch, age, state } if owner != self.seat => {
                let state = Timed { time: self.time_of(header, age), value: state };
                self.hear_body(key, (owner, epoch), header, state);
            }
            Item::Owner { key, owner, epoch, is_answer } => {
                let Some(body) = self.bodies.get_mut(&key) else { return };
                body.open_claims = body.open_claims.saturating_sub(is_answer.into());
                // The host forgets a body's state as it changes hands.
                if owner == self.seat && epoch > body.title.epoch {
                    body.state.take_if(|state| state.value.is_resting());
                }
                if epoch >= body.title.epoch {
                    (body.title.owner, body.title.epoch) = (owner, epoch);
                }
                // The host sends its state again if the claim was refused.
                if !self.leads(key) {
                    for link in self.links.values_mut() {
                        link.forget_body(key);
                    }
                }
            }
            // This guest has a later change, which it is about to send.
            Item::Setting { key, .. } if self.links[&HOST].settings.contains(&key) => {}
            Item::Setting { key, value } if self.store_setting(key, value) => {
                self.events.push(Event::Setting(key, value));
            }
            Item::Joined { seat, peer, name } => self.add_member(seat, peer, &name),
            Item::Left { seat } if seat != self.seat => self.remove_member(seat),
            Item::Spawned { key, origin } => {
                if let Some(body) = self.body_or_new(key) {
                    body.origin = Some(origin);
                }
                self.replay(key);
            }
            Item::Gone { key } if self.gone.len() < MAX_BODIES => {
                let due = self.time_of(header, 0) + self.delay_of(HOST);
                self.bodies
                    .entry(key)
                    .and_modify(|it| it.heard_in = it.heard_in.max(header.number));
                self.gone.insert(key, due.min(self.now() + OLDEST));
            }
            Item::CaughtUp => self.events.push(Event::CaughtUp),
            _ => {}
        }
    }

    fn hear_figure(&mut self, seat: Seat, figure: Timed<Figure>) {
        if seat != HOST && self.members.contains_key(&seat) {
            self.delays[usize::from(seat)].observe(figure.time, self.clock.now());
        }
        self.add_figure(seat, figure);
    }

    fn hear_body(
        &mut self,
        key: Key,
        (owner, epoch): (Seat, u32),
        header: Header,
        state: Timed<BodyState>,
    ) {
        let is_current = self.body_or_new(key).is_some_and(|body| epoch >= body.title.epoch);
        if is_current
            && self.queue_state(key, owner, header, state)
            && let Some(body) = self.bodies.get_mut(&key)
        {
            self.gone.remove(&key);
            (body.title.owner, body.title.epoch) = (owner, epoch);
            // While a claim is open, `state` is this peer's own, and may be waiting to be sent.
            if body.open_claims == 0 {
                (body.state, body.title.is_held) = (Some(state), state.value.is_held());
            }
        }
    }

    /// Returns false for a state that a later packet has overtaken.
    fn queue_state(
        &mut self,
        key: Key,
        owner: Seat,
        header: Header,
        state: Timed<BodyState>,
    ) -> bool {
        let Some(body) = self.bodies.get_mut(&key).filter(|it| header.number > it.heard_in) else {
            return false;
        };
        body.heard_in = header.number;
        body.timeline.push(Timed { time: state.time, value: (owner, state.value) });
        self.playing.insert(key);
        true
    }

    fn judge(&mut self, claimer: Seat, key: Key, epoch: u32, cause: Cause) {
        match self.bodies.get_mut(&key).map(|body| &mut body.title) {
            Some(title) if title.owner == claimer => title.is_held |= cause == Cause::Grab,
            Some(title) if title.allows(claimer, epoch, cause) => {
                self.hand_over(key, claimer, cause == Cause::Grab);
            }
            _ => {}
        }
        // A body that the host has not got stays with whoever has it.
        let body = self.bodies.get(&key);
        let (owner, epoch) = body.map_or((claimer, epoch), |it| (it.title.owner, it.title.epoch));
        let state = body.and_then(|body| body.state).filter(|_| owner != claimer);
        self.tell(claimer, Item::Owner { key, owner, epoch, is_answer: true });
        if let Some((link, state)) = self.links.get_mut(&claimer).zip(state) {
            link.note_body(key, state.value.is_resting(), true);
        }
    }

    /// The game applies what is taken. Either way, the guest is then sent the value that holds.
    fn consider(&mut self, from: Seat, key: Key, value: Value) {
        let Some(own) = self.setting(key) else { return };
        if self.guests_change_settings
            && std::mem::discriminant(&own) == std::mem::discriminant(&value)
        {
            self.events.push(Event::Setting(key, value));
        }
        self.links.entry(from).and_modify(|link| _ = link.settings.insert(key));
    }
}
