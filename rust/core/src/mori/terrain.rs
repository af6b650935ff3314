//! The ground below a village, sampled where something is to stand on it.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, uvec2, vec3};

use super::memo::key_of;
use super::outline::Outline;

/// A patch has no more than this many cells along a side.
const MOST_CELLS: f32 = 64.0;
/// Gives the height of the ground below a point, if there is any.
pub type Probe<'a> = dyn FnMut(Vec3) -> Option<f32> + 'a;

/// The heights of the ground, sampled below each floor.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Terrain {
    /// Its height wherever nothing was found.
    pub level: f32,
    /// By floor.
    patches: BTreeMap<usize, Patch>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
struct Patch {
    origin: Vec2,
    cell: f32,
    columns: usize,
    heights: Vec<f32>,
}

impl Terrain {
    /// The ground's height at a point in X and Z, below the floor with this index.
    pub fn height(&self, floor: usize, at: Vec2) -> f32 {
        let Some(patch) = self.patches.get(&floor) else { return self.level };
        let last = uvec2(patch.columns as u32, (patch.heights.len() / patch.columns) as u32) - 1;
        let place = ((at - patch.origin) / patch.cell).max(Vec2::ZERO).min(last.as_vec2() - 1e-3);
        let (first, share) = (place.y as usize * patch.columns + place.x as usize, place.fract());
        let along = |first: usize| {
            patch.heights[first] + (patch.heights[first + 1] - patch.heights[first]) * share.x
        };
        along(first) + (along(first + patch.columns) - along(first)) * share.y
    }

    pub(super) fn key(&self, floor: usize) -> u64 {
        key_of((self.level, self.patches.get(&floor)))
    }

    /// Samples the ground below a floor, and `reach` beyond it.
    pub(super) fn add(
        &mut self,
        floor: usize,
        outline: &Outline,
        top: f32,
        reach: f32,
        probe: &mut Probe,
    ) {
        let (low, high) = outline.bounds();
        let cell = (((high - low).max_element() + 2.0 * reach) / MOST_CELLS).ceil();
        // On a fixed grid, so that a floor that is dragged asks for the same points again.
        let origin = ((low - reach) / cell).floor() * cell;
        let counts = ((high + reach - origin) / cell).ceil().as_uvec2().max(uvec2(1, 1)) + 1;
        let heights = (0..counts.x * counts.y).map(|index| {
            let at = origin + uvec2(index % counts.x, index / counts.x).as_vec2() * cell;
            // Beside the floor, a hill may be higher than it.
            let higher = (reach > 0.0).then_some(vec3(at.x, top + reach, at.y));
            probe(vec3(at.x, top, at.y)).or_else(|| probe(higher?)).unwrap_or(self.level)
        });
        let patch = Patch { origin, cell, columns: counts.x as usize, heights: heights.collect() };
        self.patches.insert(floor, patch);
    }
}
