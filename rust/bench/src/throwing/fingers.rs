//! A simulated analog grip. No recording here has a real one.

use std::f64::consts::{PI, TAU};

use rand::RngExt;
use rand_distr::StandardNormal;
use rand_pcg::Pcg32;

/// The pressure wanders by this much, forgetting itself in `WANDER_TIME` seconds, and trembles.
const WANDER: f64 = 0.03;
const WANDER_TIME: f64 = 0.2;
const TREMOR: f64 = 0.01;

pub struct Fingers {
    level: f64,
    tremor_rate: f64,
    wander: f64,
    onset: f64,
    duration: f64,
    shape: fn(f64) -> f64,
}

impl Fingers {
    /// They begin to open at `onset`, over 20 to 80 ms.
    pub fn new(onset: f64, random: &mut Pcg32) -> Self {
        let shapes: [fn(f64) -> f64; 4] = [
            |way| way,
            |way| 0.5 - 0.5 * (PI * way).cos(),
            |way| way.powf(1.5),
            |way| (PI / 2.0 * way).sin(),
        ];
        Self {
            level: random.random_range(0.8..1.0),
            tremor_rate: random.random_range(8.0..12.0),
            wander: 0.0,
            onset,
            duration: random.random_range(0.02..0.08),
            shape: shapes[random.random_range(0..shapes.len())],
        }
    }

    /// The next reading, in 8 bits, `step` seconds after the last.
    pub fn read(&mut self, time: f64, step: f64, random: &mut Pcg32) -> f32 {
        let kept = (-step / WANDER_TIME).exp();
        let shove: f64 = random.sample(StandardNormal);
        self.wander = self.wander * kept + shove * WANDER * (1.0 - kept * kept).sqrt();
        let held = self.level + self.wander + TREMOR * (TAU * self.tremor_rate * time).sin();
        let opened = (self.shape)(((time - self.onset) / self.duration).clamp(0.0, 1.0));
        ((held.min(1.0) * (1.0 - opened) * 255.0).round() / 255.0) as f32
    }
}
