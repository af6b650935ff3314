//! Gives each mover an exception for each nearby collider that it must not touch.

use super::{Collider, Contacts, Exception, Role};
use crate::turn_space::sectors::Sector;

impl Contacts {
    pub(super) fn find_exceptions(&mut self, period: i64) {
        let mut wanted = Vec::new();
        for &key in &self.active {
            let mover = &self.contacts[key];
            if mover.collider.role != Role::Mover {
                continue;
            }
            let mut is_near_rooms = mover.collider.turns.is_some();
            wanted.clear();
            // Neighbours come in order, and so the exceptions do.
            for &other_key in &mover.near {
                let other = &self.contacts[other_key].collider;
                if other.role == Role::Area || other.turns.is_none() {
                    continue;
                }
                is_near_rooms = true;
                for (part, &sector) in other.parts().iter().enumerate() {
                    if !touches(&mover.collider, other, sector, period) {
                        wanted.push(Exception { mover: key, other: other_key, part });
                    }
                }
            }

            let mover = &mut self.contacts[key];
            mover.watches_absent |= is_near_rooms;
            if wanted != mover.exceptions {
                let lacks = |list: &[Exception], it: &Exception| list.binary_search(it).is_err();
                let old = std::mem::replace(&mut mover.exceptions, wanted.clone());
                self.changes.added.extend(wanted.iter().filter(|it| lacks(&old, it)));
                self.changes.removed.extend(old.iter().filter(|it| lacks(&wanted, it)));
            }
        }
    }
}

/// Whether a mover collides with one part of a body that is in turn space.
fn touches(mover: &Collider, other: &Collider, part: Sector, period: i64) -> bool {
    // The absent layer would otherwise join what the user's own layers keep apart.
    let is_masked = mover.mask & other.layer != 0
        || (other.role == Role::Mover && other.mask & mover.layer != 0);
    is_masked
        && match mover.turns {
            Some(turns) => other.is_there(part, turns, period),
            None => !part.is_half(),
        }
}
