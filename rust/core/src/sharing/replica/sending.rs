//! Fills a replica's packets.

use super::{INTERVAL, Replica};
use crate::sharing::link::{Link, Load};
use crate::sharing::wire::{Header, Item};
use crate::sharing::{Key, Parcel, Seat};

impl Replica {
    /// Whether packets go in this tick in any case. In other ticks only a grab or a throw need be reported.
    pub fn is_sending(&self) -> bool {
        self.clock.own >= self.next_send - 1e-6
    }

    /// What has to be sent now, which in most ticks is nothing.
    pub fn take_parcels(&mut self) -> Vec<Parcel> {
        let (is_urgent, mut parcels) = (std::mem::take(&mut self.is_urgent), Vec::new());
        if self.is_sending() {
            self.next_send = (self.next_send + INTERVAL).max(self.clock.own);
        } else if !is_urgent {
            return parcels;
        }
        let mut links = std::mem::take(&mut self.links);
        for (&seat, link) in &mut links {
            if let Some(mut load) = link.begin_load() {
                self.fill(seat, link, &mut load);
                parcels.extend(link.seal(seat, self.header_for(link), load));
            }
        }
        self.links = links;
        parcels
    }

    fn header_for(&self, link: &Link) -> Header {
        let echo = |(ping, came_at): (u16, f64)| {
            ping.wrapping_add(((self.clock.own - came_at) * 1e3) as u64 as u16)
        };
        let ping = if self.is_host() { link.ping.map(echo) } else { Some(self.clock.ping()) };
        Header { number: 0, sent_at: (self.now() * 1e3).round() as u64, ping }
    }

    fn age_of(&self, time: f64) -> u16 {
        ((self.now() - time) * 1e3).round() as u16
    }

    fn fill(&self, to: Seat, link: &mut Link, load: &mut Load) {
        while link.news.pop_front_if(|item| load.add(item, true)).is_some() {}
        // Until a guest has the common clock, its times would mean nothing.
        if !self.is_host() && !self.clock.is_set() {
            return;
        }
        // With very many players, some of them wait for the next packet. Each has a turn at being first.
        let mut seats = Vec::from_iter(link.figures.iter().copied());
        let first = (self.clock.own / INTERVAL) as usize * 7 % seats.len().max(1);
        seats.rotate_left(first);
        let spare =
            if link.moving.is_empty() && link.resting.is_empty() { 0 } else { load.room / 3 };
        for seat in seats {
            if load.room > spare && self.figure_item(seat).is_none_or(|it| load.add(&it, false)) {
                link.figures.remove(&seat);
            }
        }
        link.settings.retain(|&key| {
            self.setting(key).is_some_and(|value| !load.add(&Item::Setting { key, value }, true))
        });
        // A claim has to be ahead of the states that follow from it.
        if link.news.is_empty() {
            link.load_bodies(load, |key| self.body_item(key, to));
        }
        if link.is_catching_up
            && link.news.is_empty()
            && link.resting.is_empty()
            && link.settings.is_empty()
        {
            link.is_catching_up = !load.add(&Item::CaughtUp, true);
        }
    }

    fn figure_item(&self, seat: Seat) -> Option<Item> {
        let newest = self.members.get(&seat)?.figures.newest()?;
        Some(Item::Figure { seat, age: self.age_of(newest.time), figure: newest.value })
    }

    fn body_item(&self, key: Key, to: Seat) -> Option<Item> {
        let (body, owner) = (self.bodies.get(&key)?, self.leader_of(key));
        let state = body.state.filter(|_| owner != to)?;
        Some(Item::Body {
            key,
            owner,
            epoch: body.title.epoch,
            age: self.age_of(state.time),
            state: state.value,
        })
    }
}
