//! Bark that repeats both ways, with its grain along V.

use glam::{IVec2, Vec2, Vec3, Vec4Swizzles, ivec2, vec2, vec3};

use super::noise::{chance, noise};
use super::picture::Picture;
use crate::mori::species::BarkPattern;

const SIDE: usize = 512;

/// How far inside its plate a point is, in cells, and the plate's own number from -0.5 to 0.5.
fn plates(at: Vec2, across: i32, along: i32) -> (f32, f32) {
    // Cellular noise: each cell has one seed, and a plate is all that is nearest to a seed. The
    // gap between the two nearest distances is 0 on a crack.
    let counts = ivec2(across, along);
    let at = at * counts.as_vec2();
    let (mut nearest, mut second, mut home) = (f32::MAX, f32::MAX, IVec2::ZERO);
    let first = at.floor().as_ivec2() - 1;
    for cell in (0..9).map(|it| first + ivec2(it % 3, it / 3)) {
        let seed = cell.as_vec2() + vec2(chance(cell, counts, 1), chance(cell, counts, 2));
        let distance = seed.distance(at);
        second = second.min(distance.max(nearest));
        if distance < nearest {
            (nearest, home) = (distance, cell);
        }
    }
    (second - nearest, chance(home, counts, 3) - 0.5)
}

/// GLSL's `smoothstep`.
fn ramp(value: f32, from: f32, to: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

impl BarkPattern {
    /// What its colour is multiplied by, and its height in centimetres.
    fn at(self, at: Vec2) -> (Vec3, f32) {
        let grit = 0.6 * noise(at, 150, 90) + noise(at, 64, 28);
        // Looking patterns up at a bent place keeps their lines from being straight.
        let bent =
            at + vec2(0.035 * noise(at, 7, 6) + 0.012 * noise(at, 22, 26), 0.02 * noise(at, 30, 9));
        let dashes =
            |least: f32| ramp(noise(bent, 14, 110) + 0.3 * noise(at, 40, 40), least, least + 0.1);
        let (shade, redness, height) = match self {
            Self::Furrowed => {
                let ((inside, ridge), (within, block)) =
                    (plates(bent, 13, 2), plates(bent, 13, 11));
                let (top, whole) =
                    (ramp(inside + 0.14 * grit, -0.04, 0.36), ramp(within, -0.03, 0.12));
                let shade =
                    (0.5 + 0.6 * top) * (0.84 + 0.16 * whole) + 0.1 * (ridge + block) + 0.22 * grit;
                (shade, 0.1 * (0.6 - top), 1.5 * top + 0.3 * whole + 0.3 * grit)
            }
            Self::Plates => {
                let ((inside, plate), (_, flake)) = (plates(bent, 11, 4), plates(bent, 30, 17));
                let top = ramp(inside + 0.12 * grit, -0.04, 0.26);
                let shade = (0.55 + 0.5 * top) * (1.0 + 0.14 * plate + 0.24 * flake) + 0.12 * grit;
                (shade, 0.16 * (flake + plate), top * (1.2 + 0.3 * flake) + 0.1 * grit)
            }
            Self::Fibrous => {
                let wavy = at.lerp(bent, 0.35);
                let strips = ramp(noise(wavy, 20, 2).abs(), 0.0, 0.14);
                let fibres = noise(wavy, 70, 3) + 0.7 * noise(wavy, 170, 8);
                (
                    0.66 + 0.4 * strips + 0.24 * fibres,
                    0.14 * noise(at, 24, 2),
                    0.8 * strips + 0.35 * fibres,
                )
            }
            Self::Papery => {
                let scars =
                    ramp(noise(bent, 4, 9) + 0.4 * noise(at, 18, 44) + 0.1 * grit, 0.33, 0.42);
                let marks = scars.max(0.7 * dashes(0.33));
                let shade = (1.02 + 0.1 * noise(at, 3, 30) + 0.03 * grit) * (1.0 - 0.76 * marks);
                (
                    shade,
                    0.05 * noise(at, 2, 14),
                    0.15 * noise(at, 3, 30) + marks * (0.3 * grit - 0.1),
                )
            }
            Self::Banded => {
                let (marks, bands) = (dashes(0.26), noise(bent, 3, 22));
                (
                    0.95 + 0.3 * bands + 0.5 * marks + 0.1 * grit,
                    0.15 * bands,
                    0.15 * marks + 0.3 * bands + 0.06 * grit,
                )
            }
            Self::Smooth => {
                let cracks = ramp(noise(bent, 24, 3).abs(), 0.0, 0.07);
                let patches = ramp(noise(bent, 6, 5) + 0.3 * grit, 0.1, 0.2);
                (
                    0.82 + 0.16 * cracks + 0.12 * patches + 0.12 * grit,
                    -0.04 * patches,
                    0.2 * cracks + 0.1 * grit,
                )
            }
        };
        (vec3(1.0 + redness, 1.0, 1.0 - redness) * shade, height)
    }
}

/// Its colours, and its normal map. `color` is sRGB.
pub fn bark(pattern: BarkPattern, color: Vec3) -> [Picture; 2] {
    // Alpha holds the height until the normals have been found from it.
    let mut colors = Picture::painted(SIDE, |at| {
        let (tint, height) = pattern.at(at);
        (color * tint).extend(height)
    });
    let normals = Picture::painted(SIDE, |at| {
        let at = (at * SIDE as f32).as_usizevec2();
        let height =
            |x: usize, y: usize| colors.texels[(at.y + y) % SIDE * SIDE + (at.x + x) % SIDE].w;
        // Two texels are about 0.45 cm. Green points towards lower V.
        let normal =
            vec3(height(SIDE - 1, 0) - height(1, 0), height(0, 1) - height(0, SIDE - 1), 0.45);
        (normal.normalize() * 0.5 + 0.5).extend(1.0)
    });
    for texel in &mut colors.texels {
        *texel = texel.xyz().extend(1.0);
    }
    [colors, normals]
}
