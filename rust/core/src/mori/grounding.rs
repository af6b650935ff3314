//! Asks for the ground wherever a design needs it.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3Swizzles};

use super::deck::{Index, lift};
use super::design::{Design, StairKind};
use super::layout::{Floor, Layout};
use super::outline::Outline;
use super::plan::MOST_NEAR;
use super::supports::STRUT_REACH;
use super::terrain::Probe;
use super::tree::{self, Limb};

/// A tree's foot is this far below the ground, and as far again for each metre of its radius.
const BURIED: f32 = 0.3;

impl Design {
    /// Finds the ground for stairs that go down to it and, with `stand_on_terrain`, for posts and trees.
    pub fn find_ground(&mut self, probe: &mut Probe) {
        let mut slopes: BTreeMap<usize, f32> = BTreeMap::new();
        if self.look.stand_on_terrain {
            self.plant_trees(probe);
            slopes.extend(self.floors_beyond_trunks().into_iter().map(|floor| (floor, 0.0)));
        }
        for stair in self.stairs.iter().filter(|stair| stair.to_ground) {
            let Some(floor) = stair.floors[0] else { continue };
            // Metres out for each metre down, with some to spare for ground that falls away.
            let slope = match stair.kind {
                StairKind::Spiral => 0.15,
                StairKind::Stairs => 2.5,
                StairKind::Ramp => 5.5,
            };
            slopes.entry(floor).and_modify(|most| *most = most.max(slope)).or_insert(slope);
        }
        let terrain = &mut self.scene.terrain;
        for (index, slope) in slopes {
            let Some(floor) = self.layout.floors.get(index) else { continue };
            let Ok(outline) = Outline::of_floor(floor) else { continue };
            let (middle, top) = (floor.transform.translation.xz(), floor.transform.translation.y);
            let top = top.floor() - 1.0;
            let depth = top - probe(lift(middle, top)).unwrap_or(terrain.level);
            terrain.add(index, &outline, top, slope * (depth.clamp(0.0, 100.0) + 3.0), probe);
        }
    }

    /// Those that may need posts.
    fn floors_beyond_trunks(&self) -> Vec<usize> {
        let Layout { floors, joints, settings, .. } = &self.layout;
        let limbs = tree::limbs(joints, settings.gnarl, &mut Vec::new());
        let index = Index::new(limbs.iter().map(Limb::bounds));
        let is_held = |floor: &Floor| {
            let Ok(outline) = Outline::of_floor(floor) else { return true };
            let ((low, high), level) = (outline.bounds(), floor.transform.translation.y - 1.0);
            let near = index.some_near((lift(low, level), lift(high, level)), MOST_NEAR);
            near.into_iter().filter_map(|limb| limbs[limb].trunk_at(level)).any(|trunk| {
                let is_in_reach = |[corner, _]: [Vec2; 2]| {
                    corner.distance(trunk.center) < trunk.radius + STRUT_REACH + 0.5
                };
                outline.contains(trunk.center) && outline.edges().all(is_in_reach)
            })
        };
        (0..floors.len()).filter(|&floor| !is_held(&floors[floor])).collect()
    }

    /// Moves each root up or down to the ground that is below its first limb.
    fn plant_trees(&mut self, probe: &mut Probe) {
        let joints = &mut self.layout.joints;
        let mut tops = vec![f32::INFINITY; joints.len()];
        for joint in joints.iter() {
            let top = joint.parent.and_then(|parent| tops.get_mut(parent));
            if let Some(top) = top {
                *top = top.min(joint.position.y);
            }
        }
        for (root, top) in joints.iter_mut().zip(tops) {
            let from = root.position.with_y(top);
            if root.parent.is_none()
                && top > root.position.y
                && from.is_finite()
                && let Some(ground) = probe(from)
            {
                root.position.y = ground - BURIED * (1.0 + root.radius);
            }
        }
    }
}
