//! Has each area sense the colliders within half a turn of itself, and no others.
//!
//! An area keeps those layers of its mask that none of its unwanted neighbours is on. Whatever it
//! then misses is put on a layer from the pool, which the area watches too. Areas share such a
//! layer wherever that lets none of them sense what it should not.

use std::ops::Range;

use super::{Contact, Contacts, Key, Reserved, Role};
use crate::turn_space::{Turns, View};

/// One part of a collider.
#[derive(Clone, Copy)]
struct Part {
    key: Key,
    index: usize,
}

/// An area that needs a layer, and its neighbours as ranges of one shared list.
struct Need {
    area: Key,
    /// The layer that it tries first.
    favourite: u32,
    unwanted: Range<usize>,
    missed_movers: Range<usize>,
    missed_fixed: Range<usize>,
}

impl Contact {
    /// Whether it senses by its own turn, as opposed to the viewer's.
    fn senses_own_turn(&self) -> bool {
        matches!(self.collider.role, Role::Area | Role::Listener)
            && self.collider.turns.is_some()
            && !self.collider.follows_viewer
    }
}

/// Areas in the middle of one room, or at one doorway, sense the same parts of floors and walls.
/// They had best share a layer, since those parts are near every other area too.
fn favourite_layer(turns: Turns, period: i64, pool: u32) -> u32 {
    let zone = (turns.wrapped(period) * 2.0).round() as i64 % (2 * period);
    let mut layers = (0..32).map(|bit| 1 << bit).filter(|layer| pool & layer != 0);
    layers.nth(zone as usize % pool.count_ones().max(1) as usize).unwrap_or(0)
}

/// A neighbour that an area ought to sense.
struct Wanted {
    part: Part,
    /// The layers that it is on.
    layer: u32,
    role: Role,
}

impl Contacts {
    /// Works out the mask of all that is active, and the lent layers of everything.
    pub(super) fn lend_layers(&mut self, view: &View, reserved: Reserved) {
        let mut has_areas = false;
        for &key in self.marked.iter().chain(&self.active) {
            if let Some(contact) = self.contacts.get_mut(key) {
                (contact.filing.lent, contact.barred) = ([0; 3], [0; 3]);
                has_areas |= contact.collider.role == Role::Area && contact.senses_own_turn();
            }
        }
        self.marked.clear();
        let free = reserved.pool & !reserved.absent & !self.layers_in_use;
        let reserved = Reserved { pool: if has_areas { free } else { 0 }, ..reserved };

        let (mut parts, mut needs, mut wanted) = (Vec::new(), Vec::new(), Vec::new());
        for index in 0..self.active.len() {
            let key = self.active[index];
            let contact = &mut self.contacts[key];
            let own = contact.collider.mask;
            contact.filing.mask = own & !reserved.pool;
            if contact.watches_absent && own != 0 {
                contact.filing.mask |= reserved.absent;
            }
            if contact.senses_own_turn() {
                needs.extend(self.narrow_mask(key, view.period, reserved, &mut parts, &mut wanted));
            }
        }

        // If the pool runs out, the rooms near the player and the things that move matter most.
        if std::mem::take(&mut self.was_short_of_layers) {
            let distance = |need: &Need| {
                let turns = self.contacts[need.area].collider.turns;
                turns.map_or(0, |turns| (turns.distance(view.viewer, view.period) * 4.0) as u32)
            };
            needs.sort_by_key(distance);
        }
        for need in &needs {
            self.lend(need, &parts[need.missed_movers.clone()], &parts, reserved.pool);
        }
        for need in &needs {
            self.lend(need, &parts[need.missed_fixed.clone()], &parts, reserved.pool);
            let area = &mut self.contacts[need.area];
            area.borrowed = area.filing.mask & reserved.pool;
        }
        // The order has changed, and the next round may serve the nearer rooms better.
        self.is_stale |= self.was_short_of_layers;
    }

    /// Takes the layers of unwanted neighbours out of an area's mask. Returns what it then misses.
    fn narrow_mask(
        &mut self,
        key: Key,
        period: i64,
        reserved: Reserved,
        parts: &mut Vec<Part>,
        wanted: &mut Vec<Wanted>,
    ) -> Option<Need> {
        let area = &self.contacts[key];
        let (turns, start) = (area.collider.turns?, parts.len());
        let mut mask = area.filing.mask & !reserved.absent;
        let mut unwanted_layers = 0;
        wanted.clear();
        for &other_key in &area.near {
            let Contact { collider, filing, .. } = &self.contacts[other_key];
            if collider.layer == 0 {
                continue;
            }
            for (index, &sector) in collider.parts().iter().enumerate() {
                let (part, layer) = (Part { key: other_key, index }, filing.layers[index]);
                if area.collider.mask & collider.layer != 0
                    && collider.is_there(sector, turns, period)
                {
                    mask |= layer & reserved.absent;
                    wanted.push(Wanted { part, layer, role: collider.role });
                } else {
                    unwanted_layers |= layer;
                    parts.push(part);
                }
            }
        }
        mask &= !unwanted_layers;
        self.contacts[key].filing.mask = mask;

        let unwanted = start..parts.len();
        let [missed_movers, missed_fixed] = [false, true].map(|is_fixed| {
            let first = parts.len();
            for &Wanted { part, layer, role } in wanted.iter() {
                if layer & mask == 0 && (role == Role::Fixed) == is_fixed {
                    parts.push(part);
                }
            }
            first..parts.len()
        });
        if missed_movers.is_empty() && missed_fixed.is_empty() {
            parts.truncate(start);
            return None;
        }
        let favourite = favourite_layer(turns, period, reserved.pool);
        Some(Need { area: key, favourite, unwanted, missed_movers, missed_fixed })
    }

    /// Finds one layer for an area and these parts that it misses.
    fn lend(&mut self, need: &Need, missed: &[Part], parts: &[Part], pool: u32) {
        if missed.is_empty() {
            return;
        }
        let unwanted = &parts[need.unwanted.clone()];
        let mut free = pool;
        for part in unwanted {
            free &= !self.contacts[part.key].filing.lent[part.index];
        }
        for part in missed {
            free &= !self.contacts[part.key].barred[part.index];
        }
        // Changing a body's layer wakes it, so an area keeps the layer that it has.
        let area = &mut self.contacts[need.area];
        let choices = [free & area.filing.mask, free & area.borrowed, free & need.favourite, free];
        let Some(choice) = choices.into_iter().find(|&layers| layers != 0) else {
            self.was_short_of_layers = true;
            self.changes.short_of_layers = Some(need.area);
            return;
        };
        let layer = 1 << choice.trailing_zeros();
        area.filing.mask |= layer;
        for part in missed {
            self.mark(part.key).filing.lent[part.index] |= layer;
        }
        for part in unwanted {
            self.mark(part.key).barred[part.index] |= layer;
        }
    }

    /// The contact, noted as one whose lent and barred layers have to be cleared again.
    fn mark(&mut self, key: Key) -> &mut Contact {
        let contact = &mut self.contacts[key];
        let is_clear = contact.filing.lent == [0; 3] && contact.barred == [0; 3];
        if is_clear && contact.collider.role == Role::Fixed {
            self.marked.push(key);
        }
        contact
    }
}
