//! Stands houses on their decks, and unites those that touch.

use std::sync::Arc;

use super::{Building, Room};
use crate::mori::deck::{self, Index, lift};
use crate::mori::memo::{Memo, key_of};
use crate::mori::plan::{Built, Plan};
use crate::mori::slab::RIM_TOP;

/// Its marker may be this far above or below its deck.
const SLACK: f32 = 1.5;

#[derive(Default)]
pub struct Houses {
    rooms: Memo<Built<Arc<Room>>>,
    buildings: Memo<Building>,
}

impl Houses {
    pub fn place(&mut self, plan: &mut Plan) {
        let jobs: Vec<_> = plan.design.houses.iter().map(|house| (key_of(house), house)).collect();
        let rooms = self.rooms.resolve(&jobs, |house| Room::new(house).map(Arc::new));
        let mut sound: Vec<(u64, Arc<Room>, usize)> = Vec::new();
        for ((key, _), room) in jobs.iter().zip(rooms) {
            let placed = Built::clone(&room)
                .and_then(|room| Ok((*key, room.clone(), deck_below(plan, &room)?)));
            plan.house_faults.push(placed.as_ref().err().copied());
            sound.extend(placed);
        }
        let reach = |(_, room, deck): &(u64, Arc<Room>, usize)| {
            let ((low, high), height) = (room.outline.bounds(), plan.decks[*deck].height);
            (lift(low - 0.1, height), lift(high + 0.1, height))
        };
        let index = Index::new(sound.iter().map(reach));
        let links = sound.iter().enumerate().flat_map(|(later, it)| {
            let (near, sound) = (index.some_near(reach(it), 16).into_iter(), &sound);
            let touches = move |&earlier: &usize| {
                earlier < later
                    && sound[earlier].2 == it.2
                    && it.1.outline.inset(-0.15).touches(&sound[earlier].1.outline)
            };
            near.filter(touches).map(move |earlier| [earlier, later])
        });
        let job = |group: Vec<usize>| {
            let deck = sound[group[0]].2;
            let base =
                plan.decks[deck].height + RIM_TOP * plan.layout.settings.floor_thickness + 0.012;
            let key = key_of((Vec::from_iter(group.iter().map(|&slot| sound[slot].0)), base));
            (
                key,
                (key, Vec::from_iter(group.iter().map(|&slot| sound[slot].1.clone())), base, deck),
            )
        };
        let jobs: Vec<_> = deck::groups(sound.len(), links).into_iter().map(job).collect();
        let buildings = self
            .buildings
            .resolve(&jobs, |(key, rooms, base, _)| Building::new(*key, rooms.clone(), *base));
        plan.set_houses(buildings.into_iter().zip(jobs.iter().map(|(_, job)| job.3)).collect());
    }
}

fn deck_below(plan: &Plan, room: &Room) -> Built<usize> {
    let (middle, height) = (room.outline.middle(), room.house.transform.translation.y);
    let near = plan.decks_near((lift(middle, height - SLACK), lift(middle, height + SLACK)));
    let gap = |deck: &usize| (plan.decks[*deck].height - height).abs();
    let below = near
        .into_iter()
        .filter(|deck| gap(deck) <= SLACK && plan.decks[*deck].whole.contains(middle));
    below
        .min_by(|a, b| gap(a).total_cmp(&gap(b)))
        .ok_or("its middle has to be on a floor, within 1.5 m of its height")
}
