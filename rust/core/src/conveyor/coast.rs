//! Cargo that has left the simulation and rides the curve, and where on a belt it may do so.

use std::ops::Range;

use glam::{Affine3A, Vec3, Vec3A, vec3};

use super::track::Track;

/// A belt is watched in cells of about this length, in metres.
const CELL: f64 = 2.0;
/// Cargo leaves the simulation this much further out than it returns, so that it does not flutter.
const FRINGE: f32 = 3.0;
/// Cargo is drawn in a new place once it has moved by this angle, which is about a headset's pixel.
const PIXEL: f32 = 0.001;
/// In seconds, so that scripts find it roughly where it is.
const LONGEST_WAIT: f32 = 1.0;

/// How a body lies on the belt.
#[derive(Clone, Copy)]
pub struct Coast {
    pub offset: f64,
    from_station: Affine3A,
}

impl Coast {
    /// `pose` is in the belt's space.
    pub fn new(track: &Track, offset: f64, pose: Affine3A) -> Self {
        let offset = track.curve.confine(offset);
        Self { offset, from_station: track.at(offset).frame().inverse() * pose }
    }

    pub fn advance(&mut self, track: &Track, metres: f32) {
        let offset = self.offset + f64::from(metres / track.pace_at(self.offset));
        self.offset = track.curve.confine(offset);
    }

    pub fn pose(&self, track: &Track) -> Affine3A {
        track.at(self.offset).frame() * self.from_station
    }
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Mood {
    /// Cargo may leave the simulation.
    Calm,
    /// Cargo stays as it is.
    Fringe,
    /// Cargo has to be simulated.
    Busy,
}

struct Cell {
    center: Vec3A,
    mood: Mood,
    to_viewer: f32,
}

/// What is going on along a belt. Points are in the belt's space.
pub struct Watch {
    cells: Vec<Cell>,
    step: f64,
    is_closed: bool,
    /// Cargo is simulated within this many metres of a disturbance.
    margin: f32,
}

impl Watch {
    pub fn new(track: &Track) -> Self {
        let count = (track.curve.length() / CELL).clamp(1.0, 20_000.0).ceil();
        let step = track.curve.length() / count;
        let cell = |index: u32| Cell {
            center: track.at((f64::from(index) + 0.5) * step).position,
            mood: Mood::Busy,
            to_viewer: 0.0,
        };
        let cells = (0..count as u32).map(cell).collect();
        Self { cells, step, is_closed: track.curve.is_closed(), margin: 0.0 }
    }

    /// Starts a tick: all is calm but what is within `distance` of a viewer.
    pub fn reset(&mut self, viewers: &[Vec3A], distance: f32, margin: f32) {
        self.margin = margin;
        for cell in &mut self.cells {
            let distances = viewers.iter().map(|viewer| viewer.distance(cell.center));
            cell.to_viewer = distances.fold(f32::MAX, f32::min) - self.step as f32 / 2.0;
            cell.mood = mood_at(cell.to_viewer - distance);
        }
    }

    pub fn disturb(&mut self, offsets: Range<f64>) {
        let reach = f64::from(self.margin + FRINGE);
        let [first, last] =
            [offsets.start - reach, offsets.end + reach].map(|it| (it / self.step).floor() as i64);
        let count = self.cells.len() as i64;
        for index in first..=last.min(first + 2 * count) {
            let start = index as f64 * self.step;
            let away = (start - offsets.end).max(offsets.start - start - self.step) as f32;
            let index = if self.is_closed { index.rem_euclid(count) } else { index };
            if let Some(cell) = usize::try_from(index).ok().and_then(|it| self.cells.get_mut(it)) {
                let mood = mood_at(away - self.margin);
                cell.mood = if mood > cell.mood { mood } else { cell.mood };
            }
        }
    }

    /// For something that matters only if the belt passes within `radius` of it.
    pub fn disturb_near(&mut self, track: &Track, point: Vec3A, radius: f32) {
        let offset = track.curve.closest_offset(point.into());
        if track.at(offset).position.distance(point) < radius + track.half_frame() {
            self.disturb(offset - f64::from(radius)..offset + f64::from(radius));
        }
    }

    pub fn mood(&self, offset: f64) -> Mood {
        self.cell(offset).mood
    }

    /// For how many seconds cargo at `speed` may be drawn where it was.
    pub fn patience(&self, offset: f64, speed: f32) -> f32 {
        (self.cell(offset).to_viewer * PIXEL / speed.max(1e-6)).min(LONGEST_WAIT)
    }

    /// Boxes that between them fill the space that cargo passes through, each at an offset.
    pub fn corridor(&self, track: &Track) -> (Vec3, Vec<(f64, Affine3A)>) {
        let lift = Affine3A::from_translation(Vec3::Y * 0.45);
        let offsets = (0..self.cells.len()).map(|index| (index as f64 + 0.5) * self.step);
        let places = offsets.map(|offset| (offset, track.at(offset).frame() * lift));
        (vec3(track.width * 0.9, 0.8, self.step as f32), places.collect())
    }

    fn cell(&self, offset: f64) -> &Cell {
        &self.cells[((offset / self.step) as usize).min(self.cells.len() - 1)]
    }
}

fn mood_at(metres_outside: f32) -> Mood {
    match metres_outside {
        ..0.0 => Mood::Busy,
        ..FRINGE => Mood::Fringe,
        _ => Mood::Calm,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::curve::{Curve, CurvePoints};

    fn ring() -> Track {
        let point = |step: u8| Vec3::X.rotate_y(f32::from(step) / 200.0 * std::f32::consts::TAU);
        let points = CurvePoints::from_positions((0..200).map(|it| point(it) * 20.0).collect());
        Track::new(&Curve::new(&points, true).unwrap(), 1.0)
    }

    #[test]
    fn a_disturbance_reaches_across_the_join_of_a_loop() {
        let (track, mut watch) = (ring(), Watch::new(&ring()));
        watch.reset(&[Vec3A::NEG_X * 20.0], 5.0, 2.5);
        watch.disturb(0.5..0.5);
        let moods = [-1.5, -5.0, -9.0, 62.8, 40.0].map(|it| watch.mood(track.curve.confine(it)));
        assert_eq!(moods, [Mood::Busy, Mood::Fringe, Mood::Calm, Mood::Busy, Mood::Calm]);
    }

    #[test]
    fn cargo_comes_round_a_loop_as_it_lay() {
        let (track, pose) = (ring(), Affine3A::from_translation(vec3(20.2, 0.1, 0.0)));
        let mut coast = Coast::new(&track, 0.0, pose);
        for _ in 0..1000 {
            coast.advance(&track, track.curve.length() as f32 / 2000.0);
        }
        assert!(coast.pose(&track).translation.distance(Vec3A::new(-20.2, 0.1, 0.0)) < 0.02);
    }
}
