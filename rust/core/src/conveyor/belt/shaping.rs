//! How a belt's shape gives way to the belts that it meets.

use std::ops::Range;

use super::section::Section;
use crate::conveyor::course::{Course, boundary};
use crate::conveyor::track::Track;

/// What cargo lies on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Surface {
    /// A moving band.
    #[default]
    Flat,
    /// A row of rollers.
    Rollers,
}

/// How one belt differs from a plain one that stands alone.
#[derive(Clone, Default)]
pub struct Shaping {
    /// The start and the finish.
    pub ends: [Ending; 2],
    /// The gaps in its rails, where branches meet it.
    pub openings: Vec<Opening>,
    /// Other belts, in this one's space, which its legs keep clear of.
    pub neighbours: Vec<Course>,
    /// Whether it has a band or rollers.
    pub surface: Surface,
}

/// How one end of a belt is finished.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Ending {
    /// As where it goes on into another belt.
    #[default]
    Square,
    /// It wraps round a drum.
    Drum,
    /// It stops at the edge of another belt: at these offsets, evenly from its left to its right.
    Cut(Vec<f32>),
}

/// A gap in a rail, for a branch.
#[derive(Clone, Debug, PartialEq)]
pub struct Opening {
    /// 1 for the right, and -1 for the left.
    pub side: f32,
    /// The offsets that it spans at the rail's inner face, and at its outer one.
    pub spans: [Range<f32>; 2],
}

impl Opening {
    /// The stretch of the belt that any part of the gap is in.
    pub fn whole(&self) -> Range<f32> {
        let [inner, outer] = &self.spans;
        inner.start.min(outer.start)..inner.end.max(outer.end)
    }
}

impl Shaping {
    /// The offsets between which there is belt, `across` metres right of its middle.
    pub fn span_at(&self, track: &Track, across: f32) -> Range<f32> {
        let share = (across / (2.0 * track.half_frame()) + 0.5).clamp(0.0, 1.0);
        let offset = |end: &Ending, otherwise: f32| match end {
            Ending::Cut(offsets) => {
                let place = share * (offsets.len() - 1) as f32;
                let index = (place as usize).min(offsets.len() - 2);
                offsets[index] + (offsets[index + 1] - offsets[index]) * (place - index as f32)
            }
            _ => otherwise,
        };
        let start = offset(&self.ends[0], 0.0);
        start..offset(&self.ends[1], track.curve.length() as f32).max(start)
    }

    /// The stretches that cargo may cross sideways, each with its side.
    pub(super) fn crossings(&self, track: &Track) -> Vec<(f32, Range<f32>)> {
        let mut all: Vec<_> = self.openings.iter().map(|it| (it.side, it.whole())).collect();
        let [left, right] = [-1.0, 1.0].map(|side| self.span_at(track, side * track.half_frame()));
        let cut_off = [
            0.0..left.start.max(right.start),
            left.end.min(right.end)..track.curve.length() as f32,
        ];
        for (end, stretch) in self.ends.iter().zip(cut_off) {
            if matches!(end, Ending::Cut(_)) {
                all.extend([(-1.0, stretch.clone()), (1.0, stretch)]);
            }
        }
        all
    }
}

impl Ending {
    /// `is_over` tells whether a point is over the other belt, which the `clear` offset is not and
    /// the `tip` is.
    pub fn cut(track: &Track, clear: f64, tip: f64, is_over: impl Fn(glam::Vec3) -> bool) -> Self {
        let offset = |line: u8| {
            let across = (f32::from(line) / 4.0 - 1.0) * track.half_frame();
            let point = |offset| Section::at(track, offset).place(glam::vec2(across, 0.0));
            boundary(clear, tip, |offset| is_over(point(offset))) as f32
        };
        Self::Cut((0..=8).map(offset).collect())
    }
}
