//! Where a crown grows.

use glam::Vec3;

use super::crown::{self, Skeleton};
use super::layout::Crown;
use super::memo::key_of;
use super::near::Near;
use super::piece::Piece;
use super::plan::{Built, MOST_NEAR, Plan};
use super::woods::{FALL, Form, Sapling};
use crate::mesh::Ring;

/// What a crown grows from, and what it has to keep clear of.
pub struct CrownSite<'a> {
    plan: &'a Plan<'a>,
    /// With the proportions of its species, if it has one.
    pub crown: Crown,
    form: Option<&'a Form>,
    pub foot: Ring,
    near: Near<'a>,
    /// The houses that its leaves might fall on, as rough bounds, so that most moves of one leave the tree as it is.
    roofs: Vec<(Vec3, Vec3)>,
}

impl<'a> CrownSite<'a> {
    pub fn new(plan: &'a Plan, index: usize) -> Built<Self> {
        let form = plan.tree_of_crown(index).map(|(_, it)| &plan.design.woods.species[it].form);
        let crown = &plan.layout.crowns[index];
        let crown = form.map_or_else(|| crown.clone(), |form| form.fit(crown));
        let limb = crown
            .joint
            .and_then(|joint| plan.limbs.binary_search_by_key(&joint, |(_, limb)| limb.joint).ok());
        let foot =
            *plan.limbs[limb.ok_or("its parent has to be a joint at the end of a limb")?].1.end();
        let (mut near, mut roofs) = (Near::default(), Vec::new());
        if crown.transform.is_finite() {
            let (low, high) = crown::bounds(&crown, foot.center);
            if form.is_some() {
                let below = plan.some_near((low - Vec3::Y * FALL, high), MOST_NEAR).houses;
                let rough = |(low, high): (Vec3, Vec3)| {
                    ((low / 4.0).floor() * 4.0, (high / 4.0).ceil() * 4.0)
                };
                roofs = below.iter().map(|house| rough(house.bounds)).collect();
            }
            let low =
                low - Vec3::Y * form.map_or(0.0, |form| form.strands * (high.y - low.y) * 0.8);
            near =
                plan.some_near((low - Vec3::Y * plan.layout.settings.headroom, high), usize::MAX);
            near.houses.retain(|house| house.bounds.1.y > low.y);
            near.stairs.retain(|way| way.bounds.1.y > low.y);
        }
        Ok(Self { plan, crown, form, foot, near, roofs })
    }

    pub fn key(&self) -> u64 {
        let (near, settings) = (&self.near, &self.plan.layout.settings);
        let keys = near.decks.iter().map(|it| it.key).chain(near.stairs.iter().map(|it| it.key));
        let keys: Vec<u64> = keys.chain(near.houses.iter().map(|it| it.key)).collect();
        let own = Crown { name: String::new(), joint: None, ..self.crown };
        let style = (settings.seed, settings.headroom, self.plan.design.woods.limb_collision);
        key_of((own, self.foot, keys, &near.spans, &self.roofs, style))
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

    pub fn is_near_house(&self, point: Vec3) -> bool {
        self.roofs.iter().any(|&(low, high)| point.clamp(low, high) == point)
    }

    pub fn grow(&self) -> Built<Skeleton> {
        let (seed, obstacles) = (self.plan.layout.settings.seed, self.obstacles());
        match self.form {
            Some(form) => Ok(form.branch(&self.crown, &self.foot, seed, &obstacles)?.skeleton),
            None => Skeleton::grow(&self.crown, &self.foot, seed, &obstacles),
        }
    }

    /// For a crown without a species.
    pub fn build(&self) -> Built<Piece> {
        Ok(self.grow()?.build(
            &self.crown,
            &self.obstacles(),
            self.plan.design.woods.limb_collision,
        ))
    }

    /// For one with a species, which grows from that limb of the tree.
    pub fn add_to(&self, sapling: &mut Sapling, limb: usize) -> Built<()> {
        let (seed, is_solid) =
            (self.plan.layout.settings.seed, self.plan.design.woods.limb_collision);
        sapling.add_crown((&self.crown, limb), seed, &self.obstacles(), is_solid)
    }
}
