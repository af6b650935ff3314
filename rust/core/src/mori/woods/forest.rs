//! A forest: where its trees stand, and which are drawn finely.

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use super::sapling::Sapling;
use crate::mori::layout::{Crown, Joint};
use crate::mori::species::Form;
use crate::mori::tree;
use crate::mori::tree_levels::Tree;
use crate::random::Random;

/// In one forest.
pub const MAX_TREES: usize = 20_000;
/// The triangles of a tree at the middle level, and at the far one.
const BUDGETS: [usize; 2] = [760, 88];
/// How long a tree takes to change from one level to another, in seconds.
const FADE: f32 = 0.8;
/// A tree keeps its level until it is this much further away than one that wants it.
const LOYALTY: f32 = 1.15;

impl Form {
    /// A tree that stands on the origin.
    pub fn forest_tree(&self, seed: i64) -> Tree {
        let (radius, height) = (self.trunk.x, self.trunk.y);
        let root = Joint { position: Vec3::NEG_Y * 0.6 * radius, radius, ..Joint::default() };
        let position = vec3(0.1 * self.crookedness, 1.0, 0.0) * height;
        let top = Joint {
            parent: Some(0),
            position,
            radius: radius * 0.75,
            steps: 6,
            ..Joint::default()
        };
        let limbs = tree::limbs(&[root, top], 0.5, &mut Vec::new());
        let radii = vec3(5.0, 3.2, 5.0);
        let transform = Affine3A::from_scale_rotation_translation(
            radii,
            Quat::IDENTITY,
            position + Vec3::Y * radii.y * 0.8,
        );
        let crown = self.fit(&Crown { transform, attractors: 560, ..Crown::default() });
        let mut sapling = Sapling::new(self, limbs.iter().map(|limb| (limb, None)));
        sapling.add_crown((&crown, 0), seed, &|_, _| false, false).expect("nothing is in its way");
        sapling.add_roots(&|_, _| false);
        sapling.finish(|_| BUDGETS, &|_| false)
    }
}

/// One tree of a forest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Planted {
    /// Where it stands.
    pub foot: Vec3,
    /// How it is turned about its trunk.
    pub turn: f32,
    /// Multiplies its size.
    pub scale: f32,
    /// Its index among the forest's species.
    pub species: usize,
}

/// Spreads trees evenly but not regularly over the level ring between two radii. Each species keeps
/// mostly to groves of its own.
pub fn plant(count: usize, [inner, outer]: [f32; 2], species: usize, seed: i64) -> Vec<Planted> {
    let mut random = Random::new(seed as u64);
    let area = (outer * outer - inner * inner).max(0.0);
    let spacing = (std::f32::consts::PI * area / count.max(1) as f32).sqrt();
    // A sunflower's seeds lie evenly.
    let spot = |index: usize, count: usize, random: &mut Random| {
        let radius = (inner * inner + area * (index as f32 + 0.5) / count as f32).sqrt();
        let at =
            Vec2::from_angle((index as f64 * 2.399_963 % std::f64::consts::TAU) as f32) * radius;
        let aside = Vec2::from_angle(random.within(0.0..6.3)) * random.share() * spacing * 0.4;
        (at + aside).clamp_length(inner, outer.max(inner))
    };
    let grove_count = (count / 25).clamp(species, 200);
    let groves: Vec<Vec2> =
        (0..grove_count).map(|index| spot(index, grove_count, &mut random)).collect();
    let tree = |index: usize| {
        let at = spot(index, count, &mut random);
        let nearer = |a: &usize, b: &usize| {
            groves[*a].distance_squared(at).total_cmp(&groves[*b].distance_squared(at))
        };
        let grove = (0..groves.len()).min_by(nearer).filter(|_| random.share() < 0.75);
        Planted {
            foot: vec3(at.x, 0.0, at.y),
            turn: random.within(0.0..6.3),
            scale: random.within(0.75..1.25),
            species: grove.unwrap_or_else(|| random.index(species)) % species,
        }
    };
    (0..count).map(tree).collect()
}

/// How many of the nearest trees are drawn at each of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quotas {
    /// At the finest level.
    pub near: usize,
    /// The near ones included.
    pub middle: usize,
    /// With a shadow.
    pub shadows: usize,
}

/// The level of each tree, which changes gradually as the viewer moves.
#[derive(Default)]
pub struct Detail {
    /// For each tree, its level from 0 for near to 2 for far, and its shadow from 0 to 1.
    now: Vec<Vec2>,
    wanted: Vec<Vec2>,
    viewer: Option<Vec3>,
}

impl Detail {
    /// Returns whether anything has changed.
    pub fn advance(&mut self, trees: &[Planted], quotas: Quotas, viewer: Vec3, step: f32) -> bool {
        let moved = self
            .viewer
            .filter(|last| last.is_finite())
            .map_or(f32::INFINITY, |last| last.distance(viewer));
        if moved > 1.0 {
            self.viewer = Some(viewer);
            self.choose(trees, quotas, viewer);
        }
        if self.now == self.wanted {
            return false;
        }
        // After a teleport there is nothing to fade from.
        if moved > 20.0 {
            self.now.clone_from(&self.wanted);
        }
        for (now, wanted) in self.now.iter_mut().zip(&self.wanted) {
            *now = wanted.clamp(*now - step / FADE, *now + step / FADE);
        }
        true
    }

    fn choose(&mut self, trees: &[Planted], quotas: Quotas, viewer: Vec3) {
        self.wanted.resize(trees.len(), Vec2::new(2.0, 0.0));
        let rank = |(index, tree): (usize, &Planted)| {
            let middle = tree.foot + Vec3::Y * 5.0 * tree.scale;
            let Vec2 { x: level, y: shadow } = self.wanted[index];
            (middle.distance(viewer) * LOYALTY.powf(level - shadow), index)
        };
        let mut ranks: Vec<(f32, usize)> = trees.iter().enumerate().map(rank).collect();
        ranks.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (rank, (_, index)) in ranks.into_iter().enumerate() {
            let level = u8::from(rank >= quotas.near) + u8::from(rank >= quotas.middle);
            self.wanted[index] = Vec2::new(level.into(), f32::from(rank < quotas.shadows));
        }
    }

    /// How much of a tree shows at the near, middle and far levels, and in the shadows.
    pub fn shares(&self, tree: usize) -> [f32; 4] {
        let Vec2 { x: level, y: shadow } = self.now[tree];
        let [near, middle, far] =
            [0.0, 1.0, 2.0].map(|own: f32| (1.0 - (level - own).abs()).max(0.0));
        [near, middle, far, shadow]
    }
}
