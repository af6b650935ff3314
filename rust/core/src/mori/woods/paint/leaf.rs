//! One leaf, with its stalk at the bottom of the picture.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use super::picture::Picture;
use crate::mori::species::LeafShape;
use crate::random::Random;

const SIDE: usize = 256;
const TEXEL: f32 = 1.0 / SIDE as f32;
const STALK: Vec2 = vec2(0.5, 1.0);

/// `turn` is from straight up.
fn way(turn: f32) -> Vec2 {
    vec2(turn.sin(), -turn.cos())
}

/// 0 at both ends and 1 at `widest`. A higher `sharpness` draws the ends out.
fn swell(along: f32, widest: f32, sharpness: f32) -> f32 {
    // The power moves `widest` to a half, where the sine peaks.
    (PI * along.powf(0.5f32.ln() / widest.ln())).sin().max(0.0).powf(sharpness)
}

impl Picture {
    /// A shape that is the same on both sides of a line. Both functions take the share of the way along
    /// it, and `color` also the distance aside. Widths are shares of its length.
    pub(super) fn blade(
        &mut self,
        [from, to]: [Vec2; 2],
        half_width: impl Fn(f32) -> f32 + Sync,
        color: impl Fn(f32, f32) -> Vec3 + Sync,
    ) {
        let (way, length) = (to - from).normalize_and_length();
        let widest = (0..=40).map(|step| half_width(step as f32 / 40.0)).fold(0.0, f32::max);
        let (margin, texels) = (widest * length * 1.1 + 0.004, length * self.side as f32);
        self.draw((from.min(to) - margin, from.max(to) + margin), |at| {
            let (along, aside) = ((at - from).dot(way) / length, way.perp_dot(at - from) / length);
            if !(0.0..=1.0).contains(&along) || aside.abs() * length > margin {
                return Default::default();
            }
            // The edge fades over two texels, so that it is smooth once it is cut out.
            let cover = ((half_width(along) - aside.abs()) * texels / 2.0 + 0.35).min(1.0);
            if cover > 0.0 { color(along, aside).extend(cover) } else { Default::default() }
        });
    }

    pub(super) fn line(&mut self, ends: [Vec2; 2], radii: [f32; 2], color: Vec3) {
        let length = ends[0].distance(ends[1]);
        let radius = |along: f32| (radii[0] + (radii[1] - radii[0]) * along) / length;
        self.blade(ends, radius, |along, aside| color * (1.0 + 0.25 * aside / radius(along)));
    }

    /// A blade with a midrib and `pairs` of side veins, between which it is quilted.
    fn veined(
        &mut self,
        ends: [Vec2; 2],
        pairs: f32,
        color: Vec3,
        half_width: impl Fn(f32) -> f32 + Sync,
    ) {
        let vein_color = color * vec3(1.2, 1.14, 1.05) + 0.04;
        self.blade(ends, &half_width, |along, aside| {
            // It is a whole number on a side vein. Those sweep towards the tip, and are a little
            // staggered.
            let phase =
                (along - aside.abs() * (0.75 + aside.abs())) * pairs + aside.signum() * 0.12;
            let to_side_vein = (phase - phase.round()).abs() / pairs;
            let line = |gap: f32, width: f32| ((width - gap) / (1.5 * TEXEL) + 0.5).clamp(0.0, 1.0);
            let vein =
                line(aside.abs(), 0.011 * (1.15 - along)).max(0.7 * line(to_side_vein, 0.005));
            let quilt = 0.05 * (phase * TAU).sin() + 0.05 * aside.signum();
            let rim = (aside.abs() / half_width(along).max(0.01)).min(1.0);
            (color * (0.95 + quilt + 0.1 * along - 0.2 * rim.powi(6))).lerp(vein_color, vein)
        });
    }
}

