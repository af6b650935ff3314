//! The trees that have a species, each with the limbs and crowns that it is made of.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use super::crown_site::CrownSite;
use super::memo::key_of;
use super::near::Near;
use super::piece::Piece;
use super::plan::{Built, MOST_NEAR, Plan};
use super::tree::Limb;
use super::woods::{Form, Sapling, Tree};

pub struct TreeSite<'a> {
    plan: &'a Plan<'a>,
    species: usize,
    /// Each with its key.
    limbs: Vec<&'a (u64, Limb)>,
    /// Each with its index in the layout.
    pub crowns: Vec<(usize, Built<CrownSite<'a>>)>,
    /// What its roots might meet.
    below: Near<'a>,
}

impl<'a> TreeSite<'a> {
    /// By their roots' joints.
    pub fn all(plan: &'a Plan) -> BTreeMap<usize, Self> {
        let mut sites: BTreeMap<usize, Self> = BTreeMap::new();
        for limb in &plan.limbs {
            let Some((root, species)) = plan.trees[limb.1.joint] else { continue };
            let site = || {
                let foot = limb.1.rings[0];
                let reach =
                    foot.radius * (plan.design.woods.species[species].form.root_spread + 1.0);
                let below = plan.some_near((foot.center - reach, foot.center + reach), MOST_NEAR);
                Self { plan, species, limbs: Vec::new(), crowns: Vec::new(), below }
            };
            sites.entry(root).or_insert_with(site).limbs.push(limb);
        }
        for index in 0..plan.layout.crowns.len() {
            let site = plan.tree_of_crown(index).and_then(|(root, _)| sites.get_mut(&root));
            if let Some(site) = site {
                site.crowns.push((index, CrownSite::new(plan, index)));
            }
        }
        sites
    }

    fn form(&self) -> &'a Form {
        &self.plan.design.woods.species[self.species].form
    }

    /// Where among its limbs the one that ends at a joint is.
    fn limb_to(&self, joint: Option<usize>) -> Option<usize> {
        self.limbs.binary_search_by_key(&joint?, |(_, limb)| limb.joint).ok()
    }

    pub fn key(&self) -> u64 {
        let joints = &self.plan.layout.joints;
        let limbs: Vec<_> =
            self.limbs.iter().map(|(key, limb)| (key, joints[limb.joint].foliage)).collect();
        let crowns: Vec<_> =
            self.crowns.iter().map(|(_, site)| site.as_ref().map(CrownSite::key)).collect();
        key_of((self.species, self.form(), limbs, crowns, self.below.key))
    }

    pub fn build(&self) -> Piece {
        let joints = &self.plan.layout.joints;
        let limbs =
            self.limbs.iter().map(|(_, limb)| (limb, self.limb_to(joints[limb.joint].parent)));
        let (mut sapling, mut piece) = (Sapling::new(self.form(), limbs), Piece::default());
        for (index, (_, limb)) in self.limbs.iter().enumerate() {
            piece.collision.append(&limb.build().collision);
            if joints[limb.joint].foliage > 0.0 {
                sapling.add_tuft(index, joints[limb.joint].foliage);
            }
        }
        for (number, (_, site)) in self.crowns.iter().enumerate() {
            let grown = site.as_ref().map_err(|cause| *cause).and_then(|site| {
                let limb = self.limb_to(site.crown.joint).expect("a site has a limb");
                site.add_to(&mut sapling, limb)
            });
            piece.crown_faults.extend(grown.err().map(|cause| (number, cause)));
        }
        let below = &self.below;
        sapling.add_roots(&|point, margin| {
            below.is_in_way(point, margin)
                || below.is_in_house(point, margin)
                || below.decks.iter().any(|deck| deck.blocks(point, 2.0, margin))
        });
        piece.collision.append(&sapling.collision);
        let sites = || self.crowns.iter().filter_map(|(_, site)| site.as_ref().ok());
        let is_indoors = |point: Vec3| sites().any(|site| site.is_near_house(point));
        let tree = sapling.finish(|near| [near / 10, near / 100], &is_indoors);
        piece.trees.push(Arc::new(Tree { species: self.species, ..tree }));
        piece
    }
}
