//! How a headset's poses lead its grip.

use glam::DVec3;

use super::motions::Motion;

#[derive(Clone, Copy)]
pub struct Timing {
    /// In seconds.
    lead: f64,
    /// What the estimator is told that it is.
    pub known_lead: f64,
    /// Whether a pose is carried on in a straight line, as opposed to being where the hand will be.
    is_extrapolated: bool,
}

impl Timing {
    pub const EXACT: Self = Self::leading(0.0);
    pub const OF_HEADSETS: [(&str, Self); 6] = [
        ("a lead of 20 ms", Self::leading(0.02)),
        ("a lead of 38 ms", Self::leading(0.038)),
        ("38 ms, told 25% less", Self { known_lead: 0.0285, ..Self::leading(0.038) }),
        ("38 ms, told 25% more", Self { known_lead: 0.0475, ..Self::leading(0.038) }),
        ("38 ms, not told", Self { known_lead: 0.0, ..Self::leading(0.038) }),
        ("38 ms, extrapolated", Self { is_extrapolated: true, ..Self::leading(0.038) }),
    ];

    const fn leading(lead: f64) -> Self {
        Self { lead, known_lead: lead, is_extrapolated: false }
    }

    /// The position that is reported along with the grip of `time`.
    pub fn position(&self, motion: &Motion, time: f64) -> DVec3 {
        match self.is_extrapolated {
            true => (motion.position)(time) + motion.velocity(time) * self.lead,
            false => (motion.position)(time + self.lead),
        }
    }
}
