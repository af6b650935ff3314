//! Lays out all stairs: each by itself, and then clear of those before it.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::site::{Bottom, Site};
use super::{Laid, Stairway, spiral, straight};
use crate::mori::clearance::{Arrival, Bounds};
use crate::mori::deck::lift;
use crate::mori::design::{Stair, StairKind};
use crate::mori::memo::{Memo, key_of};
use crate::mori::near::Near;
use crate::mori::plan::{Built, Plan};
use crate::mori::span::Landing;

const HIGHEST: f32 = 60.0;

/// What is remembered of each stair by itself, and of those that had to give way to another.
#[derive(Default)]
pub struct Stairs([Memo<Built<Arc<Stairway>>>; 2]);

/// A stair whose floors are known.
struct Order<'a> {
    stair: &'a Stair,
    /// Which of its two ends is the head.
    head: usize,
    /// Among the layout's, the upper first. On the ground it is the upper twice.
    floors: [usize; 2],
}

impl<'a> Order<'a> {
    fn new(plan: &Plan, stair: &'a Stair) -> Built<Self> {
        let floors = if stair.to_ground { [stair.floors[0]; 2] } else { stair.floors };
        let [from, to] = floors.map(|floor| plan.home(floor).map(|home| home.floor.index));
        let floors = [from?, to?];
        let [from, to] = floors.map(|floor| plan.deck_of(floor).height);
        let head = usize::from(to > from);
        let order = Self { stair, head, floors: [floors[head], floors[1 - head]] };
        match order.height(plan) {
            ..0.1 if stair.to_ground => Err("its floor is not above the ground"),
            ..0.1 => Err("its floors are at about the same height, so there is nothing to climb"),
            ..=HIGHEST => Ok(order),
            _ => Err("it would be over 60 m high"),
        }
    }

    fn height(&self, plan: &Plan) -> f32 {
        let [upper, lower] = self.floors.map(|floor| plan.deck_of(floor).height);
        let middle = plan.layout.floors[self.floors[0]].transform.translation.xz();
        let ground = || plan.design.scene.terrain.height(self.floors[0], middle);
        upper - if self.stair.to_ground { ground() } else { lower }
    }

    /// `level` is 0 for the top, and 1 for the bottom.
    fn landing<'p>(&self, plan: &'p Plan, level: usize) -> Landing<'p> {
        let (floor, end) = (self.floors[level], if level == 0 { self.head } else { 1 - self.head });
        plan.landing(plan.home(Some(floor)).expect("the floor is sound"), self.stair.ends[end])
    }

    /// Wherever it might come to lie.
    fn bounds(&self, plan: &Plan) -> Bounds {
        let ([top, bottom], height) =
            ([0, 1].map(|level| self.landing(plan, level)), self.height(plan));
        // Metres that it may reach beyond its floors, for each metre of height.
        let slope = match (self.stair.kind, self.stair.to_ground) {
            (StairKind::Spiral, _) => 0.0,
            (StairKind::Stairs, false) => 1.0,
            (StairKind::Stairs, true) | (StairKind::Ramp, false) => 2.5,
            (StairKind::Ramp, true) => 5.0,
        };
        let ((a, b), (c, d)) = (top.floor.bounds(), bottom.floor.bounds());
        let reach = height * slope + self.stair.width + 2.0;
        let low = lift(a.min(c) - reach, top.deck.height - height - 2.5);
        (low, lift(b.max(d) + reach, top.deck.height) + Vec3::Y * 3.0)
    }

    fn key(&self, plan: &Plan, near: &Near) -> u64 {
        let homes = self.floors.map(|floor| plan.home(Some(floor)).map(|home| home.floor.key));
        let decks = self.floors.map(|floor| plan.deck_of(floor).key);
        let ground = self.stair.to_ground.then(|| plan.design.scene.terrain.key(self.floors[0]));
        key_of((self.stair, homes, decks, ground, near.key))
    }

    fn at_site<T>(&self, plan: &Plan, near: &Near, work: impl FnOnce(&Site) -> T) -> T {
        let [top, lower] = [0, 1].map(|level| self.landing(plan, level));
        let ground = |at: Vec2| plan.design.scene.terrain.height(self.floors[0], at);
        let Stair { kind, width, to_ground, .. } = *self.stair;
        let bottom =
            if to_ground { Bottom::Ground(&ground, lower.chosen) } else { Bottom::Deck(lower) };
        work(&Site { kind, width, top, bottom, near })
    }

    fn lay(&self, plan: &Plan, near: &Near) -> Built<Arc<Stairway>> {
        let found = match self.stair.kind {
            StairKind::Spiral => self.at_site(plan, near, spiral::find).ok_or(
                "a spiral needs one floor above the other, with room on both for its ends",
            ),
            _ => self.at_site(plan, near, straight::find).ok_or(
                "no flight fits between its floors. Move them, make them larger, or try another kind",
            ),
        };
        found.map(Arc::new)
    }
}

impl Stairs {
    pub fn lay(&mut self, plan: &mut Plan) {
        let [alone, together] = &mut self.0;
        let design = plan.design;
        let orders: Vec<_> = design.stairs.iter().map(|stair| Order::new(plan, stair)).collect();
        let jobs: Vec<_> = (orders.iter().flatten())
            .map(|order| (order, plan.near(order.bounds(plan))))
            .map(|(order, near)| (order.key(plan, &near), (order, near)))
            .collect();
        // Few stairs meet another, so all are first laid out by themselves, in parallel.
        let mut ways = alone.resolve(&jobs, |(order, near)| order.lay(plan, near)).into_iter();
        let earlier = std::mem::take(together);
        for order in &orders {
            let laid = order.as_ref().map_err(|cause| *cause).and_then(|order| {
                let mut way = Built::clone(&ways.next().expect("each order has a way"))?;
                let others = Near {
                    floor_thickness: plan.layout.settings.floor_thickness,
                    stairs: plan.stairs_near(way.bounds),
                    ..Near::default()
                };
                let is_clear = |site: &Site| {
                    let is_in_way =
                        |end: &Arrival| others.is_in_way(lift(end.ahead(0.8), end.at.y), 0.3);
                    site.hindrance(&way).is_none() && !way.arrivals().iter().any(is_in_way)
                };
                // It clashes with an earlier one, and is laid out again with those in view.
                if !others.stairs.is_empty() && !order.at_site(plan, &others, is_clear) {
                    let near = plan.near(order.bounds(plan));
                    let key = order.key(plan, &near);
                    way = Built::clone(&together.carry(&earlier, key, || order.lay(plan, &near)))?;
                }
                let [upper, lower] =
                    order.floors.map(|floor| plan.home(Some(floor)).map(|it| it.deck));
                let lower = lower.ok().filter(|_| !order.stair.to_ground);
                Ok(Laid { way, upper: upper?, lower, starts_at_head: order.head == 0 })
            });
            plan.add_stair(laid);
        }
    }
}
