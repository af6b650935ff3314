//! A room's fog, ambient light and sky, as `shaders/angle_air.gdshaderinc` needs them.

use std::f32::consts::PI;

use glam::{Vec3, Vec4};

/// Which way each face of a sky's cube is photographed, and which way is up in the picture.
pub const CUBE_FACES: [(Vec3, Vec3); 6] = [
    (Vec3::X, Vec3::Y),
    (Vec3::NEG_X, Vec3::Y),
    (Vec3::Y, Vec3::Z),
    (Vec3::NEG_Y, Vec3::NEG_Z),
    (Vec3::NEG_Z, Vec3::Y),
    (Vec3::Z, Vec3::Y),
];

/// The light that a sky casts on a surface, as nine spherical harmonics of the surface's normal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SkyLight([Vec3; 9]);

fn harmonics(Vec3 { x, y, z }: Vec3) -> [f32; 9] {
    [1.0, x, y, z, x * y, y * z, x * z, x * x - y * y, 3.0 * z * z - 1.0]
}

impl SkyLight {
    /// From a sky that is `side` pixels across each of [`CUBE_FACES`]. Colours are linear.
    pub fn of_cube(side: usize, color_at: impl Fn(usize, usize, usize) -> Vec3) -> Self {
        // Each harmonic's normalisation squared, times the share of it that a matt surface keeps.
        const WEIGHTS: [f32; 9] = [1.0, 2.0, 2.0, 2.0, 3.75, 3.75, 3.75, 0.9375, 0.3125];
        let mut sums = [Vec3::ZERO; 9];
        for (face, (forward, up)) in CUBE_FACES.into_iter().enumerate() {
            for pixel in 0..side * side {
                let (column, row) = (pixel % side, pixel / side);
                let [right, down] = [column, row].map(|at| (2 * at + 1) as f32 / side as f32 - 1.0);
                let ray = forward + forward.cross(up) * right - up * down;
                let share = 1.0 / (PI * (side * side) as f32 * ray.length().powi(3));
                for (index, harmonic) in harmonics(ray.normalize()).into_iter().enumerate() {
                    sums[index] += color_at(face, column, row) * harmonic * WEIGHTS[index] * share;
                }
            }
        }
        Self(sums)
    }

    pub fn on(&self, normal: Vec3) -> Vec3 {
        self.0.iter().zip(harmonics(normal)).map(|(color, harmonic)| *color * harmonic).sum()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fog {
    pub color: Vec3,
    pub density: f32,
    /// Where it begins and ends, and its curve. `None` for fog that thickens exponentially.
    pub depth: Option<Vec3>,
    pub height: f32,
    pub height_density: f32,
    /// How much it takes the sky's colour.
    pub aerial_perspective: f32,
    /// How much it hides the sky.
    pub sky_affect: f32,
    /// Towards the sun, and the colour that it scatters.
    pub sun: (Vec3, Vec3),
}

/// Colours are linear, with their energy.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Air {
    pub fog: Fog,
    /// The colour behind everything, or `None` for the sky.
    pub background: Option<Vec3>,
    pub sky_light: SkyLight,
    pub sky_energy: f32,
    /// `None` leaves the ambient light to the engine, as in the viewer's room or under a lightmap.
    pub ambient: Option<Vec3>,
    /// The share of the ambient light that comes from the sky instead.
    pub sky_share: f32,
    /// Whether shiny things reflect the sky. `None` leaves that to the engine.
    pub reflects_sky: Option<bool>,
}

impl Air {
    /// One room's rows of the uniform `angle_air`.
    pub fn rows(&self) -> Vec<Vec4> {
        let fog = &self.fog;
        let flagged = |value: Option<Vec3>| value.map_or(Vec4::ZERO, |value| value.extend(1.0));
        let reflection = self.reflects_sky.map_or([0.0; 2], |it| [f32::from(it), 1.0]);
        let mut rows = vec![
            fog.color.extend(fog.density),
            flagged(fog.depth),
            Vec4::new(fog.height, fog.height_density, fog.aerial_perspective, fog.sky_affect),
            fog.sun.0.extend(0.0),
            fog.sun.1.extend(0.0),
            flagged(self.background),
            flagged(self.ambient),
            Vec4::new(self.sky_energy, self.sky_share, reflection[0], reflection[1]),
        ];
        rows.extend(self.sky_light.0.map(|color| color.extend(0.0)));
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_white_dome_lights_a_floor_fully_and_a_wall_by_half() {
        let is_up = |face, row| face == 2 || (face != 3 && row < 8);
        let light = SkyLight::of_cube(16, |face, _, row| Vec3::splat(is_up(face, row).into()));
        for (normal, expected) in [(Vec3::Y, 1.0), (Vec3::X, 0.5), (Vec3::NEG_Y, 0.0)] {
            assert!(
                approx::abs_diff_eq!(light.on(normal).x, expected, epsilon = 0.01),
                "{normal}: {light:?}"
            );
        }
    }
}
