//! Lays out all bridges and ladders: each by itself, then clear of each other, and then checked.

use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles};

use super::abutment::Mouth;
use super::deck::lift;
use super::hindrance;
use super::layout::{Fault, Kind, Marker, is_in_range};
use super::memo::{Memo, key_of};
use super::plan::{Built, Home, MOST_NEAR, Plan};
use super::span::{Landing, Span};

#[derive(Default)]
pub struct Ways {
    spans: Memo<Built<Span>>,
    hindrances: Memo<Option<&'static str>>,
}

impl Plan<'_> {
    /// A floor as the place where a way ends, with the point that the user chose in its X and Z.
    pub fn landing<'p>(&'p self, home: &'p Home, chosen: Option<Vec2>) -> Landing<'p> {
        let place = self.layout.floors[home.floor.index].transform;
        let chosen = chosen.map(|point| place.transform_point3(lift(point, 0.0)));
        Landing {
            floor: &home.floor.outline,
            deck: &self.decks[home.deck],
            chosen: chosen.filter(|&point| is_in_range(point)).map(|point| point.xz()),
        }
    }

    fn ends_of(&self, index: usize) -> Built<[&Home; 2]> {
        let [from, to] = self.layout.bridges[index].floors.map(|floor| self.home(floor));
        Ok([from?, to?])
    }

    fn span_key(&self, index: usize) -> u64 {
        let keys = |ends: [&Home; 2]| ends.map(|home| (home.floor.key, self.decks[home.deck].key));
        let thickness = self.layout.settings.floor_thickness;
        key_of((&self.layout.bridges[index], self.ends_of(index).map(keys), thickness))
    }

    fn span(&self, index: usize, is_free: &dyn Fn(usize, Mouth) -> bool) -> Built<Span> {
        let (bridge, ends) = (&self.layout.bridges[index], self.ends_of(index)?);
        let landings = [0, 1].map(|end| self.landing(ends[end], bridge.ends[end]));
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
                for end in 0..2 {
                    mouths[decks[end]].push(span.mouth(end));
                }
            }
        }
    }
}

impl Ways {
    pub fn lay(&mut self, plan: &mut Plan) {
        let jobs: Vec<_> =
            (0..plan.layout.bridges.len()).map(|index| (plan.span_key(index), index)).collect();
        let spans = self.spans.resolve(&jobs, |&index| plan.span(index, &|_, _| true));
        let mut faults = Vec::new();
        let joined = |(index, span): (usize, Arc<Built<Span>>)| {
            let report = |cause| faults.push(Fault { marker: Marker::Bridge(index), cause });
            Some(((*span).map_err(report).ok()?, plan.ends_of(index).ok()?.map(|home| home.deck)))
        };
        let mut spans: Vec<_> = spans.into_iter().enumerate().map(joined).collect();
        plan.part(&mut spans);
        plan.set_spans(spans);
        plan.faults.extend(faults);
        self.check(plan);
    }

    /// Notes in each span what keeps it from being walked.
    fn check(&mut self, plan: &mut Plan) {
        let job = |&(span, own): &(Span, [usize; 2])| {
            let mut near = plan.near(span.bounds());
            let itself = near.spans.iter().position(|other| *other == span);
            if let Some(itself) = itself {
                near.spans.remove(itself);
            }
            (key_of((span, near.key)), (span, own.map(|deck| plan.decks[deck].key), near))
        };
        let jobs: Vec<_> = plan.spans.iter().flatten().map(job).collect();
        let found =
            self.hindrances.resolve(&jobs, |(span, own, near)| hindrance::find(span, *own, near));
        for ((span, _), found) in plan.spans.iter_mut().flatten().zip(found) {
            span.hindrance = found.or(span.hindrance);
        }
    }
}
