//! Where there is cloud: between an underside and the waves, with banks on top and holes in it.

use glam::{Affine2, Vec2, Vec3, Vec3Swizzles};

use super::hole::Hole;
use super::waves::{Waves, flat_noise};

/// The share of the waves' height that shows on the underside.
pub const UNDERSIDE_RELIEF: f32 = 0.35;

/// A heap on top of the waves.
#[derive(Clone, Copy, Debug)]
pub struct Bank {
    /// From the sea's X and Z to a plane in which the bank is a circle of radius 1.
    pub to_unit: Affine2,
    /// Of its middle above the waves, in metres.
    pub height: f32,
    /// Picks its lumps.
    pub seed: f32,
}

impl Bank {
    /// What it adds to the height of the waves at a point.
    pub fn height_at(&self, position: Vec2) -> f32 {
        let unit = self.to_unit.transform_point2(position);
        if unit.length_squared() >= 1.0 {
            return 0.0;
        }
        let away = unit.length_squared() * (1.0 + 1.2 * flat_noise(unit * 2.6 + self.seed));
        let left = (1.0 - away).max(0.0);
        self.height * left * left * (2.5 - 1.5 * left)
    }
}

/// The rounded sides of a sea that is not endless.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mound {
    /// In X and Z.
    pub half_size: Vec2,
    /// How far in from the edge the rounding starts.
    pub shore: f32,
    /// The height at which it is widest.
    pub equator: f32,
}

impl Mound {
    /// For a sea that is `depth` metres thick.
    pub fn new(half_size: Vec2, depth: f32) -> Self {
        let shore = (0.6 * half_size.min_element()).min(0.8 * depth).max(0.01);
        Self { half_size, shore, equator: -(0.45 * depth).min(0.7 * shore) }
    }

    /// The share of its thickness that is left: 1 inland, and 0 from its lumpy outline on.
    pub fn fullness_at(&self, position: Vec2) -> f32 {
        let inland = self.half_size - self.shore;
        let nearest = position.clamp(-inland, inland);
        let (outward, distance) = (position - nearest).normalize_and_length();
        if distance == 0.0 {
            return 1.0;
        }
        let lump = flat_noise((nearest / self.shore + outward) * 1.3);
        let share = distance / (self.shore * (1.0 - 0.35 * lump));
        (1.0 - share * share).max(0.0).sqrt()
    }
}

/// The cloud along one vertical line, without its holes.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    /// The height at which the cloud starts.
    pub bottom: f32,
    /// The height at which it ends.
    pub top: f32,
}

/// The whole of a sea at one moment, without its dents.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    /// Its top.
    pub waves: Waves,
    /// How far below the sea's level the underside starts.
    pub depth: f32,
    /// `None` if it is endless.
    pub mound: Option<Mound>,
    /// What is heaped on that.
    pub banks: &'a [Bank],
    /// What is cut out of it.
    pub holes: &'a [Hole],
}

impl Shape<'_> {
    /// `dent` is how far the top is pressed down there. Beside a mound the column has no height.
    pub fn column_at(&self, position: Vec2, dent: f32) -> Column {
        let wave = self.waves.height_at(position);
        let banks: f32 = self.banks.iter().map(|bank| bank.height_at(position)).sum();
        let bottom = -self.depth - (wave + self.waves.height / 2.0) * UNDERSIDE_RELIEF;
        let top = wave + banks - dent;
        match self.mound.map(|mound| (mound.equator, mound.fullness_at(position))) {
            Some((equator, fullness)) if fullness < 1.0 => {
                let [bottom, top] = [bottom, top].map(|it| equator + (it - equator) * fullness);
                Column { bottom, top }
            }
            _ => Column { bottom, top },
        }
    }

    /// The surface that matters to a point: from inside the cloud the first above it, and from the
    /// open or a hole the first below.
    pub fn surface_at(&self, point: Vec3, top: f32) -> f32 {
        let spans = || self.holes.iter().filter_map(|hole| hole.span_at(point.xz()));
        let mut height = point.y.min(top);
        let floor_below = |height: f32| {
            spans().find(|span| span.start < height && height <= span.end).map(|span| span.start)
        };
        if point.y < top && floor_below(height).is_none() {
            return spans().map(|span| span.start).filter(|&it| it >= height).fold(top, f32::min);
        }
        while let Some(floor) = floor_below(height) {
            height = floor;
        }
        height
    }
}

#[cfg(test)]
mod tests {
    use glam::Affine3A;

    use super::*;
    use crate::cloud_sea::hole::Form;

    const FLAT: Shape = Shape {
        waves: Waves { height: 0.0, scale: 0.1, drift: Vec3::ZERO },
        depth: 10.0,
        mound: None,
        banks: &[],
        holes: &[],
    };

    #[test]
    fn a_mound_thins_to_nothing_within_its_size() {
        let shape = Shape { mound: Some(Mound::new(Vec2::new(10.0, 6.0), 10.0)), ..FLAT };
        for step in 0..40u8 {
            let way = Vec2::from_angle(f32::from(step) * 0.157);
            let edge = way / (way.abs() / Vec2::new(10.0, 6.0)).max_element();
            let columns = (0..=50u8).map(|it| shape.column_at(edge * f32::from(it) / 50.0, 0.0));
            let thicknesses: Vec<f32> = columns.map(|it| it.top - it.bottom).collect();
            assert_eq!((thicknesses[0], thicknesses[15], thicknesses[50]), (10.0, 10.0, 0.0));
            assert!(thicknesses.iter().any(|thickness| (3.0..8.0).contains(thickness)));
        }
    }

    #[test]
    fn a_bank_has_its_height_in_the_middle_and_ends_at_its_rim() {
        let bank = Bank { to_unit: Affine2::from_scale(Vec2::splat(0.2)), height: 3.0, seed: 7.0 };
        let heights: Vec<f32> =
            (0..=100u8).map(|it| bank.height_at(Vec2::X * f32::from(it) / 20.0)).collect();
        assert_eq!((heights[0], heights[100]), (3.0, 0.0));
        // Its sides are steep, but have no step.
        assert!(heights.windows(2).all(|pair| approx::abs_diff_eq!(
            pair[0],
            pair[1],
            epsilon = 0.2
        )));
    }

    #[test]
    fn holes_have_floors_and_those_that_overlap_are_one() {
        let at = |height: f32| Hole {
            to_unit: Affine3A::from_translation(Vec3::Y * -height),
            form: Form::Box,
        };
        let holes = [at(-1.5), at(0.0), at(-6.0)];
        let shape = Shape { holes: &holes, ..FLAT };
        let surfaces = [5.0, -0.5, -3.0, -6.0, -8.0].map(|y| shape.surface_at(Vec3::Y * y, 0.0));
        assert_eq!(surfaces, [-2.5, -2.5, -2.5, -7.0, -7.0]);
        assert_eq!(shape.surface_at(Vec3::new(2.0, -6.0, 0.0), 0.0), 0.0);
    }
}
