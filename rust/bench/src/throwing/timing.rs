//! How a headset's poses and grip stand to each other.

use std::ops::RangeInclusive;

use glam::DVec3;

use super::motions::Motion;

#[derive(Clone, Copy)]
enum Prediction {
    /// The pose is where the hand will be.
    Perfect,
    /// It is carried on by the velocity.
    Straight,
    /// It is carried on by the velocity and the acceleration.
    Curved,
}

#[derive(Clone)]
pub struct Timing {
    /// In seconds.
    pub lead: f64,
    /// What the estimator is told that it is, as a share. Each throw draws its own.
    pub told: RangeInclusive<f64>,
    pub grip_is_click: bool,
    prediction: Prediction,
}

impl Timing {
    pub const EXACT: Self = Self::leading(0.0);
    const QUEST: Self = Self::leading(0.038);
    pub const OF_HEADSETS: [(&str, Self); 9] = [
        ("a lead of 20 ms", Self::leading(0.02)),
        ("a lead of 38 ms", Self::QUEST),
        ("38 ms, known within 25%", Self { told: 0.75..=1.25, ..Self::QUEST }),
        ("38 ms, told 25% less", Self { told: 0.75..=0.75, ..Self::QUEST }),
        ("38 ms, told 25% more", Self { told: 1.25..=1.25, ..Self::QUEST }),
        ("38 ms, extrapolated straight", Self { prediction: Prediction::Straight, ..Self::QUEST }),
        ("38 ms, extrapolated in a curve", Self { prediction: Prediction::Curved, ..Self::QUEST }),
        ("a click, no lead", Self { grip_is_click: true, ..Self::EXACT }),
        ("a click, 38 ms", Self { grip_is_click: true, ..Self::QUEST }),
    ];

    const fn leading(lead: f64) -> Self {
        Self { lead, told: 1.0..=1.0, grip_is_click: false, prediction: Prediction::Perfect }
    }

    /// The position and the velocity that are reported along with the grip of `time`. `slip` is the
    /// runtime's error in the velocity.
    pub fn report(&self, motion: &Motion, time: f64, slip: DVec3) -> (DVec3, DVec3) {
        let (lead, later) = (self.lead, time + self.lead);
        let push = match self.prediction {
            Prediction::Perfect => {
                return ((motion.position)(later), motion.velocity(later) + slip);
            }
            Prediction::Straight => DVec3::ZERO,
            Prediction::Curved => (motion.velocity(time) - motion.velocity(time - 0.002)) / 0.002,
        };
        let velocity = motion.velocity(time) + slip;
        ((motion.position)(time) + (velocity + push * lead / 2.0) * lead, velocity + push * lead)
    }
}
