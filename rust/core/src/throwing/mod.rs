//! Estimates a throw from the last poses of a hand.

mod adaptive;
mod plane_fit;

use std::collections::VecDeque;

use glam::{Quat, Vec3};

const CAPACITY: usize = 64;
/// No hand moves faster, in metres per second. A step that seems to is a jump of the tracking.
pub const MAX_SPEED: f32 = 60.0;
/// Samples closer together than this are the same sample, in seconds.
const LEAST_STEP: f64 = 5e-4;
/// A pause this long ends a swing, in seconds.
const LONGEST_STEP: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub time: f64,
    pub position: Vec3,
    pub rotation: Quat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Method {
    #[default]
    Adaptive,
    PlaneFit,
}

/// The recent poses of one hand, oldest first.
#[derive(Clone, Debug)]
pub struct Swing {
    samples: VecDeque<Sample>,
}

impl Default for Swing {
    fn default() -> Self {
        Self { samples: VecDeque::with_capacity(CAPACITY) }
    }
}

impl Swing {
    pub fn clear(&mut self) {
        self.samples.clear();
    }

    /// Returns false, and changes nothing, if the sample is not finite.
    pub fn add(&mut self, sample: Sample) -> bool {
        if !(sample.time.is_finite()
            && sample.position.length().is_finite()
            && sample.rotation.is_finite())
        {
            return false;
        }
        if let Some(&last) = self.samples.back() {
            let step = sample.time - last.time;
            if step.abs() > LONGEST_STEP {
                self.clear();
            } else if step < LEAST_STEP {
                return true;
            } else if sample.position.distance(last.position) > MAX_SPEED * step as f32 {
                // The swing so far moves with the jump, and is taken to have gone on as it was.
                let jump = sample.position
                    - last.position
                    - self.velocities().next_back().unwrap_or_default() * step as f32;
                self.samples.iter_mut().for_each(|earlier| earlier.position += jump);
            }
        }
        if self.samples.len() == CAPACITY {
            self.samples.pop_front();
        }
        self.samples.push_back(sample);
        true
    }

    /// The velocity over each step between samples.
    fn velocities(&self) -> impl DoubleEndedIterator<Item = Vec3> + ExactSizeIterator {
        (1..self.samples.len()).map(|index| {
            let (from, to) = (self.samples[index - 1], self.samples[index]);
            (to.position - from.position) / (to.time - from.time) as f32
        })
    }

    /// Zero until there are two samples.
    pub fn linear_velocity(&self, method: Method) -> Vec3 {
        let velocity = match method {
            Method::Adaptive => adaptive::estimate(&self.samples),
            Method::PlaneFit => plane_fit::estimate(self.velocities()),
        };
        velocity.clamp_length_max(MAX_SPEED)
    }

    /// Over the last two steps, each measured alone so that a fast spin is not taken the short way.
    pub fn angular_velocity(&self) -> Vec3 {
        let (mut turned, mut elapsed) = (Vec3::ZERO, 0.0);
        for index in (1..self.samples.len()).rev().take(2) {
            let (from, to) = (self.samples[index - 1], self.samples[index]);
            let turn = to.rotation * from.rotation.inverse();
            turned += (if turn.w < 0.0 { -turn } else { turn }).to_scaled_axis();
            elapsed += (to.time - from.time) as f32;
        }
        if elapsed > 0.0 { turned / elapsed } else { Vec3::ZERO }
    }
}

/// Multiplies a throw by `power`, easing in between 1 and 4 m/s so that a drop stays gentle.
pub fn amplify(velocity: Vec3, power: f32) -> Vec3 {
    let effort = ((velocity.length() - 1.0) / 3.0).clamp(0.0, 1.0);
    velocity * (1.0 + (power - 1.0) * effort * effort * (3.0 - 2.0 * effort))
}

/// Tells when a grip that was holding begins to open.
#[derive(Clone, Copy, Debug, Default)]
pub struct Grip {
    /// The firmest grip of this hold, or the loosest since the last.
    extreme: f32,
    is_holding: bool,
}

impl Grip {
    /// A holding hand's pressure wavers by less than this.
    const WAVER: f32 = 0.2;

    /// Takes the grip, from 0 (open) to 1, and returns true once per release.
    pub fn update(&mut self, grip: f32) -> bool {
        let was_holding = self.is_holding;
        self.extreme = if was_holding { self.extreme.max(grip) } else { self.extreme.min(grip) };
        if (grip - self.extreme).abs() > Self::WAVER && (was_holding || grip > 0.5) {
            *self = Self { extreme: grip, is_holding: !was_holding };
        }
        was_holding && !self.is_holding
    }
}

#[cfg(test)]
mod tests;