/// `color` is sRGB.
pub fn leaf(shape: LeafShape, color: Vec3) -> Picture {
    let (mut picture, mut random) = (Picture::clear(SIDE, color), Random::new(1));
    let (base, tip) = (vec2(0.5, 0.86), vec2(0.5, 0.02));
    // A sawtooth.
    let teeth = |along: f32, count: f32| (along * count).fract();
    if !matches!(shape, LeafShape::Blossom | LeafShape::Needles) {
        picture.line([STALK, vec2(0.5, 0.6)], [0.012, 0.009], color * vec3(1.2, 1.05, 0.9));
    }
    match shape {
        LeafShape::Lobed => picture.veined([vec2(0.5, 0.94), tip], 4.5, color, |along| {
            0.31 * swell(along, 0.62, 0.6)
                * (0.55 + 0.45 * (along * PI * 4.5).sin().abs().powf(0.7))
        }),
        LeafShape::Oval => {
            picture.veined([base, tip], 4.0, color, |it| 0.27 * swell(it, 0.44, 1.1))
        }
        LeafShape::Toothed => picture.veined([base, tip], 7.0, color, |along| {
            swell(along, 0.28, 1.0) * (0.35 + 0.05 * teeth(along, 15.0))
        }),
        LeafShape::Narrow => picture
            .veined([vec2(0.5, 0.95), tip], 7.0, color, |along| 0.085 * swell(along, 0.38, 0.85)),
        LeafShape::Palmate => {
            let heart = vec2(0.5, 0.66);
            for (turn, length) in [(2.0, 0.3), (1.3, 0.48), (0.62, 0.59), (0.0, 0.64)] {
                for side in [-1.0, 1.0] {
                    picture.veined(
                        [heart, heart + way(turn * side) * length],
                        6.0,
                        color,
                        |along| swell(along, 0.4, 1.15) * (0.16 + 0.025 * teeth(along, 11.0)),
                    );
                }
            }
        }
        LeafShape::Needles => add_needles(&mut picture, color, &mut random),
        LeafShape::Frond => add_frond(&mut picture, color, &mut random),
        LeafShape::Blossom => add_blossom(&mut picture, color, &mut random),
    }
    picture
}

fn add_needles(picture: &mut Picture, color: Vec3, random: &mut Random) {
    picture.line([STALK, vec2(0.5, 0.55)], [0.018, 0.014], vec3(0.36, 0.26, 0.18));
    for index in 0..38u8 {
        let along = f32::from(index) / 38.0;
        let side = if index % 2 == 0 { -1.0 } else { 1.0 };
        let from = vec2(0.5, 0.9 - 0.37 * along);
        let to =
            from + way(side * (1.1 - along) * random.within(0.55..1.1)) * random.within(0.42..0.52);
        let shade = random.within(0.75..1.2);
        picture.blade(
            [from, to],
            |it| 0.014 * (1.0 - it.powi(6)),
            |it, _| color * shade * (0.85 + 0.35 * it),
        );
    }
}

fn add_frond(picture: &mut Picture, color: Vec3, random: &mut Random) {
    for index in 0..=14u8 {
        let along = f32::from(index) / 14.0;
        let side = if index % 2 == 0 { -1.0 } else { 1.0 };
        let from = vec2(0.5, 0.92 - 0.62 * along);
        let length = if index == 14 { 0.28 } else { 0.52 - 0.3 * along } * random.within(0.85..1.0);
        let to = from + way(side * 0.75 * (1.0 - along.powi(8))) * length;
        // Each cord is made of overlapping scales.
        let scale = |along: f32| (along * length * 26.0).fract();
        let shade = random.within(0.85..1.12);
        picture.line([from, from - Vec2::Y * 0.06], [0.014; 2], color * 0.85);
        picture.blade(
            [from, to],
            |it| (0.016 + 0.02 * scale(it)) * (1.0 - it.powi(8)) / length,
            |it, _| color * shade * (0.72 + 0.25 * scale(it) + 0.35 * it),
        );
    }
}

fn add_blossom(picture: &mut Picture, color: Vec3, random: &mut Random) {
    let hearts = [vec2(0.27, 0.62), vec2(0.73, 0.58), vec2(0.48, 0.27)];
    let blush = color * vec3(0.9, 0.5, 0.62);
    for &heart in hearts.iter() {
        picture.line([STALK, heart], [0.012; 2], blush * 0.6);
    }
    for heart in hearts {
        let first = random.within(0.0..TAU);
        let turns =
            |count: u8| (0..count).map(move |it| first + f32::from(it) * TAU / f32::from(count));
        for turn in turns(5) {
            let shade = random.within(0.96..1.04);
            let petal = |along: f32, aside: f32| {
                let streak = 0.02 * (aside / (along + 0.1) * 30.0).cos();
                blush.lerp(color, (along * 2.6).min(1.0)).lerp(Vec3::ONE, 0.4 * along * along)
                    * (shade + streak)
            };
            picture.blade(
                [heart, heart + way(turn) * 0.25],
                |it| 0.36 * swell(it, 0.64, 0.6),
                petal,
            );
        }
        for end in turns(9).map(|turn| heart + way(turn + 0.3) * 0.085) {
            picture.line([heart, end], [0.004; 2], blush * 0.8);
            picture.line([end, end.lerp(heart, -0.25)], [0.009; 2], vec3(0.95, 0.8, 0.35));
        }
    }
}
