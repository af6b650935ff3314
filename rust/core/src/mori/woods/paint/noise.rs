//! Noise that repeats across a unit square.

use glam::{IVec2, Vec2, ivec2};

/// From 0 to 1, for a cell of a grid that repeats. It may be up to one repeat outside.
#[inline]
pub(super) fn chance(cell: IVec2, counts: IVec2, salt: u32) -> f32 {
    let wrapped =
        |at: i32, count: i32| (at + count * (i32::from(at < 0) - i32::from(at >= count))) as u32;
    let bits = (wrapped(cell.x, counts.x)
        | wrapped(cell.y, counts.y) << 10
        | (salt + counts.x as u32) << 20)
        .wrapping_mul(0x9e37_79b1);
    let bits = (bits ^ bits >> 15).wrapping_mul(0x85eb_ca77);
    ((bits ^ bits >> 13).wrapping_mul(0xc2b2_ae3d) >> 8) as f32 / (1 << 24) as f32
}

/// Smooth, from -0.5 to 0.5, with this many bumps across and along.
pub(super) fn noise(at: Vec2, across: i32, along: i32) -> f32 {
    let counts = ivec2(across, along);
    let at = at * counts.as_vec2();
    let cell = at.floor();
    let (cell, within) = (cell.as_ivec2(), at - cell);
    let weight = within * within * (3.0 - 2.0 * within);
    let row = |y: i32| {
        let (left, right) =
            (chance(cell + ivec2(0, y), counts, 0), chance(cell + ivec2(1, y), counts, 0));
        left + (right - left) * weight.x
    };
    let [near, far] = [row(0), row(1)];
    near + (far - near) * weight.y - 0.5
}
