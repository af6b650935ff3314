//! Sprays, clumps and masses of leaves.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use glam::{Affine2, Vec2, Vec3, vec2, vec3};

use super::picture::Picture;
use crate::mori::woods::sprays::LENGTH;
use crate::random::Random;

/// What the leaves of a species are painted from.
pub struct Foliage {
    /// One leaf.
    pub leaf: Picture,
    /// The leaf's length in metres.
    pub size: f32,
    /// In sRGB.
    pub twig_color: Vec3,
    /// From 0 for twigs that spread to 1 for those that hang.
    pub hang: f32,
}

/// A place on a spray's card, from how far along its diagonal it is and how far aside.
fn on_card(at: Vec2) -> Vec2 {
    vec2(at.x + at.y, 1.0 - at.x + at.y)
}

/// Takes UV, from its point `pivot`, to `at` with its top towards `up`, which is also its size.
fn placed(pivot: Vec2, at: Vec2, up: Vec2) -> Affine2 {
    Affine2::from_cols(up.perp(), -up, at) * Affine2::from_translation(-pivot)
}

impl Foliage {
    /// The side and the mipmaps of its spray, its clump and its mass.
    pub fn textures(&self) -> [(usize, Vec<u8>); 3] {
        let spray = self.spray(1024).mipmaps();
        let clump = self.clump(&spray).mipmaps();
        let mass = mass(&clump).mipmaps();
        [spray, clump, mass].map(|mipmaps| (mipmaps[0].side, Picture::mipmap_bytes(&mipmaps)))
    }

    /// The mipmaps of its spray alone.
    pub fn spray_bytes(&self, side: usize) -> Vec<u8> {
        Picture::mipmap_bytes(&self.spray(side).mipmaps())
    }

    /// The share of a spray's card, at its tip, that holds one leaf and nothing else.
    pub fn tip_share(size: f32) -> f32 {
        (1.1 * size / LENGTH).min(0.6)
    }

    fn spray(&self, side: usize) -> Picture {
        let (mut picture, mut random) =
            (Picture::clear(side, self.leaf.mean_color()), Random::new(2));
        let tip = 1.0 - Self::tip_share(self.size);
        let size = (1.0 - tip) / 1.1;
        // Where each leaf's stalk is, and the way to its tip.
        let mut leaves = Vec::new();
        for (index, twig) in self.twigs(tip, size, &mut random).into_iter().enumerate() {
            let radius = |at: usize| {
                (if index == 0 { 0.008 } else { 0.0045 }) * (1.0 - at as f32 / twig.len() as f32)
                    + 0.002
            };
            for (at, pair) in twig.windows(2).enumerate() {
                let ends = [pair[0], pair[0].lerp(pair[1], 1.08)].map(on_card);
                picture.line(ends, [at, at + 1].map(radius), self.twig_color);
                let is_last = at + 2 == twig.len();
                let turn = if at % 2 == 0 { 1.0 } else { -1.0 } * (0.8 - 0.4 * self.hang);
                for turn in [turn, 0.0, -turn].into_iter().take(if is_last { 3 } else { 1 }) {
                    let way = Vec2::from_angle(turn + random.within(-0.25..0.25))
                        .rotate(pair[1] - pair[0]);
                    leaves.push((pair[1], way.normalize() * size * random.within(0.75..1.05)));
                }
            }
        }
        let fits = |&(stalk, way): &(Vec2, Vec2)| {
            let is_inside = |share: f32, margin: f32| {
                let at = on_card(stalk + way * share);
                let to_tip = (vec2(tip, 1.0 - tip) - at) * vec2(1.0, -1.0);
                at.min(1.0 - at).min_element().min(to_tip.max_element()) > margin
            };
            is_inside(0.55, size * 0.36) && is_inside(1.0, 0.005)
        };
        leaves.retain(fits);
        // The last to be drawn lie on top, so they are the brightest, and the last to fall.
        let mut leaves: Vec<_> = leaves.into_iter().map(|leaf| (random.share(), leaf)).collect();
        leaves.sort_by(|a, b| a.0.total_cmp(&b.0));
        leaves.push((0.9, (Vec2::X * (tip + 0.04 * size), Vec2::X * size)));
        let mipmaps = self.leaf.clone().mipmaps();
        for (order, (stalk, way)) in leaves {
            let warmth = random.within(-0.05..0.05);
            let tint = vec3(1.0 + warmth, 1.0, 1.0 - warmth) * (0.8 + 0.36 * order);
            let place =
                placed(vec2(0.5, 1.0), on_card(stalk), on_card(stalk + way) - on_card(stalk));
            picture.stamp(&mipmaps, place, tint.extend(0.36 + 0.33 * order));
        }
        picture
    }

