//! Square pictures, and stamping one onto another.

use glam::{Affine2, Vec2, Vec3, Vec4, Vec4Swizzles, vec2};
use rayon::prelude::*;

/// Alpha from this on hides what is below it.
const SOLID: f32 = 0.3;
const RANKS: usize = 2048;

/// Texels are sRGB and alpha, row by row from the top. Its side is a power of two.
#[derive(Clone)]
pub struct Picture {
    /// In texels.
    pub side: usize,
    /// There are `side` squared of them.
    pub texels: Vec<Vec4>,
}

impl Picture {
    /// The colour keeps dark fringes off what is drawn on it.
    pub(super) fn clear(side: usize, color: Vec3) -> Self {
        Self { side, texels: vec![color.extend(0.0); side * side] }
    }

    pub(super) fn painted(side: usize, paint: impl Fn(Vec2) -> Vec4 + Sync) -> Self {
        let texel = |index: usize| {
            paint((vec2((index % side) as f32, (index / side) as f32) + 0.5) / side as f32)
        };
        Self { side, texels: (0..side * side).into_par_iter().map(texel).collect() }
    }

    /// From four bytes to a texel.
    pub fn from_rgba8(side: usize, bytes: &[u8]) -> Self {
        let texel = |bytes: &[u8; 4]| Vec4::from(bytes.map(f32::from)) / 255.0;
        Self { side, texels: bytes.as_chunks().0.iter().map(texel).collect() }
    }

    /// Of what is not transparent.
    pub fn mean_color(&self) -> Vec3 {
        mean(self.texels.iter().copied()).xyz()
    }

    /// Draws over the texels within `bounds`, in UV. `paint` gives a colour and an alpha.
    pub(super) fn draw(&mut self, (low, high): (Vec2, Vec2), paint: impl Fn(Vec2) -> Vec4 + Sync) {
        let side = self.side as f32;
        let [low, high] =
            [low * side, high * side + 1.0].map(|it| it.min(Vec2::splat(side)).as_usizevec2());
        let rows = self.texels[low.y * self.side..high.y * self.side].par_chunks_mut(self.side);
        rows.enumerate().with_min_len(32).for_each(|(down, row)| {
            for (x, old) in row.iter_mut().enumerate().take(high.x).skip(low.x) {
                let new = paint((vec2(x as f32, (low.y + down) as f32) + 0.5) / side);
                if new.w > 0.0 {
                    let cover = (new.w / old.w.clamp(1e-3, SOLID)).min(1.0);
                    *old = old.lerp(new, cover).with_w(old.w.max(new.w));
                }
            }
        });
    }

    /// `place` takes the other's UV to this one's, and `tint` multiplies its texels.
    pub(super) fn stamp(&mut self, mipmaps: &[Self], place: Affine2, tint: Vec4) {
        let size = place.matrix2.determinant().abs().sqrt() * self.side as f32;
        let source = mipmaps.iter().rfind(|it| it.side as f32 >= size * 0.6).unwrap_or(&mipmaps[0]);
        let corners =
            [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|it| place.transform_point2(it));
        let bounds = corners
            .iter()
            .fold((Vec2::MAX, Vec2::MIN), |(low, high), &it| (low.min(it), high.max(it)));
        let back = place.inverse();
        self.draw(bounds, |at| source.sample(back.transform_point2(at)) * tint);
    }

    /// It is transparent beyond the middles of its outer texels.
    #[inline]
    fn sample(&self, at: Vec2) -> Vec4 {
        let (at, last) = (at * self.side as f32 - 0.5, (self.side - 1) as f32);
        if at.x < 0.0 || at.y < 0.0 || at.x >= last || at.y >= last {
            return Vec4::ZERO;
        }
        let (x, y) = (at.x as u32, at.y as u32);
        let first = y as usize * self.side + x as usize;
        let (across, texels) = (at.x - x as f32, &self.texels[first..first + self.side + 2]);
        let above = texels[0].lerp(texels[1], across);
        above.lerp(texels[self.side].lerp(texels[self.side + 1], across), at.y - y as f32)
    }

    fn halved(&self) -> Self {
        let side = self.side / 2;
        let texel = |index: usize| {
            let first = 2 * (index / side * self.side + index % side);
            mean([0, 1, self.side, self.side + 1].into_iter().map(|it| self.texels[first + it]))
        };
        Self {
            side,
            texels: (0..side * side).into_par_iter().with_min_len(4096).map(texel).collect(),
        }
    }

    /// Itself, and ever smaller copies down to one texel.
    pub(super) fn mipmaps(self) -> Vec<Self> {
        std::iter::successors(Some(self), |it| (it.side > 1).then(|| it.halved())).collect()
    }

    /// Mipmaps as RGBA bytes. For any threshold, as large a share of each is above it as of the first,
    /// so leaves neither thin out nor clot with distance.
    pub(super) fn mipmap_bytes(mipmaps: &[Self]) -> Vec<u8> {
        let rank = |texel: &Vec4| (texel.w.clamp(0.0, 1.0) * (RANKS - 1) as f32) as usize;
        // For each rank, the share of the texels that is below its middle.
        let shares = |picture: &Self| {
            let (mut counts, mut below) = (vec![0.0; RANKS], 0.0);
            for texel in &picture.texels {
                counts[rank(texel)] += 1.0;
            }
            let share = |count: f32| {
                below += count;
                (below - count / 2.0) / picture.texels.len() as f32
            };
            counts.into_iter().map(share).collect::<Vec<f32>>()
        };
        let (first, mut bytes) = (shares(&mipmaps[0]), Vec::new());
        for picture in mipmaps {
            let matched =
                |share: f32| first.partition_point(|&it| it < share) as f32 / (RANKS - 1) as f32;
            let alphas: Vec<f32> = shares(picture).into_iter().map(matched).collect();
            for texel in &picture.texels {
                // A few texels can only show the whole card, or none of it.
                let alpha = if picture.side > 4 && texel.w > 0.0 {
                    alphas[rank(texel)]
                } else {
                    texel.w * 1.5
                };
                bytes.extend(to_bytes(texel.with_w(alpha)));
            }
        }
        bytes
    }

    /// As four bytes to a texel.
    pub fn to_rgba8(&self) -> Vec<u8> {
        self.texels.iter().copied().flat_map(to_bytes).collect()
    }
}

fn to_bytes(texel: Vec4) -> [u8; 4] {
    (texel * 255.0 + 0.5).as_u8vec4().to_array()
}

/// Colours count by their alpha.
fn mean(texels: impl ExactSizeIterator<Item = Vec4>) -> Vec4 {
    let count = texels.len() as f32;
    let sum: Vec4 = texels.map(|texel| texel.with_w(1.0) * (texel.w + 1e-4)).sum();
    (sum.xyz() / sum.w).extend((sum.w / count - 1.01e-4).max(0.0))
}
