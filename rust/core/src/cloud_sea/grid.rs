//! One mesh of nested square grids, each with cells twice as large as the last. The shader centres
//! each on the camera, in steps of two cells, so that its vertices stay put on the sea.

use std::cmp::Reverse;

use glam::{IVec2, Vec2, Vec3, ivec2};

use super::dents;
use crate::mesh::Mesh;

pub const LEVELS: usize = 10;
/// Cells from a grid's centre to its edge.
pub const REACH: i32 = 32;

/// How far from the camera `levels` levels can reach, in metres.
pub fn extent(levels: usize) -> f32 {
    dents::CELL * (1 << (levels - 1)) as f32 * (REACH + 2) as f32
}

/// The fewest levels, from `finest` up, that reach `distance` from the camera on every side.
pub fn levels_to_reach(distance: f32, finest: usize) -> usize {
    let reach = |level: usize| dents::CELL * (1 << level) as f32 * (REACH - 2) as f32;
    (finest..LEVELS).find(|&level| reach(level) >= distance).unwrap_or(LEVELS - 1) + 1 - finest
}

/// A vertex has its cell in X and Z, and its level in Y. Far triangles come first, which is the
/// order in which a soft crest has to be blended over what lies behind it.
pub fn mesh(levels: usize) -> Mesh {
    let mut mesh = Mesh::default();
    for level in (0..levels).rev() {
        add_level(&mut mesh, level);
    }
    mesh
}

fn add_level(mesh: &mut Mesh, level: usize) {
    // The finer level lies 0 or 1 cell off centre. The hole is what it covers either way, and the
    // shader widens that by moving the rim.
    let hole = if level == 0 { 0..0 } else { 1 - REACH / 2..REACH / 2 };
    let mut cells: Vec<IVec2> = (-REACH..REACH)
        .flat_map(|z| (-REACH..REACH).map(move |x| ivec2(x, z)))
        .filter(|cell| !(hole.contains(&cell.x) && hole.contains(&cell.y)))
        .collect();
    cells.sort_by_key(|&cell| drawing_order(cell));

    let mut indices = rustc_hash::FxHashMap::default();
    for cell in cells {
        let mut corners = [ivec2(0, 0), ivec2(0, 1), ivec2(1, 1), ivec2(1, 0)].map(|corner| {
            let at = cell + corner;
            let position = Vec3::new(at.x as f32, level as f32, at.y as f32);
            *indices.entry(at).or_insert_with(|| mesh.add_vertex(position, Vec3::Y, Vec2::ZERO))
        });
        // A cell at the hole's corner folds flat only if its diagonal runs through that corner.
        let is_at_rim = |along: i32| (REACH / 2 - 1..=REACH / 2).contains(&along.abs());
        if level > 0 && cell.x * cell.y < 0 && is_at_rim(cell.x) && is_at_rim(cell.y) {
            corners.rotate_left(1);
        }
        mesh.add_quad(corners);
    }
}

/// Far before near along any line from the middle, and neighbours together, so that the GPU shades a
/// vertex about once: square bands from the outside in, each walked from its corners.
fn drawing_order(cell: IVec2) -> impl Ord {
    const BAND: i32 = 4;
    let away = (cell * 2 + 1).abs() / 2;
    let octant = (cell.x < 0, cell.y < 0, away.x < away.y);
    let (major, minor) = (away.max_element(), away.min_element());
    (Reverse(major / BAND), octant, Reverse(minor), Reverse(major))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_run_from_coarse_to_fine_and_face_up() {
        let mesh = mesh(3);
        mesh.assert_sound();
        assert_eq!(mesh.triangles.len(), 2 * (3 * 64 * 64 - 2 * 31 * 31));
        assert!(mesh.faces().is_sorted_by_key(|[corner, ..]| -corner.y));
    }

    #[test]
    fn a_small_vertex_cache_shades_each_vertex_about_once() {
        let (mesh, mut cache, mut shaded) = (mesh(LEVELS), std::collections::VecDeque::new(), 0);
        for vertex in mesh.triangles.as_flattened() {
            if !cache.contains(vertex) {
                cache.push_front(*vertex);
                cache.truncate(16);
                shaded += 1;
            }
        }
        let times = shaded as f32 / mesh.positions.len() as f32;
        assert!(times < 1.35, "each vertex is shaded {times} times");
    }
}
