//! Lays out all bridges and ladders: each by itself, then clear of each other, and then checked.

use std::sync::Arc;

use glam::Vec3Swizzles;

use super::abutment::Mouth;
use super::deck::{Deck, Floor, Index, lift};
use super::hindrance::{self, Surroundings};
use super::layout::{Fault, Kind, Layout, Marker, is_in_range};
use super::memo::{Memo, key_of};
use super::plan::{Built, Plan};
use super::span::{Landing, Span};

/// A way is checked against no more than this many of each kind of thing, so that a heap stays quick.
const MOST_NEAR: usize = 64;

#[derive(Default)]
pub struct Ways {
    spans: Memo<Built<Span>>,
    hindrances: Memo<Option<&'static str>>,
}

/// What ways are laid between.
pub struct Ground<'a> {
    pub layout: &'a Layout,
    /// Each of the layout's floors, if it is sound, and its deck.
    pub homes: &'a [Option<(&'a Floor, usize)>],
    pub decks: &'a [(u64, Arc<Deck>)],
}

impl Ground<'_> {
    fn ends_of(&self, index: usize) -> Built<[(&Floor, usize); 2]> {
        let [from, to] = self.layout.bridges[index].floors.map(|floor| {
            let home = floor.and_then(|floor| self.homes.get(floor));
            home.ok_or("it needs a from_floor and a to_floor under the same generator")?
                .ok_or("one of its floors is faulty")
        });
        Ok([from?, to?])
    }

    fn key_of(&self, index: usize) -> u64 {
        let keys =
            |ends: [(&Floor, usize); 2]| ends.map(|(floor, deck)| (floor.key, self.decks[deck].0));
        let thickness = self.layout.settings.floor_thickness;
        key_of((&self.layout.bridges[index], self.ends_of(index).map(keys), thickness))
    }

    fn span(&self, index: usize, is_free: &dyn Fn(usize, Mouth) -> bool) -> Built<Span> {
        let (bridge, ends) = (&self.layout.bridges[index], self.ends_of(index)?);
        let landings = [0, 1].map(|end| {
            let (floor, deck) = ends[end];
            let place = |point| {
                self.layout.floors[floor.index].transform.transform_point3(lift(point, 0.0))
            };
            let chosen = bridge.ends[end].map(place).filter(|&point| is_in_range(point));
            Landing {
                floor: &floor.outline,
                deck: &self.decks[deck].1,
                chosen: chosen.map(|point| point.xz()),
            }
        });
        Span::new(bridge, landings, self.layout.settings.floor_thickness, is_free)
    }

    /// Ladders keep their places, and each bridge gives way to them and to those before it.
    fn part(&self, spans: &mut [Option<(Span, [usize; 2])>]) {
        let mut mouths: Vec<Vec<Mouth>> = vec![Vec::new(); self.decks.len()];
        for kind in [Kind::Ladder, Kind::Bridge] {
            let all =
                spans.iter_mut().enumerate().filter_map(|(index, it)| Some((index, it.as_mut()?)));
            for (index, (span, decks)) in all.filter(|(_, (span, _))| span.kind == kind) {
                let is_free = |end: usize, mouth: Mouth| {
                    mouths[decks[end]].iter().rev().take(MOST_NEAR).all(|it| mouth.is_clear_of(it))
                };
                if kind == Kind::Bridge && !(0..2).all(|end| is_free(end, span.mouth(end))) {
                    let moved = self.span(index, &is_free).ok().filter(|it| it.hindrance.is_none());
                    *span = moved.unwrap_or(*span);
                }
                (0..2).for_each(|end| mouths[decks[end]].push(span.mouth(end)));
            }
        }
    }
}

impl Ways {
    /// For each of the layout's bridges, with the decks that it joins.
    pub fn lay(
        &mut self,
        ground: &Ground,
        faults: &mut Vec<Fault>,
    ) -> Vec<Option<(Span, [usize; 2])>> {
        let indices = 0..ground.layout.bridges.len();
        let jobs: Vec<_> = indices.map(|index| (ground.key_of(index), index)).collect();
        let spans = self.spans.resolve(&jobs, |&index| ground.span(index, &|_, _| true));
        let joined = |(index, span): (usize, Arc<Built<Span>>)| {
            let report = |cause| faults.push(Fault { marker: Marker::Bridge(index), cause });
            Some(((*span).map_err(report).ok()?, ground.ends_of(index).ok()?.map(|(_, deck)| deck)))
        };
        let mut spans: Vec<_> = spans.into_iter().enumerate().map(joined).collect();
        ground.part(&mut spans);
        spans
    }

    /// Notes in each span what keeps it from being walked.
    pub fn check(&mut self, plan: &mut Plan, limbs: &Index) {
        let floor_thickness = plan.layout.settings.floor_thickness;
        let laid: Vec<&(Span, [usize; 2])> = plan.spans.iter().flatten().collect();
        let spans = Index::new(laid.iter().map(|(span, _)| span.bounds()));
        let decks = Index::new(plan.decks.iter().map(|(_, deck)| {
            (
                lift(deck.bounds.0, deck.height - floor_thickness),
                lift(deck.bounds.1, deck.height + 1.0),
            )
        }));
        let job = |(index, &&(span, own)): (usize, &&(Span, [usize; 2]))| {
            let [limbs, decks, spans] =
                [limbs, &decks, &spans].map(|it| it.some_near(span.bounds(), MOST_NEAR));
            let others = spans.into_iter().filter(|&other| other != index);
            let around = Surroundings {
                limbs: limbs.iter().map(|&limb| &plan.limbs[limb].1).collect(),
                decks: decks
                    .iter()
                    .map(|&deck| (&*plan.decks[deck].1, own.contains(&deck)))
                    .collect(),
                spans: others.map(|other| laid[other].0).collect(),
                floor_thickness,
            };
            let keys = limbs.iter().map(|&limb| plan.limbs[limb].0);
            let keys: Vec<u64> = keys.chain(decks.iter().map(|&deck| plan.decks[deck].0)).collect();
            (key_of((span, keys, &around.spans, floor_thickness)), (span, around))
        };
        let jobs: Vec<_> = laid.iter().enumerate().map(job).collect();
        let found = self.hindrances.resolve(&jobs, |(span, around)| hindrance::find(span, around));
        for ((span, _), found) in plan.spans.iter_mut().flatten().zip(found) {
            span.hindrance = found.or(span.hindrance);
        }
    }
}
