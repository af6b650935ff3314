//! Where a crown's clumps of leaves go.

use std::f32::consts::PI;

use glam::{Affine3A, Vec2, Vec3, vec3};

use crate::mori::layout::Crown;
use crate::mori::species::{Form, Habit};
use crate::random::Random;

/// An ellipsoid full of leaves.
#[derive(Clone, Copy)]
pub struct Clump {
    pub center: Vec3,
    pub radii: Vec3,
}

impl Clump {
    /// 0 at its centre, and 1 at its surface.
    pub fn outwardness(&self, point: Vec3) -> f32 {
        ((point - self.center) / self.radii).length()
    }
}

/// Where one clump may go, within the ball of radius 1.
struct Spot {
    height: f32,
    /// How far from the axis it may reach.
    reach: f32,
    /// Against the other clumps.
    size: f32,
}

impl Habit {
    /// For a clump that is `share` of the way through them all.
    fn spot(self, share: f32) -> Spot {
        // Where a crown is wide there is room for more clumps.
        let tapering = 1.0 - (1.0 - share).sqrt();
        let (height, reach, size) = match self {
            Self::Spreading => (share * 1.25 - 0.55, (1.0 - share.powf(2.2)).sqrt(), 1.0),
            Self::Round => (share * 1.45 - 0.65, (1.0 - (1.6 * share - 0.6).powi(2)).sqrt(), 1.0),
            Self::Pads => (share * 1.4 - 0.45, 1.1 * (1.0 - share.powi(3)), 1.1 - 0.3 * share),
            Self::Cone => (tapering * 1.85 - 0.85, 1.0 - tapering, 1.15 - 0.9 * tapering),
            Self::Column => {
                (share * 1.55 - 0.65, (PI * (0.2 + 0.8 * share)).sin().max(0.0), 1.1 - 0.4 * share)
            }
            Self::Weeping => (share * 0.95 - 0.05, (1.0 - share * share).sqrt(), 1.0),
            Self::Vase => (0.15 + share * 0.6, (1.0 - share).sqrt(), 1.0),
            Self::Layered => {
                let tier = (share.midpoint(tapering) * 3.0).round() / 3.0;
                (tier * 1.4 - 0.55, (1.0 - (1.25 * tier - 0.3).powi(2)).sqrt(), 1.0)
            }
        };
        Spot { height, reach, size }
    }
}

impl Form {
    /// A crown with this form's proportions. Its underside stays where it is.
    pub fn fit(&self, crown: &Crown) -> Crown {
        let scale = vec3(self.stretch.x, self.stretch.y, self.stretch.x);
        let stretch = Affine3A::from_translation(Vec3::Y * (scale.y - 1.0) * 0.8)
            * Affine3A::from_scale(scale);
        Crown { transform: crown.transform * stretch, ..crown.clone() }
    }

    /// `place` takes the ball of radius 1 to the crown. The last clump is the top one.
    pub(super) fn clumps(&self, place: Affine3A, random: &mut Random) -> Vec<Clump> {
        let width = place.matrix3.x_axis.length().midpoint(place.matrix3.z_axis.length());
        let (turn, loose) = (random.within(0.0..6.3), 0.04 + 0.16 * self.crookedness);
        let clump = |index: u32| {
            let Spot { height, reach, size } =
                self.habit.spot((index + 1) as f32 / self.clumps as f32);
            let size = size * self.clump_size * random.within(0.85..1.15);
            // Steps of 2.4, the golden angle, spread any number of clumps evenly.
            let around = Vec2::from_angle(turn + index as f32 * 2.4 + random.within(-0.3..0.3))
                * (reach - size).max(0.0)
                * random.within(1.0 - 2.0 * loose..1.0 + loose);
            let height = height + random.within(-0.4..0.4) * loose;
            let radii = vec3(1.0, self.clump_height, 1.0) * size * width;
            Clump { center: place.transform_point3(vec3(around.x, height, around.y)), radii }
        };
        (0..self.clumps).map(clump).collect()
    }
}
