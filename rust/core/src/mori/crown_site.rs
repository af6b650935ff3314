//! Where a crown grows.

use glam::Vec3;

use super::crown::{self, Skeleton};
use super::layout::Crown;
use super::memo::key_of;
use super::near::Near;
use super::piece::Piece;
use super::plan::{Built, Plan};
use crate::mesh::Ring;

/// What a crown grows from, and what it has to keep clear of.
pub struct CrownSite<'a> {
    plan: &'a Plan<'a>,
    crown: &'a Crown,
    pub foot: Ring,
    near: Near<'a>,
}

impl<'a> CrownSite<'a> {
    pub fn new(plan: &'a Plan, index: usize) -> Built<Self> {
        let crown = &plan.layout.crowns[index];
        let limb = crown
            .joint
            .and_then(|joint| plan.limbs.binary_search_by_key(&joint, |(_, limb)| limb.joint).ok());
        let foot =
            *plan.limbs[limb.ok_or("its parent has to be a joint at the end of a limb")?].1.end();
        let mut near = Near::default();
        if crown.transform.is_finite() {
            let (low, high) = crown::bounds(crown, foot.center);
            near =
                plan.some_near((low - Vec3::Y * plan.layout.settings.headroom, high), usize::MAX);
            near.houses.retain(|house| house.bounds.1.y > low.y);
            near.stairs.retain(|way| way.bounds.1.y > low.y);
        }
        Ok(Self { plan, crown, foot, near })
    }

    pub fn key(&self) -> u64 {
        let (near, settings) = (&self.near, &self.plan.layout.settings);
        let keys = near.decks.iter().map(|it| it.key).chain(near.stairs.iter().map(|it| it.key));
        let keys: Vec<u64> = keys.chain(near.houses.iter().map(|it| it.key)).collect();
        let own = Crown { name: String::new(), joint: None, ..*self.crown };
        key_of((own, self.foot, keys, &near.spans, settings.seed, settings.headroom))
    }

    fn obstacles(&self) -> impl Fn(Vec3, f32) -> bool {
        let (near, headroom) = (&self.near, self.plan.layout.settings.headroom);
        move |point, margin| {
            near.decks.iter().any(|deck| deck.blocks(point, headroom, margin))
                || near.spans.iter().any(|span| span.blocks(point, headroom, margin))
                || near.stairs.iter().any(|way| way.blocks(point, headroom + margin, margin))
                || near.is_in_house(point, margin)
        }
    }

    pub fn grow(&self) -> Built<Skeleton> {
        Skeleton::grow(self.crown, &self.foot, self.plan.layout.settings.seed, &self.obstacles())
    }

    pub fn build(&self) -> Built<Piece> {
        Ok(self.grow()?.build(self.crown, &self.obstacles()))
    }
}
