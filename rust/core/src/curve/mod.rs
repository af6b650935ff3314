//! Curves measured by arc length, with a frame at every point.
//!
//! ```
//! use shikake_core::curve::{Curve, CurvePoints};
//! use shikake_core::glam::Vec3;
//!
//! let corner = vec![Vec3::ZERO, Vec3::X * 3.0, Vec3::new(3.0, 0.0, 4.0)];
//! let curve = Curve::new(&CurvePoints::from_positions(corner), false)?;
//! assert_eq!(curve.length(), 7.0);
//! assert_eq!(curve.sample(1.5).position, Vec3::X * 1.5);
//! # Ok::<(), shikake_core::curve::CurveError>(())
//! ```

mod closest;
mod frames;

use std::sync::OnceLock;

use glam::{Quat, Vec3};

/// Points closer than this are one point.
const SAME_POINT: f32 = 1e-5;
/// No coordinate or distance may be larger, in metres.
pub const MAX_COORDINATE: f32 = 1e7;

/// A curve as given. Each list after `positions` is either as long as it, or empty to be derived.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CurvePoints {
    /// The points that it passes through.
    pub positions: Vec<Vec3>,
    /// Its direction at each.
    pub forwards: Vec<Vec3>,
    /// Which way is up at each.
    pub ups: Vec<Vec3>,
    /// How far along it each is, in metres.
    pub distances: Vec<f64>,
}

impl CurvePoints {
    /// A curve whose directions and distances are all derived.
    pub fn from_positions(positions: Vec<Vec3>) -> Self {
        Self { positions, ..Self::default() }
    }

    /// Whether its last point is within a millimetre of its first, as that of a loop is.
    pub fn ends_where_it_starts(&self) -> bool {
        matches!(self.positions[..], [first, _, _, .., last] if first.distance(last) < 1e-3)
    }
}

/// Why points do not make a curve.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum CurveError {
    /// It has too few different points.
    #[error("a curve needs at least two different points")]
    TooFewPoints,
    /// A list is neither empty nor as long as `positions`.
    #[error("there are not as many directions or distances as positions")]
    UnevenLists,
    /// A value at this point is too large, or is not a number.
    #[error("point {0} is not a number, or is more than 10,000 km away")]
    OutOfRange(usize),
    /// The distance given for this point is no greater than the one before.
    #[error("the distance at point {0} is not greater than the one before")]
    DistanceStalls(usize),
}

/// A place on a curve: −Z is forward and +Y is up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// Where it is.
    pub position: Vec3,
    /// How it is turned.
    pub rotation: Quat,
}

impl Frame {
    /// Along the curve.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Square to the curve, and to `right`.
    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    /// Across the curve.
    pub fn right(&self) -> Vec3 {
        self.rotation * Vec3::X
    }
}

/// A line through points. A place on it is named by its *offset*, in metres from the start.
#[derive(Debug)]
pub struct Curve {
    /// A closed curve repeats its first frame at the end.
    frames: Vec<Frame>,
    offsets: Vec<f64>,
    closed: bool,
    index: OnceLock<closest::Index>,
}

impl Curve {
    /// Measures a curve. A `closed` one goes on from its last point to its first.
    pub fn new(points: &CurvePoints, closed: bool) -> Result<Self, CurveError> {
        let CurvePoints { positions, forwards, ups, distances } = points;
        if [forwards.len(), ups.len(), distances.len()]
            .iter()
            .any(|&n| n != 0 && n != positions.len())
        {
            return Err(CurveError::UnevenLists);
        }
        let mut kept: Vec<usize> = Vec::with_capacity(positions.len());
        let mut offsets = Vec::with_capacity(positions.len() + 1);
        for (index, position) in positions.iter().enumerate() {
            let distance = distances.get(index).map_or(0.0, |&distance| distance as f32);
            if !position.extend(distance).to_array().iter().all(|x| x.abs() <= MAX_COORDINATE) {
                return Err(CurveError::OutOfRange(index + 1));
            }
            let offset = match (kept.last(), offsets.last()) {
                (Some(&last), _) if positions[last].distance(*position) < SAME_POINT => continue,
                (Some(&last), Some(&before)) if distances.is_empty() => {
                    before + f64::from(positions[last].distance(*position))
                }
                (Some(&last), _) if distances[index] <= distances[last] => {
                    return Err(CurveError::DistanceStalls(index + 1));
                }
                (Some(_), _) => distances[index] - distances[0],
                (None, _) => 0.0,
            };
            kept.push(index);
            offsets.push(offset);
        }
        if kept.len() < 2 {
            return Err(CurveError::TooFewPoints);
        }
        if closed && points.ends_where_it_starts() && kept.len() > 2 {
            kept.pop();
        } else if closed {
            let gap = positions[kept[kept.len() - 1]].distance(positions[0]).max(SAME_POINT);
            offsets.push(offsets[offsets.len() - 1] + f64::from(gap));
        }
        let mut frames = frames::derive(points, &kept, closed);
        if closed {
            frames.push(frames[0]);
        }
        Ok(Self { frames, offsets, closed, index: OnceLock::new() })
    }

