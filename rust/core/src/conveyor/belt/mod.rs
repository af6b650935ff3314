//! The shape of a belt.

mod legs;
mod section;
mod shaping;
mod skin;
mod slabs;

use glam::{Affine3A, Vec3, vec2};
use section::Section;
pub use shaping::{Ending, Opening, Shaping, Surface};
use skin::Skin;

use super::track::Track;
use crate::mesh::Mesh;

const THICKNESS: f32 = 0.14;
/// Cargo is looked for up to this far above the surface.
const HEADROOM: f32 = 2.5;

/// The choices for a belt's frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// Above the surface, in metres. At 0 there are no rails.
    pub rail_height: f32,
    /// The level that legs reach down to, if there are any.
    pub ground: Option<f32>,
}

/// The meshes and the collision of one belt.
pub struct Belt {
    /// U runs across from 0 to 1, and V along in metres.
    pub surface: Mesh,
    /// All that is drawn besides the surface.
    pub frame: Mesh,
    /// The collision of the rails and the legs.
    pub fittings: Mesh,
    /// The collision of the surface: convex slabs that overlap like shingles.
    pub slabs: Vec<Slab>,
}

/// A convex piece of a belt's collision.
pub struct Slab {
    /// From its own space to the belt's.
    pub transform: Affine3A,
    /// In its own space.
    pub corners: [Vec3; 8],
}

impl Belt {
    /// With square ends, and no regard for other belts.
    pub fn new(track: &Track, style: Style) -> Self {
        Self::shaped(track, style, &Shaping::default())
    }

    /// Builds a belt that gives way to its neighbours as `shaping` says.
    pub fn shaped(track: &Track, style: Style, shaping: &Shaping) -> Self {
        let all = section::all(track);
        let sections = &section::thinned(&all, track.width, section::TOLERANCE);
        let (surface, frame, fittings) = Default::default();
        let mut belt = Self { surface, frame, fittings, slabs: slabs::build(track, &all, shaping) };
        Skin { track, sections, shaping, rail: style.rail_height }.add_to(&mut belt);
        if let Some(ground) = style.ground {
            legs::add(&mut belt.fittings, track, shaping, ground);
        }
        belt.frame.append(&belt.fittings);
        belt
    }
}

/// Boxes that between them hold all that is on the belt or about to land on it: a place and a size.
pub fn reach(track: &Track) -> Vec<(Affine3A, Vec3)> {
    let count = (track.curve.length() / 8.0).clamp(1.0, 4096.0).ceil();
    let step = track.curve.length() / count;
    let enclose = |index: u32| {
        let middle = track.curve.sample((f64::from(index) + 0.5) * step);
        let to_belt = Affine3A::from_rotation_translation(middle.rotation, middle.position);
        let (to_box, mut low, mut high) = (to_belt.inverse(), Vec3::MAX, Vec3::MIN);
        for part in 0..=32 {
            let section = Section::at(track, (f64::from(index) + f64::from(part) / 32.0) * step);
            for corner in [(-0.5, 0.0), (0.5, 0.0), (-0.5, HEADROOM), (0.5, HEADROOM)] {
                let point =
                    to_box.transform_point3(section.place(vec2(corner.0 * track.width, corner.1)));
                (low, high) = (low.min(point), high.max(point));
            }
        }
        (to_belt * Affine3A::from_translation((low + high) / 2.0), high - low + 0.8)
    };
    (0..count as u32).map(enclose).collect()
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;
    use crate::conveyor::track::SIDE_WIDTH;
    use crate::curve::{Curve, CurvePoints};

    fn belt(positions: &[Vec3], style: Style) -> Belt {
        let curve = Curve::new(&CurvePoints::from_positions(positions.into()), false).unwrap();
        Belt::new(&Track::new(&curve, 1.0), style)
    }

    #[test]
    fn a_straight_belt_is_a_closed_solid_below_its_curve() {
        let belt =
            belt(&[Vec3::ONE, vec3(5.0, 1.0, 1.0)], Style { rail_height: 0.2, ground: None });
        assert!(belt.surface.positions.iter().all(|position| approx::abs_diff_eq!(
            position.y,
            1.0,
            epsilon = 1e-5
        )));
        assert_eq!(belt.surface.triangles.len(), 2);
        let mut whole = belt.surface;
        whole.append(&belt.frame);
        whole.assert_sound();
        let section = (1.0 + 2.0 * SIDE_WIDTH) * THICKNESS + 2.0 * SIDE_WIDTH * 0.2;
        approx::assert_abs_diff_eq!(whole.volume(), 4.0 * section, epsilon = 1e-4);
    }

    #[test]
    fn a_right_angle_keeps_its_width_and_does_not_fold() {
        let belt = belt(&[Vec3::ZERO, Vec3::X * 5.0, vec3(5.0, 0.0, 5.0)], Style::default());
        belt.surface.assert_sound();
        let area: f32 =
            belt.surface.faces().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        assert!(approx::abs_diff_eq!(area, 10.0, epsilon = 0.02), "{area}");
    }

    #[test]
    fn rollers_over_a_hump_have_tangents() {
        let hump = (0..40u8).map(f32::from).map(|x| vec3(x * 0.2, (x * 0.3).sin(), x * x * 0.004));
        let curve = Curve::new(&CurvePoints::from_positions(hump.collect()), false).unwrap();
        let shaping = Shaping { surface: Surface::Rollers, ..Shaping::default() };
        let belt = Belt::shaped(&Track::new(&curve, 1.0), Style::default(), &shaping);
        assert!(belt.surface.tangents().iter().all(|it| it.truncate().is_normalized()));
    }

    #[test]
    fn legs_reach_the_ground_but_spare_a_stretch_below() {
        let crossing =
            [(-6.0, 0.0, 0.0), (6.0, 0.0, 0.0), (6.0, 2.0, 6.0), (0.0, 2.0, 6.0), (0.0, 2.0, -6.0)];
        let frame =
            belt(&crossing.map(Vec3::from), Style { rail_height: 0.0, ground: Some(-1.0) }).frame;
        let is_long = |[a, b, c]: &[Vec3; 3]| a.y.max(b.y).max(c.y) - a.y.min(b.y).min(c.y) > 2.5;
        let long_legs: Vec<_> = frame.faces().filter(is_long).flatten().collect();
        assert!(long_legs.iter().any(|corner| (corner.y + 1.0).abs() < 1e-4));
        assert!(long_legs.iter().all(|corner| corner.z.abs() > 0.6));
    }
}
