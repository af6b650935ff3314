//! From a design to a plan, working out only what has changed since the last time.

use std::sync::Arc;

use super::deck::{self, Deck, Floor, Index};
use super::design::Design;
use super::house::placing::Houses;
use super::layout::{Fault, Layout, Marker};
use super::memo::{Memo, key_of};
use super::outline::Outline;
use super::plan::{Built, Home, Plan};
use super::stair::laying::Stairs;
use super::tree::{self, Limb};
use super::ways::Ways;

/// Each stage keeps its results under a hash of their inputs. A key that has been seen costs
/// nothing.
#[derive(Default)]
pub struct Planner {
    outlines: Memo<Built<Arc<Outline>>>,
    contacts: [Memo<bool>; 2],
    decks: Memo<Deck>,
    houses: Houses,
    ways: Ways,
    stairs: Stairs,
}

impl Planner {
    /// Decks come first. Houses, ways and stairs follow, each clear of what came before.
    pub fn plan<'a>(&mut self, design: &'a Design) -> Plan<'a> {
        let (layout, mut faults) = (&design.layout, Vec::new());
        let limbs = tree::limbs(&layout.joints, layout.settings.gnarl, &mut faults);
        let limbs: Vec<(u64, Limb)> = limbs.into_iter().map(|limb| (key_of(&limb), limb)).collect();
        let floors = self.floors(layout, &mut faults);
        let groups = self.groups(&floors, layout.settings.merge_height);

        let limb_index = Index::new(limbs.iter().map(|(_, limb)| limb.bounds()));
        // A deck depends only on its floors and on the limbs that may pass through them.
        let job = |group: &Vec<usize>| {
            let members: Vec<&Floor> = group.iter().map(|&slot| &floors[slot]).collect();
            let mut near: Vec<usize> = members
                .iter()
                .flat_map(|floor| limb_index.near(floor.reach(layout.settings.merge_height)))
                .collect();
            near.sort_unstable();
            near.dedup();
            let keys: Vec<u64> = members
                .iter()
                .map(|floor| floor.key)
                .chain(near.iter().map(|&limb| limbs[limb].0))
                .collect();
            let (key, limbs) =
                (key_of(keys), Vec::from_iter(near.iter().map(|&limb| &limbs[limb].1)));
            (key, (key, members, limbs))
        };
        let jobs: Vec<_> = groups.iter().map(job).collect();
        let decks =
            self.decks.resolve(&jobs, |(key, floors, limbs)| Deck::new(*key, floors, limbs));

        // For each floor, the deck that it has become part of.
        let mut homes = vec![None; layout.floors.len()];
        for (deck, group) in groups.iter().enumerate() {
            for floor in group.iter().map(|&slot| &floors[slot]) {
                homes[floor.index] = Some(Home { floor: floor.clone(), deck });
            }
        }
        let mut plan = Plan::new(design, limbs, limb_index, decks, homes, faults);
        self.houses.place(&mut plan);
        self.ways.lay(&mut plan);
        self.stairs.lay(&mut plan);
        plan
    }

    /// The largest come first, and so set the height of their decks.
    fn floors(&mut self, layout: &Layout, faults: &mut Vec<Fault>) -> Vec<Floor> {
        let jobs: Vec<_> = layout
            .floors
            .iter()
            .map(|floor| (key_of((floor.transform, &floor.shape, floor.railing)), floor))
            .collect();
        let outlines = self.outlines.resolve(&jobs, |floor| Outline::of_floor(floor).map(Arc::new));
        let mut floors = Vec::new();
        for (index, ((key, floor), outline)) in jobs.into_iter().zip(outlines).enumerate() {
            let (height, has_railing) = (floor.transform.translation.y, floor.railing);
            match Built::clone(&outline) {
                Ok(outline) => floors.push(Floor { index, key, height, has_railing, outline }),
                Err(cause) => faults.push(Fault { marker: Marker::Floor(index), cause }),
            }
        }
        floors.sort_by_cached_key(|floor| {
            std::cmp::Reverse((floor.outline.area() * 100.0).round() as u64)
        });
        floors
    }

    /// Floors that touch, at much the same height, make one deck. Each group has indices into
    /// `floors`.
    fn groups(&mut self, floors: &[Floor], merge_height: f32) -> Vec<Vec<usize>> {
        let reaches: Vec<_> =
            floors.iter().map(|floor| floor.reach(merge_height / 2.0 + 1e-4)).collect();
        let index = Index::new(reaches.iter().copied());
        // A few neighbours each are enough to hold a heap of floors together.
        let earlier = |later: usize| {
            let near = index.near(reaches[later]).into_iter();
            near.take_while(|&earlier| earlier < later).take(64).collect()
        };
        let neighbours: Vec<Vec<usize>> = (0..floors.len()).map(earlier).collect();
        let (mut links, mut group_of) = (Vec::new(), Vec::from_iter(0..floors.len()));
        let mut groups = Vec::new();
        // The first neighbour mostly joins a floor to the others, which then need no test.
        for (contacts, tried) in self.contacts.iter_mut().zip([0..1, 1..64]) {
            let pairs = neighbours.iter().enumerate().flat_map(|(later, near)| {
                near.iter().take(tried.end).skip(tried.start).map(move |&earlier| [earlier, later])
            });
            let jobs: Vec<_> = pairs
                .filter(|&[a, b]| group_of[a] != group_of[b])
                .map(|pair| (key_of(pair.map(|slot| floors[slot].key)), pair))
                .collect();
            let touches =
                contacts.resolve(&jobs, |&[a, b]| floors[a].outline.touches(&floors[b].outline));
            links.extend(jobs.iter().zip(touches).filter(|(_, it)| **it).map(|(job, _)| job.1));
            groups = deck::groups(floors.len(), links.iter().copied());
            for group in &groups {
                for &slot in group.iter() {
                    group_of[slot] = group[0];
                }
            }
        }
        groups
    }
}
