//! Nested square grids round the camera, each with cells twice as large as the last. A grid moves
//! by whole pairs of cells, so its vertices stay put on the sea.

use glam::{IVec2, Vec2, Vec3};

use super::dents;
use crate::mesh::Mesh;

pub const LEVELS: usize = 10;
/// Cells from a grid's centre to its edge.
pub const REACH: i32 = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    pub center: Vec2,
    pub cell: f32,
    /// Where the next finer level's centre is, in cells from this one's: each 0 or 1.
    pub hole: Option<IVec2>,
}

impl Level {
    pub fn around(camera: Vec2, index: usize) -> Self {
        let cell = dents::CELL * (1 << index) as f32;
        let snapped = |step: f32| (camera / step).floor() * step;
        let center = snapped(cell * 2.0);
        let hole = (index > 0).then(|| ((snapped(cell) - center) / cell).round().as_ivec2());
        Self { center, cell, hole }
    }
}

/// A grid of unit cells, without those that the finer level covers.
pub fn mesh(hole: Option<IVec2>) -> Mesh {
    let mut mesh = Mesh::default();
    for z in -REACH..=REACH {
        for x in -REACH..=REACH {
            mesh.add_vertex(Vec3::new(x as f32, 0.0, z as f32), Vec3::Y, Vec2::ZERO);
        }
    }
    let index = |x: i32, z: i32| ((z + REACH) * (2 * REACH + 1) + x + REACH) as u32;
    let covered = -REACH / 2..REACH / 2;
    for z in -REACH..REACH {
        for x in -REACH..REACH {
            if !hole.is_some_and(|hole| {
                covered.contains(&(x - hole.x)) && covered.contains(&(z - hole.y))
            }) {
                mesh.add_quad([index(x, z), index(x, z + 1), index(x + 1, z + 1), index(x + 1, z)]);
            }
        }
    }
    mesh
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn each_level_fills_the_hole_in_the_next(x in -1e4f32..1e4, z in -1e4f32..1e4, index in 1..LEVELS) {
            let [fine, coarse] = [index - 1, index].map(|index| Level::around(Vec2::new(x, z), index));
            let hole = coarse.hole.unwrap();
            prop_assert!(hole.min_element() >= 0 && hole.max_element() <= 1);
            prop_assert_eq!(coarse.center + hole.as_vec2() * coarse.cell, fine.center);
            prop_assert_eq!(mesh(coarse.hole).triangles.len() * 4, mesh(None).triangles.len() * 3);
        }
    }
}
