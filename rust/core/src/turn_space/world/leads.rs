//! Who follows whom. The parts of a body follow the body, and what is held follows its holder.

use super::item::Lead;
use super::{Holder, Key, Poses, World};
use crate::turn_space::Turns;

impl World {
    pub(super) fn hold(&mut self, key: Key, holder: Option<Holder>, poses: &impl Poses) {
        if self.items.get(key).is_none_or(|item| item.ties.holder == holder) {
            return;
        }
        // Up to now it has gone wherever its last holder went.
        self.locate(key, poses);
        if let Some(Holder::Item(holder)) = holder {
            self.locate(holder, poses);
        }
        self.set_holder(key, holder);
        self.find_lead(key);
        self.find_leads_below(key);
    }

    pub(super) fn set_holder(&mut self, key: Key, holder: Option<Holder>) {
        let is_known = |holder: &Holder| match holder {
            Holder::Viewer => true,
            Holder::Item(other) => self.items.contains_key(*other),
        };
        let holder = holder.filter(is_known);
        let old = std::mem::replace(&mut self.items[key].ties.holder, holder);
        if let Some(Holder::Item(old)) = old {
            self.items[old].ties.held.retain(|&other| other != key);
        }
        if let Some(Holder::Item(new)) = holder {
            self.items[new].ties.held.push(key);
        }
    }

    /// Works out whom an item follows, and passes a change on to those that it concerns.
    pub(super) fn find_lead(&mut self, key: Key) {
        let lead = match self.wanted_lead(key) {
            // Two things that hold each other must not wait for each other.
            Lead::Item(leader) if self.leaders(leader).any(|other| other == key) => Lead::Itself,
            lead => lead,
        };
        if self.items[key].lead != lead {
            self.set_lead(key, lead);
            self.settle(key, true);
            self.touch(key);
            self.find_leads_below(key);
        }
    }

    fn find_leads_below(&mut self, key: Key) {
        let ties = &self.items[key].ties;
        for other in ties.children.iter().chain(&ties.held).copied().collect::<Vec<_>>() {
            self.find_lead(other);
        }
    }

    fn wanted_lead(&self, key: Key) -> Lead {
        let item = &self.items[key];
        if item.entry.is_outside {
            return Lead::Nothing;
        }
        if item.entry.is_rig {
            return Lead::Viewer;
        }
        match item.ties.holder {
            Some(Holder::Viewer) => return Lead::Viewer,
            // A holder that is on no turn of its own is taken to be the player's.
            Some(Holder::Item(holder)) => {
                return match self.items[holder].lead {
                    Lead::Viewer | Lead::Nothing => Lead::Viewer,
                    Lead::Itself | Lead::Item(_) => Lead::Item(holder),
                };
            }
            None => {}
        }
        match item.entry.parent.map_or(Lead::Itself, |parent| self.lead_below(parent)) {
            // A body below another is loose, unless it was put there to be carried.
            Lead::Item(_) if item.leads() && !item.entry.is_carried => Lead::Itself,
            inherited => inherited,
        }
    }

    /// Whom an item's children follow.
    fn lead_below(&self, key: Key) -> Lead {
        let item = &self.items[key];
        match item.lead {
            Lead::Nothing => Lead::Itself,
            Lead::Viewer => Lead::Viewer,
            _ if item.leads() => Lead::Item(key),
            lead => lead,
        }
    }

    pub(super) fn set_lead(&mut self, key: Key, lead: Lead) {
        match std::mem::replace(&mut self.items[key].lead, lead) {
            Lead::Item(old) => {
                if let Some(leader) = self.items.get_mut(old) {
                    leader.ties.followers.retain(|&other| other != key);
                }
            }
            Lead::Viewer => drop(self.viewer_followers.remove(&key)),
            Lead::Itself | Lead::Nothing => {}
        }
        match lead {
            Lead::Item(leader) => {
                self.items[leader].ties.followers.push(key);
                self.items[leader].has_followers = true;
            }
            Lead::Viewer => drop(self.viewer_followers.insert(key)),
            Lead::Itself | Lead::Nothing => {}
        }
    }

    /// The item, the one that it follows, the one that that follows, and so on.
    pub(super) fn leaders(&self, key: Key) -> impl Iterator<Item = Key> {
        std::iter::successors(Some(key), |&key| match self.items.get(key)?.lead {
            Lead::Item(leader) => Some(leader),
            _ => None,
        })
    }

    pub(super) fn set_turns(&mut self, key: Key, turns: Turns, poses: &impl Poses) {
        self.locate(key, poses);
        let Some(now) = self.turns(key) else { return };
        let laps = turns.towards(now.fraction).whole - now.whole;
        // It stays with its holder, who is not to be dragged along.
        let is_held = |key| self.items[key].ties.holder.is_some();
        if std::iter::once(key).chain(self.ancestors(key)).any(is_held) {
            return;
        }
        let root = self.leaders(key).last().unwrap_or(key);
        self.items[root].ties.set_in = self.frames;
        if self.items[root].lead != Lead::Viewer {
            self.shift(root, laps, poses);
        } else if let Some(viewer) = &mut self.viewer {
            viewer.whole += laps;
            self.viewer_set_in = self.frames;
            self.place_viewer_followers(poses);
        }
    }

    /// Moves an item and all below it by whole turns.
    pub(super) fn shift(&mut self, key: Key, laps: i64, poses: &impl Poses) {
        if laps == 0 {
            return;
        }
        let mut waiting = vec![key];
        while let Some(next) = waiting.pop() {
            let item = &mut self.items[next];
            waiting.extend(&item.ties.children);
            if item.lead == Lead::Itself {
                item.turns.whole += laps;
            }
            self.read_pose(next, poses);
            self.settle(next, true);
        }
    }
}
