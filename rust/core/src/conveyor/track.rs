//! A belt's curve at even steps, with its corners rounded off, for quick look-ups every tick.

use glam::{Affine3A, Vec3, Vec3A};

use crate::curve::Curve;

/// The width of the frame on each side.
pub const SIDE_WIDTH: f32 = 0.06;
const STEP: f64 = 0.1;
/// A longer belt gets longer steps.
const MAX_STATIONS: f64 = 200_000.0;

/// One point of a track.
#[derive(Clone, Copy, Debug, Default)]
pub struct Station {
    /// On the surface.
    pub position: Vec3A,
    /// Towards greater offsets, of unit length.
    pub forward: Vec3A,
    /// Square to the surface, of unit length.
    pub up: Vec3A,
    /// Radians per metre to the left.
    pub bend: f32,
    /// Metres per metre of the curve: less than 1 where a corner is cut.
    pub pace: f32,
}

impl Station {
    /// Across the surface, of unit length.
    pub fn right(&self) -> Vec3A {
        self.forward.cross(self.up)
    }

    /// Its -Z is forward.
    pub fn frame(&self) -> Affine3A {
        let right = self.right().normalize_or(Vec3A::X);
        Affine3A::from_cols(right, right.cross(self.forward), -self.forward, self.position)
    }
}

/// The way that cargo goes along one belt.
pub struct Track {
    /// Measured by its real length, whatever distances its file gave.
    pub curve: Curve,
    /// Of the surface, in metres.
    pub width: f32,
    stations: Vec<Station>,
    step: f64,
}

impl Track {
    /// For a belt of `width` metres along `curve`.
    pub fn new(curve: &Curve, width: f32) -> Self {
        let curve = curve.remeasured();
        let count = (curve.length() / STEP).clamp(1.0, MAX_STATIONS).ceil();
        let step = curve.length() / count;
        let offsets = || (0..=count as u32).map(|index| f64::from(index) * step);
        let reach = f64::from(width / 2.0).min(curve.length() / 8.0);
        let chord = |offset: f64| curve.extended(offset + reach) - curve.extended(offset - reach);
        let heading = |offset: f64| chord(offset).normalize_or_zero();

        let station = |offset: f64| {
            let frame = curve.sample(offset);
            let forward = heading(offset).normalize_or(frame.forward());
            let up = frame.up().reject_from_normalized(forward).normalize_or(frame.up());
            // The mean of the stretch whose chord gives the heading, so that the two agree.
            let shift = (0..12).map(|part| {
                curve.extended(offset + reach * (f64::from(part) - 5.5) / 6.0) - frame.position
            });
            let position = frame.position + (shift.sum::<Vec3>() / 12.0).reject_from_normalized(up);
            let pace = (chord(offset).length() / (2.0 * reach) as f32).max(0.3);
            let bend = heading(offset - step).cross(heading(offset + step)).dot(up)
                / (2.0 * step) as f32
                / pace;
            Station {
                position: position.into(),
                forward: forward.into(),
                up: up.into(),
                bend,
                pace,
            }
        };
        Self { stations: offsets().map(station).collect(), curve, width, step }
    }

    /// From the middle to the outside of the frame.
    pub fn half_frame(&self) -> f32 {
        self.width / 2.0 + SIDE_WIDTH
    }

    /// In radians per metre.
    pub fn sharpest_bend(&self) -> f32 {
        self.stations.iter().map(|station| station.bend.abs()).fold(0.0, f32::max)
    }

    /// That of `at`, and quicker.
    pub fn pace_at(&self, offset: f64) -> f32 {
        self.stations[((offset / self.step) as usize).min(self.stations.len() - 2)].pace
    }

    /// `offset` has to be confined to the curve.
    pub fn at(&self, offset: f64) -> Station {
        let place = offset / self.step;
        let index = (place as usize).min(self.stations.len() - 2);
        let (from, to, weight) =
            (&self.stations[index], &self.stations[index + 1], (place - index as f64) as f32);
        Station {
            position: from.position.lerp(to.position, weight),
            forward: from.forward.lerp(to.forward, weight).normalize_or(from.forward),
            up: from.up.lerp(to.up, weight).normalize_or(from.up),
            bend: from.bend + (to.bend - from.bend) * weight,
            pace: from.pace,
        }
    }
}
