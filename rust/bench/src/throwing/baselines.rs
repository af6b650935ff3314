//! The estimators that are compared.

use glam::Vec3;
use shikake_core::throwing::{Method, Sample, Swing};

pub type Estimator = fn(&[Sample]) -> Vec3;

pub const XR_TOOLS: usize = 0;
pub const BASELINES: [(&str, Estimator); 5] = [
    ("XR Tools", |samples| mean_over(samples, 5)),
    ("Unity", |samples| {
        let now = samples[samples.len() - 1].time;
        let frames = samples.iter().filter(|sample| now - sample.time < 0.25).count();
        mean_over(samples, frames.min(20))
    }),
    ("SteamVR", |samples| {
        let ending = |age: usize| &samples[..samples.len() - age];
        let speed = |age: &usize| mean_over(ending(*age), 1).length();
        mean_over(ending((0..10).max_by(|a, b| speed(a).total_cmp(&speed(b))).unwrap_or(0)), 2)
    }),
    ("last frame", |samples| mean_over(samples, 1)),
    ("plane fit", |samples| swing_of(samples).linear_velocity(Method::PlaneFit)),
];

pub fn adaptive(samples: &[Sample]) -> Vec3 {
    adaptive_with_lead(samples, 0.0)
}

pub fn adaptive_with_lead(samples: &[Sample], pose_lead: f64) -> Vec3 {
    let mut swing = swing_of(samples);
    swing.pose_lead = pose_lead;
    swing.linear_velocity(Method::Adaptive)
}

fn swing_of(samples: &[Sample]) -> Swing {
    let mut swing = Swing::default();
    for sample in samples {
        swing.add(*sample);
    }
    swing
}

fn mean_over(samples: &[Sample], frames: usize) -> Vec3 {
    let (from, to) = (samples[samples.len() - 1 - frames], samples[samples.len() - 1]);
    (to.position - from.position) / (to.time - from.time) as f32
}
