//! The estimators that are compared.

use glam::Vec3;
use shikake_core::throwing::{Method, Sample, Swing};

/// What an estimator knows when the hand lets go.
pub struct Seen<'a> {
    pub samples: &'a [Sample],
    /// The runtime's own, one for each sample.
    pub velocities: &'a [Vec3],
    pub pose_lead: f64,
    pub grip_is_click: bool,
}

pub type Estimator = fn(&Seen) -> Vec3;

pub const XR_TOOLS: usize = 0;
pub const BASELINES: [(&str, Estimator); 6] = [
    ("XR Tools", |seen| mean_over(seen.samples, 5)),
    ("Unity", |Seen { samples, .. }| {
        let now = samples[samples.len() - 1].time;
        let frames = samples.iter().filter(|sample| now - sample.time < 0.25).count();
        mean_over(samples, frames.min(20))
    }),
    ("SteamVR peak", |Seen { samples, .. }| {
        let ending = |age: usize| &samples[..samples.len() - age];
        let speed = |age: &usize| mean_over(ending(*age), 1).length();
        mean_over(ending((0..10).max_by(|a, b| speed(a).total_cmp(&speed(b))).unwrap_or(0)), 2)
    }),
    ("SteamVR default", |Seen { samples, velocities, .. }| {
        let time = samples[samples.len() - 1].time - 0.011;
        let next = samples.partition_point(|sample| sample.time < time);
        let share = (time - samples[next - 1].time) / (samples[next].time - samples[next - 1].time);
        velocities[next - 1].lerp(velocities[next], share as f32) * 1.1
    }),
    ("last frame", |seen| mean_over(seen.samples, 1)),
    ("plane fit", |seen| {
        let mut swing = Swing::default();
        for sample in seen.samples {
            swing.add(*sample);
        }
        swing.linear_velocity(Method::PlaneFit)
    }),
];

pub fn adaptive(seen: &Seen) -> Vec3 {
    let mut swing = Swing::default();
    (swing.pose_lead, swing.grip_is_click) = (seen.pose_lead, seen.grip_is_click);
    for (sample, velocity) in seen.samples.iter().zip(seen.velocities) {
        swing.add_with_velocity(*sample, Some(*velocity));
    }
    swing.linear_velocity(Method::Adaptive)
}

fn mean_over(samples: &[Sample], frames: usize) -> Vec3 {
    let (from, to) = (samples[samples.len() - 1 - frames], samples[samples.len() - 1]);
    (to.position - from.position) / (to.time - from.time) as f32
}
