//! Estimates a throw from the last poses of a hand.
//!
//! A hand's velocity in the frame of a release is a poor guide: tracking is noisy, and the arm is already
//! slowing by the time the grip reads as open. A [`Swing`] keeps the last poses, works out when the grip
//! *began* to open, and measures the motion at that moment.
//!
//! ```
//! use shikake_core::glam::{Quat, Vec3};
//! use shikake_core::throwing::{Method, Sample, Swing};
//!
//! // A hand moves forward at 5 m/s, tracked at 90 Hz, and opens in frame 40.
//! let mut swing = Swing::default();
//! let mut thrown = None;
//! for frame in 0..45 {
//!     let time = f64::from(frame) / 90.0;
//!     let position = Vec3::NEG_Z * 5.0 * time as f32;
//!     let grip = if frame < 40 { 1.0 } else { 0.0 };
//!     if swing.add(Sample { time, position, rotation: Quat::IDENTITY, grip }) {
//!         thrown = Some(swing.linear_velocity(Method::Adaptive));
//!     }
//! }
//! assert!(thrown.is_some_and(|velocity| velocity.abs_diff_eq(Vec3::NEG_Z * 5.0, 0.05)));
//! ```

mod adaptive;
mod carrier;
mod clock;
mod grip;
#[doc(hidden)]
pub mod hand;
mod jumps;
mod moment;
mod plane_fit;
mod prediction;
pub mod recording;
#[doc(hidden)]
pub mod wielding;

use std::collections::VecDeque;

pub use carrier::Carrier;
pub use clock::Clock;
use glam::{Quat, Vec3};
pub use grip::Grip;
use grip::Onset;

/// About a second, from which the tracking's noise is judged.
const CAPACITY: usize = 128;
/// No hand moves faster, in metres per second.
pub const MAX_SPEED: f32 = 60.0;
/// Samples closer together than this are the same sample, in seconds.
const LEAST_STEP: f64 = 5e-4;
/// A pause this long ends a swing, in seconds.
const LONGEST_STEP: f64 = 0.5;
/// A moving hand whose pose repeats exactly for no longer than this has not stopped: its tracker is late.
const LONGEST_STALL: f64 = 0.04;
/// The longest that a pose may lead its grip, in seconds.
pub const MAX_POSE_LEAD: f64 = 0.2;
/// A release that is in more doubt than this fell in a long frame, in seconds.
const VAGUE: f64 = 0.012;
/// A lead is never exact, since a button's own delay is not in it. This is its doubt, as a share.
const LEAD_DOUBT: f64 = 0.31;
/// A button clicks this long after the fingers begin to open, give or take the second, in seconds.
const CLICK_DELAY: f64 = 0.02;
const CLICK_DOUBT: f64 = 0.013;

/// A hand at one moment, in the space in which it is tracked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    /// In seconds, by any clock that goes forwards.
    pub time: f64,
    /// In metres.
    pub position: Vec3,
    /// Of unit length.
    pub rotation: Quat,
    /// From 0 (open) to 1.
    pub grip: f32,
}

impl Sample {
    /// Whether no part of it is infinite or NaN.
    pub fn is_finite(&self) -> bool {
        self.time.is_finite()
            && self.position.length().is_finite()
            && self.rotation.is_finite()
            && self.grip.is_finite()
    }

    fn velocity_to(&self, next: &Sample) -> Vec3 {
        (next.position - self.position) / (next.time - self.time) as f32
    }

    fn spin_to(&self, next: &Sample) -> Vec3 {
        turn_between(self.rotation, next.rotation) / (next.time - self.time) as f32
    }
}

/// How a velocity is found from the samples.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Method {
    /// Fits a smooth curve to the last samples, and smooths more the noisier their tracking is.
    /// It is the more accurate of the two.
    #[default]
    Adaptive,
    /// Fits a plane to the last samples, and measures the motion in that.
    PlaneFit,
}

/// The recent poses of one hand. Adding one allocates nothing: the work is done when it is asked.
#[derive(Clone, Debug)]
pub struct Swing {
    samples: VecDeque<Sample>,
    /// The runtime's own, for each sample.
    velocities: VecDeque<Option<Vec3>>,
    grip: Grip,
    /// Whether the grip is a button, which tells of a release only when the fingers are half open.
    pub grip_is_click: bool,
    /// How much later the moment of a sample's pose is than that of its grip, in seconds. A headset
    /// predicts its poses for when the frame will be shown.
    pub pose_lead: f64,
}

impl Default for Swing {
    fn default() -> Self {
        Self {
            samples: VecDeque::with_capacity(CAPACITY),
            velocities: VecDeque::with_capacity(CAPACITY),
            grip: Grip::default(),
            grip_is_click: false,
            pose_lead: 0.0,
        }
    }
}

impl Swing {
    /// Forgets all samples, as when tracking is lost.
    pub fn clear(&mut self) {
        self.samples.clear();
        self.velocities.clear();
        self.grip = Grip::default();
    }

    /// Oldest first.
    pub fn samples(&self) -> &VecDeque<Sample> {
        &self.samples
    }

    /// The runtime's velocity for each sample, if every one has it.
    pub fn velocities(&self) -> Option<Vec<Vec3>> {
        self.velocities.iter().copied().collect()
    }

