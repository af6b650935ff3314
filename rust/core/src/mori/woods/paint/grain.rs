//! The grain of boards, rope and plaster, which `mori_wood.gdshader` stretches to suit each.

use glam::{Vec2, vec4};

use super::noise::noise;
use super::picture::Picture;

const SIDE: usize = 256;
const BUMPS: i32 = 16;

/// The height, and its rise along U and V over the width of one bump.
fn bumps(at: Vec2, count: i32) -> (f32, Vec2) {
    let step = 0.5 / SIDE as f32;
    let height = |at: Vec2| noise(at, count, count);
    let rise = |axis: Vec2| height(at + axis * step) - height(at - axis * step);
    (height(at), Vec2::new(rise(Vec2::X), rise(Vec2::Y)) / (2.0 * step * count as f32))
}

/// Blue less alpha is the grain, so Godot's blank normal map stands for smooth wood.
pub fn grain() -> Picture {
    Picture::painted(SIDE, |at| {
        let ((coarse, coarse_rise), (fine, fine_rise)) = (bumps(at, BUMPS), bumps(at, 3 * BUMPS));
        let rise = (coarse_rise + 0.5 * fine_rise) / 3.0;
        vec4(-rise.x, rise.y, coarse, -0.5 * fine) + 0.5
    })
}

#[cfg(test)]
mod tests {
    use glam::Vec4;

    use super::*;

    #[test]
    fn it_repeats_with_no_seam_and_is_smooth_from_afar() {
        let texels = grain().texels;
        let mean = texels.iter().sum::<Vec4>() / texels.len() as f32;
        assert!(mean.abs_diff_eq(Vec4::splat(0.5), 0.03), "{mean}");
        let step = |from: usize, to: usize| (texels[from].z - texels[to].z).abs();
        for index in 0..SIDE {
            assert!(step(index * SIDE, index * SIDE + SIDE - 1) < 0.02);
            assert!(step(index, (SIDE - 1) * SIDE + index) < 0.02);
        }
    }
}