    /// Lines with a point for each leaf. The first is the stem.
    fn twigs(&self, tip: f32, size: f32, random: &mut Random) -> Vec<Vec<Vec2>> {
        let step = (size * 0.36).min(0.052);
        let count = (tip / step).ceil();
        let stem = |at: u32| vec2(at as f32 / count * tip, 0.012 * (at as f32 / count * TAU).sin());
        let mut twigs = vec![(0..=count as u32).map(stem).collect::<Vec<_>>()];
        // Where each side twig leaves the stem, its angle, and its length at most. The gaps between them
        // hide the shape of the card.
        let sides = [
            (0.13, 0.66, 0.5),
            (0.22, -0.85, 0.4),
            (0.38, 0.7, 0.22),
            (0.46, -0.6, 0.36),
            (0.62, 0.7, 0.3),
        ];
        for (start, turn, length) in sides {
            let mut turn: f32 = turn + random.within(-0.05..0.05);
            let mut twig = vec![stem((start * count) as u32)];
            while (twig.len() as f32) < length / step {
                let next = twig[twig.len() - 1] + Vec2::from_angle(turn) * step;
                if next.x + next.y.abs() > 1.0 - size * 1.1 {
                    break;
                }
                twig.push(next);
                turn *= 1.0 - step * (0.5 + 5.0 * self.hang);
            }
            if twig.len() > 1 {
                twigs.push(twig);
            }
        }
        twigs
    }

    fn clump(&self, spray: &[Picture]) -> Picture {
        let (mut picture, mut random) =
            (Picture::clear(512, self.leaf.mean_color()), Random::new(3));
        const COUNT: u8 = 30;
        for index in 0..COUNT {
            let order = f32::from(index) / f32::from(COUNT);
            let outward = Vec2::from_angle(f32::from(index) * 2.4);
            let middle = 0.5 + outward * (1.0 - order).sqrt() * random.within(0.24..0.35);
            let way = Vec2::from_angle(random.within(-0.7..0.7)).rotate(outward);
            let way = way.lerp(Vec2::Y, self.hang * 0.9).normalize_or(outward) * 0.4;
            // A spray's tip is at a corner of its card.
            let up = Vec2::from_angle(-TAU / 8.0).rotate(way) * FRAC_1_SQRT_2;
            let shade = 0.8 + 0.3 * order + random.within(-0.12..0.12);
            picture.stamp(
                spray,
                placed(Vec2::splat(0.5), middle, up),
                Vec3::splat(shade).extend(1.0),
            );
        }
        picture
    }
}

fn mass(clump: &[Picture]) -> Picture {
    let (mut picture, mut random) = (Picture::clear(256, clump[0].mean_color()), Random::new(4));
    // Each is lit from above, which shows the mass's billows.
    let lit = |picture: &Picture| {
        let mut picture = picture.clone();
        for (index, texel) in picture.texels.iter_mut().enumerate() {
            let depth = (index / picture.side) as f32 / picture.side as f32;
            *texel *= Vec3::splat(1.25 - 0.5 * depth).extend(1.0);
        }
        picture
    };
    let clump: Vec<Picture> = clump[1..].iter().map(lit).collect();
    const COUNT: u8 = 17;
    for index in 0..COUNT {
        let order = f32::from(index) / f32::from(COUNT);
        let middle =
            0.5 + Vec2::from_angle(f32::from(index) * 2.4) * (1.0 - order).powf(0.45) * 0.34;
        let up = Vec2::from_angle(random.within(-0.2..0.2)).rotate(Vec2::NEG_Y)
            * random.within(0.32..0.4);
        let shade = 0.9 + 0.16 * order + random.within(-0.06..0.06);
        picture.stamp(&clump, placed(Vec2::splat(0.5), middle, up), Vec3::splat(shade).extend(1.0));
    }
    picture
}