    /// Whether the grip has closed, and not begun to open since.
    pub fn is_gripping(&self) -> bool {
        self.grip.is_holding()
    }

    /// Returns whether the grip has just begun to open. A sample that is not finite is ignored.
    pub fn add(&mut self, sample: Sample) -> bool {
        self.add_with_velocity(sample, None)
    }

    /// As `add`, with the velocity that the runtime gave along with the pose.
    pub fn add_with_velocity(&mut self, mut sample: Sample, velocity: Option<Vec3>) -> bool {
        if !sample.is_finite() {
            return false;
        }
        sample.grip = sample.grip.clamp(0.0, 1.0);
        let step = self.samples.back().map_or(f64::INFINITY, |last| sample.time - last.time);
        if step.abs() > LONGEST_STEP {
            self.samples.clear();
            self.velocities.clear();
        }
        if !(-LONGEST_STEP..LEAST_STEP).contains(&step) {
            if self.samples.len() == CAPACITY {
                self.samples.pop_front();
                self.velocities.pop_front();
            }
            self.samples.push_back(sample);
            self.velocities.push_back(velocity.filter(|it| it.length().is_finite()));
        }
        self.grip.update(sample.grip, &self.samples)
    }

    /// The moment of the throw: when the grip began to open, if it just has, and otherwise now.
    pub fn release_time(&self) -> Option<f64> {
        self.samples.back().map(|_| self.release_in(&self.path()))
    }

    fn release_in(&self, Path { samples, lead }: &Path) -> f64 {
        let now = self.samples.back().map_or(0.0, |last| last.time);
        let Some(Onset { time, doubt }) = self.grip.onset(&self.samples) else { return now - lead };
        let (delay, click_doubt) =
            if self.grip_is_click { (CLICK_DELAY, CLICK_DOUBT) } else { (0.0, 0.0) };
        let (guess, timing_doubt) = (time - delay - lead, click_doubt.hypot(lead * LEAD_DOUBT));
        if doubt > VAGUE {
            moment::fastest_near(samples, guess, doubt)
        } else if timing_doubt > 0.0 {
            moment::settle(samples, guess, timing_doubt)
        } else {
            guess
        }
    }

    /// Zero until there are two samples.
    pub fn linear_velocity(&self, method: Method) -> Vec3 {
        let path = self.path();
        let velocity = match method {
            Method::Adaptive => adaptive::estimate(&path.samples, self.release_in(&path)),
            Method::PlaneFit => {
                let Path { samples, lead } = path;
                let present = samples.last().map_or(0.0, |last| last.time) - lead;
                let past = &samples[..samples.partition_point(|sample| sample.time <= present)];
                plane_fit::estimate(past.windows(2).map(|ends| ends[0].velocity_to(&ends[1])))
            }
        };
        if velocity.length().is_finite() {
            velocity.clamp_length_max(MAX_SPEED)
        } else {
            Vec3::ZERO
        }
    }

    /// From the steps nearest to the release, each measured alone so that a fast spin is not taken
    /// the short way.
    pub fn angular_velocity(&self) -> Vec3 {
        let path = self.path();
        // The rotations still lead if the positions no longer do.
        let release = self.release_in(&path) + path.lead - self.pose_lead;
        let path = path.samples;
        let first = path.partition_point(|sample| sample.time < release).min(path.len().max(2) - 2);
        let steps = path[first.max(1) - 1..].windows(2).take(2);
        let count = steps.len().max(1) as f32;
        steps.map(|ends| ends[0].spin_to(&ends[1])).sum::<Vec3>() / count
    }

    fn path(&self) -> Path {
        let mut samples = Vec::from(self.samples.clone());
        let is_undone = self.velocities().is_some_and(|it| prediction::undo(&mut samples, &it));
        let mut path: Vec<Sample> = Vec::with_capacity(samples.len());
        for sample in &samples {
            let is_stalled = matches!(path[..], [.., before, last] if last.position == sample.position
                && sample.time - last.time < LONGEST_STALL
                && before.velocity_to(&last).length() > 0.5);
            if !is_stalled {
                path.push(*sample);
            }
        }
        jumps::remove(&mut path);
        Path { samples: path, lead: if is_undone { 0.0 } else { self.pose_lead } }
    }
}

/// A swing without stalls, jumps or the runtime's extrapolation.
struct Path {
    samples: Vec<Sample>,
    /// How far its positions still lead its grips, in seconds.
    lead: f64,
}

/// The shorter way from one rotation to another, as an axis times its angle.
pub fn turn_between(from: Quat, to: Quat) -> Vec3 {
    let turn = to * from.inverse();
    (if turn.w < 0.0 { -turn } else { turn }).to_scaled_axis()
}

/// Multiplies a throw by `power`, easing in between 1 and 4 m/s so that a drop stays gentle.
pub fn amplify(velocity: Vec3, power: f32) -> Vec3 {
    let effort = ((velocity.length() - 1.0) / 3.0).clamp(0.0, 1.0);
    velocity * (1.0 + (power - 1.0) * effort * effort * (3.0 - 2.0 * effort))
}

#[cfg(test)]
mod tests;
