//! A repeating picture of heaps upon heaps, too fine for the mesh, which the shader looks down into.

use glam::{IVec2, Vec2, ivec2};

use crate::random::Random;

pub const SIDE: usize = 512;
/// Heaps along the picture's side, and their share of its height.
const OCTAVES: [(i32, f32); 3] = [(11, 0.62), (26, 0.27), (59, 0.11)];
/// A slope of this many heights per side fills a channel. The shader has the same figure.
const STEEPEST: f32 = 48.0;

/// Four bytes to a pixel: the height, its slopes along X and Y, and how open it is to the sky.
pub fn picture() -> Vec<u8> {
    let mut random = Random::new(3);
    let octaves = OCTAVES.map(|(count, share)| {
        let heap = |_| (Vec2::new(random.share(), random.share()), random.within(0.6..1.0));
        (count, share, (0..count * count).map(heap).collect::<Vec<_>>())
    });
    let layers: Vec<[f32; 3]> = (0..SIDE * SIDE)
        .map(|pixel| {
            let at = Vec2::new((pixel % SIDE) as f32, (pixel / SIDE) as f32) / SIDE as f32;
            octaves.each_ref().map(|(count, _, heaps)| dome(at * *count as f32, *count, heaps))
        })
        .collect();
    let height = |x: usize, y: usize| {
        let layers = layers[y % SIDE * SIDE + x % SIDE];
        layers.iter().zip(&octaves).map(|(layer, (_, share, _))| layer * share).sum::<f32>()
    };
    let pixel = |pixel: usize| {
        let (x, y) = (pixel % SIDE + SIDE, pixel / SIDE + SIDE);
        let rise =
            Vec2::new(height(x + 1, y) - height(x - 1, y), height(x, y + 1) - height(x, y - 1));
        let slope = rise * SIDE as f32 / 2.0 / STEEPEST / 2.0 + 0.5;
        let [large, medium, small] = layers[pixel];
        [height(x, y), slope.x, slope.y, 0.45 * large + 0.35 * medium + 0.2 * small]
    };
    (0..SIDE * SIDE).flat_map(pixel).map(|value| (value * 255.0).round() as u8).collect()
}

/// From 0 to 1: the highest of the heaps round a point, one to a cell, melted together a little.
fn dome(point: Vec2, count: i32, heaps: &[(Vec2, f32)]) -> f32 {
    const SHARPNESS: f32 = 11.0;
    let mut sum = 0.0;
    for near in (0..9).map(|index| point.as_ivec2() + ivec2(index % 3 - 1, index / 3 - 1)) {
        let wrapped = near.rem_euclid(IVec2::splat(count));
        let (offset, top) = heaps[(wrapped.y * count + wrapped.x) as usize];
        sum += (SHARPNESS * (top - 1.5 * point.distance_squared(near.as_vec2() + offset))).exp();
    }
    ((sum + 1.0).ln() / SHARPNESS).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_picture_fills_its_range_and_has_no_seam() {
        let heights: Vec<u8> = picture().into_iter().step_by(4).collect();
        assert!(heights.iter().any(|&height| height < 40));
        assert!(heights.iter().any(|&height| height > 220));
        for line in 0..SIDE {
            assert!(heights[line].abs_diff(heights[SIDE * (SIDE - 1) + line]) < 30);
            assert!(heights[line * SIDE].abs_diff(heights[line * SIDE + SIDE - 1]) < 30);
        }
    }
}
