//! Puts a tree of a species together, and makes its levels of detail.

use glam::Vec3;

use super::boughs::{Bough, Perch};
use super::light::Light;
use super::masses::{self, TRIANGLES_PER_MASS};
use super::sprays::{self, Spray};
use super::wood::Fineness;
use crate::mesh::Mesh;
use crate::mori::crown::{Obstacles, STANDABLE};
use crate::mori::layout::Crown;
use crate::mori::species::Form;
use crate::mori::tree::Limb;
use crate::mori::tree_levels::{Level, Tree, TreeMesh};
use crate::random::Random;

/// The area of a tree's cards is at most this many times that of a side of its leaves' bounds.
const MOST_LAYERS: f32 = 7.4;
/// The most masses that a level has, however large its tree.
const MOST_MASSES: usize = 1_500;
/// With this many sprays to a shadow card, its leaves have about their true size.
const SPRAYS_PER_SHADOW: usize = 12;

/// A tree that is being put together: its limbs first, and then what grows from them.
pub struct Sapling<'a> {
    form: &'a Form,
    /// The limbs come first.
    boughs: Vec<Bough>,
    sprays: Vec<Spray>,
    /// Above 1 where more leaves than usual have been asked for.
    lushness: f32,
    /// Of its roots and its thick branches.
    pub collision: Mesh,
}

impl<'a> Sapling<'a> {
    /// Each limb comes with the index of the earlier one that it grows from.
    pub fn new<'l>(form: &'a Form, limbs: impl Iterator<Item = (&'l Limb, Option<usize>)>) -> Self {
        let mut boughs: Vec<Bough> = Vec::new();
        for (limb, below) in limbs {
            boughs.push(Bough::of_limb(limb, below.map(|below| &boughs[below])));
        }
        Self { form, boughs, sprays: Vec::new(), lushness: 1.0, collision: Mesh::default() }
    }

    pub fn add_roots(&mut self, obstacles: Obstacles) {
        let roots = self.boughs[0].roots(self.form, obstacles);
        for root in roots.iter() {
            self.make_solid(root);
        }
        self.boughs.extend(roots);
    }

    /// `crown` has been fitted to the form. With `is_solid`, its thick branches have collision, and stay still.
    pub fn add_crown(
        &mut self,
        (crown, limb): (&Crown, usize),
        seed: i64,
        obstacles: Obstacles,
        is_solid: bool,
    ) -> Result<(), &'static str> {
        let foot = self.boughs[limb].end().ring;
        let mut branching = self.form.branch(crown, &foot, seed, obstacles)?;
        let still_radius = if is_solid { STANDABLE } else { foot.radius * 0.7 };
        let (branches, perches) = self.boughs[limb].branches(&branching.skeleton, still_radius);
        self.sprays.extend(self.form.sprays(
            &mut branching,
            &perches,
            crown.leaves.min(8.0),
            obstacles,
        ));
        self.lushness = self.lushness.max(self.form.leaf_density * crown.leaves);
        self.boughs[limb].lids[1] = false;
        for branch in branches.iter().filter(|_| is_solid) {
            self.make_solid(branch);
        }
        self.boughs.extend(branches);
        Ok(())
    }

    /// A ball of leaves round the end of a limb.
    pub fn add_tuft(&mut self, limb: usize, radius: f32) {
        let perch = Perch { position: self.boughs[limb].end().ring.center, sway: 0.0 };
        self.sprays.extend(sprays::tuft(perch, radius));
    }

    fn make_solid(&mut self, bough: &Bough) {
        let rings = bough.knots.iter().map(|knot| bough.plain(&knot.ring));
        let rings: Vec<_> = rings.take_while(|ring| ring.radius >= STANDABLE).collect();
        if rings.len() > 1 {
            self.collision.add_tube(&rings, 8, 1.0);
        }
    }

    /// `budgets` gives the most triangles of the middle level and of the far one, from the near one's.
    pub fn finish(
        &self,
        budgets: impl Fn(usize) -> [usize; 2],
        is_indoors: &dyn Fn(Vec3) -> bool,
    ) -> Tree {
        let cards: Vec<_> =
            self.sprays.iter().map(|spray| (spray.middle(), spray.area())).collect();
        let (light, mut near) = (Light::among(&cards), Level::default());
        for bough in &self.boughs {
            bough.add_to(&mut near.wood, Fineness::Full, &light);
        }
        let survivors = self.survivors(&light);
        for spray in survivors.iter() {
            spray.add_to(&mut near.leaves, &light);
        }
        let [middle, far] = budgets(near.triangle_count());
        let girth = self.boughs[0].knots[0].ring.radius;
        let middle = self.coarse(middle, Fineness::Coarse(0.12 + 0.06 * girth, 7), &light);
        let far = self.coarse(far, Fineness::Coarse(0.8 + 0.3 * girth, 3), &light);
        let falling = sprays::falling(&self.sprays, is_indoors);
        let counts = [survivors.len() / SPRAYS_PER_SHADOW, far.leaves.mesh.triangles.len() / 2];
        let shadows = counts.map(|count| masses::shadow(&survivors, count.clamp(3, MOST_MASSES)));
        let mut levels = [near, middle, far];
        for level in levels.iter_mut() {
            level.leaves.mesh.put_brightest_first();
        }
        Tree { species: 0, levels, falling, shadows }
    }

    /// As on a real tree, a dense crown loses the leaves in its deepest shade. They would cost as much to
    /// draw as the rest.
    fn survivors(&self, light: &Light) -> Vec<Spray> {
        let mut random = Random::new(self.sprays.len() as u64);
        let vigour =
            |spray: &Spray| (light.at(spray.middle()).openness * random.within(0.5..1.5), *spray);
        let mut sprays: Vec<(f32, Spray)> = self.sprays.iter().map(vigour).collect();
        sprays.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut room = MOST_LAYERS * self.lushness * light.size().element_product().powf(2.0 / 3.0);
        let has_room = |spray: &Spray| {
            room -= spray.area();
            room > 0.0
        };
        sprays.into_iter().map(|(_, spray)| spray).take_while(has_room).collect()
    }

    /// The boughs that show most get a share of the triangles, and the leaves get the rest.
    fn coarse(&self, budget: usize, fineness: Fineness, light: &Light) -> Level {
        let mut boughs: Vec<(f32, &Bough)> = self.boughs.iter().map(|it| (it.area(), it)).collect();
        boughs[1..].sort_by(|a, b| b.0.total_cmp(&a.0));
        // The trunk comes first, or a crown might float.
        boughs.sort_by_key(|(_, bough)| bough.flutes.is_none());
        // A bare tree has nothing else to be known by.
        let wood_budget = if self.sprays.is_empty() { budget.max(200) } else { budget * 9 / 20 };
        let mut wood = TreeMesh::default();
        for (_, bough) in boughs {
            let count = wood.mesh.triangles.len();
            if count > 17 && count + bough.triangle_count(fineness) > wood_budget {
                break;
            }
            bough.add_to(&mut wood, fineness, light);
        }
        let count = budget.saturating_sub(wood.mesh.triangles.len()) / TRIANGLES_PER_MASS;
        Level { wood, leaves: masses::build(&self.sprays, count.clamp(3, MOST_MASSES), light) }
    }
}