    /// A curve through `points` that is rolled by `tilts`, in radians about its forward direction.
    /// It is closed if it ends where it starts.
    pub fn tilted(mut points: CurvePoints, tilts: &[f32]) -> Result<Self, CurveError> {
        let closed = points.ends_where_it_starts();
        let level = Self::new(&points, closed)?;
        if tilts.iter().all(|&tilt| tilt == 0.0) {
            return Ok(level);
        }
        let (mut offset, mut last) = (0.0, points.positions[0]);
        for (&position, &tilt) in points.positions.iter().zip(tilts) {
            offset += f64::from(std::mem::replace(&mut last, position).distance(position));
            let frame = level.sample(offset);
            points.ups.push(Quat::from_axis_angle(frame.forward(), tilt) * frame.up());
        }
        Self::new(&points, closed)
    }

    /// The same curve with offsets that are its real length, whatever distances it was given.
    pub fn remeasured(&self) -> Self {
        let mut offsets = vec![0.0];
        for pair in self.frames.windows(2) {
            let step = pair[0].position.distance(pair[1].position).max(SAME_POINT);
            offsets.push(offsets[offsets.len() - 1] + f64::from(step));
        }
        Self { frames: self.frames.clone(), offsets, closed: self.closed, index: OnceLock::new() }
    }

    /// The position at an offset, going straight on past the ends of an open curve.
    pub fn extended(&self, offset: f64) -> Vec3 {
        let offset = if self.closed { self.confine(offset) } else { offset };
        let segment = self.segment_at(offset);
        let (start, end) = (self.offsets[segment], self.offsets[segment + 1]);
        let from = self.frames[segment].position;
        from + (self.frames[segment + 1].position - from)
            * ((offset - start) / (end - start)) as f32
    }

    /// In metres.
    pub fn length(&self) -> f64 {
        self.offsets[self.offsets.len() - 1]
    }

    /// Whether it is a loop.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// How many different points there are.
    pub fn point_count(&self) -> usize {
        self.frames.len() - usize::from(self.closed)
    }

    /// The offset of each point, from 0 to the length.
    pub fn offsets(&self) -> &[f64] {
        &self.offsets
    }

    /// Wraps an offset on a closed curve, and clamps it on an open one.
    pub fn confine(&self, offset: f64) -> f64 {
        if (0.0..self.length()).contains(&offset) {
            return offset;
        }
        let offset = if self.closed { offset.rem_euclid(self.length()) } else { offset };
        if offset.is_nan() { 0.0 } else { offset.clamp(0.0, self.length()) }
    }

    /// The place `offset` metres along. The offset wraps on a loop, and is clamped otherwise.
    pub fn sample(&self, offset: f64) -> Frame {
        let offset = self.confine(offset);
        let segment = self.segment_at(offset);
        let (start, end) = (self.offsets[segment], self.offsets[segment + 1]);
        let weight = ((offset - start) / (end - start)) as f32;
        let (from, to) = (self.frames[segment], self.frames[segment + 1]);
        Frame {
            position: from.position.lerp(to.position, weight),
            rotation: from.rotation.slerp(to.rotation, weight).normalize(),
        }
    }

    fn segment_at(&self, offset: f64) -> usize {
        self.offsets.partition_point(|&start| start <= offset).clamp(1, self.offsets.len() - 1) - 1
    }
}

#[cfg(test)]
mod tests;
