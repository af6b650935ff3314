//! Rolling value noise.

use glam::{DVec3, UVec3, Vec2, Vec3};

/// The noise repeats after this many cells, so that its drift can be kept small and exact.
const PERIOD: u32 = 1024;

/// The top of a sea at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Waves {
    /// Multiplies the noise. It is about the distance from a trough to a crest, in metres.
    pub height: f32,
    /// How many of the largest waves there are to a metre.
    pub scale: f32,
    /// How far the noise has moved, from [`drift`].
    pub drift: Vec3,
}

/// How far the noise has moved after `time` seconds. It wraps, so that it never loses precision.
pub fn drift(speed: Vec3, time: f64) -> Vec3 {
    (speed.as_dvec3() * time).rem_euclid(DVec3::splat(PERIOD.into())).as_vec3()
}

impl Waves {
    /// The height above the sea's level at a point in X and Z.
    pub fn height_at(&self, position: Vec2) -> f32 {
        let point = Vec3::new(position.x, 0.0, position.y) * self.scale + self.drift;
        let fbm = noise(point) / 2.0 + noise(point * 2.0) / 4.0 + noise(point * 4.0) / 8.0;
        (fbm - 0.5) * self.height
    }
}

/// From 0 to 1, with a cell to each unit.
pub(super) fn flat_noise(point: Vec2) -> f32 {
    noise(Vec3::new(point.x, 0.0, point.y))
}

fn hash(corner: UVec3) -> f32 {
    let UVec3 { x, y, z } = corner & (PERIOD - 1);
    let mut bits = (x | y << 10 | z << 20).wrapping_mul(0x9E37_79B1);
    bits = (bits ^ bits >> 15).wrapping_mul(0x85EB_CA77);
    bits = (bits ^ bits >> 13).wrapping_mul(0xC2B2_AE3D);
    (bits >> 8) as f32 / (1 << 24) as f32
}

fn noise(point: Vec3) -> f32 {
    let floor = point.floor();
    let cell = floor.as_ivec3().as_uvec3();
    let within = point - floor;
    let weight = within * within * (3.0 - 2.0 * within);
    let mix = |from: f32, to: f32, weight: f32| from + (to - from) * weight;
    let corner = |x, y, z| hash(cell.wrapping_add(UVec3::new(x, y, z)));
    let edge = |y, z| mix(corner(0, y, z), corner(1, y, z), weight.x);
    let face = |z| mix(edge(0, z), edge(1, z), weight.y);
    mix(face(0), face(1), weight.z)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waves_fill_their_range_and_are_smooth() {
        let waves = Waves { height: 8.0, scale: 0.1, drift: Vec3::splat(0.3) };
        let heights: Vec<f32> =
            (-9000..9000).map(|i| waves.height_at(Vec2::new(0.05, 0.03) * i as f32)).collect();
        assert!(heights.iter().all(|height| (-4.0..=3.0).contains(height)));
        assert!(
            heights.iter().any(|&height| height > 1.0)
                && heights.iter().any(|&height| height < -2.0)
        );
        assert!(heights.windows(2).all(|pair| approx::abs_diff_eq!(
            pair[0],
            pair[1],
            epsilon = 0.1
        )));
    }

    #[test]
    fn nothing_jumps_when_the_drift_wraps() {
        let at = |time| {
            Waves { height: 8.0, scale: 0.1, drift: drift(Vec3::ONE, time) }.height_at(Vec2::ONE)
        };
        let wrap = f64::from(PERIOD) * 1000.0;
        approx::assert_abs_diff_eq!(at(wrap - 0.001), at(wrap + 0.001), epsilon = 0.03);
    }
}
