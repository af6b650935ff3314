//! The true motions of hands: recorded, and simulated.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::{DQuat, DVec3, dvec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use shikake_core::throwing::recording;

/// The defaults were tuned on these people's throws, and on simulated ones from other seeds.
pub const TUNED_ON: [&str; 2] = ["_bd_", "_dg_"];
const ROLLS: [f64; 3] = [0.2, 1.4, 2.9];

pub struct Motion {
    pub position: Box<dyn Fn(f64) -> DVec3 + Sync>,
    /// The time of its highest speed.
    pub peak: f64,
}

impl Motion {
    fn new(position: Box<dyn Fn(f64) -> DVec3 + Sync>, from: f64, to: f64) -> Self {
        let mut motion = Self { position, peak: from };
        let times = (0..).map(|step| from + f64::from(step) * 0.001).take_while(|&time| time < to);
        let speed = |time: &f64| motion.velocity(*time).length();
        motion.peak = times.max_by(|a, b| speed(a).total_cmp(&speed(b))).unwrap_or(from);
        motion
    }

    pub fn velocity(&self, time: f64) -> DVec3 {
        ((self.position)(time + 1e-5) - (self.position)(time - 1e-5)) / 2e-5
    }
}

/// The traces that `index.csv` lists, by name, as natural cubic splines.
pub fn recorded(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Motion>> {
    let read = |name: &str| {
        fs::read(folder.join(name))
            .with_context(|| format!("cannot read {name} in {}", folder.display()))
    };
    let mut motions = Vec::new();
    for row in String::from_utf8(read("index.csv")?)?.lines().skip(1) {
        let [name, _, peak] = row.split(',').collect::<Vec<_>>()[..] else { continue };
        if is_wanted(name) {
            let samples = recording::read(&read(name)?).context(name.to_owned())?;
            let step = samples[samples.len() - 1].time / (samples.len() - 1) as f64;
            let points = samples.iter().map(|sample| sample.position.as_dvec3()).collect();
            let peak: f64 = peak.trim().parse()?;
            motions.push(Motion::new(Box::new(spline(points, step)), peak - 0.01, peak + 0.01));
        }
    }
    ensure!(!motions.is_empty(), "index.csv lists no throws");
    Ok(motions)
}

fn spline(points: Vec<DVec3>, step: f64) -> impl Fn(f64) -> DVec3 {
    let mut bends = vec![DVec3::ZERO; points.len()];
    for _ in 0..60 {
        for i in 1..points.len() - 1 {
            let pull = (points[i - 1] + points[i + 1] - points[i] * 2.0) * 6.0;
            bends[i] = (pull - bends[i - 1] - bends[i + 1]) / 4.0;
        }
    }
    move |time| {
        let place = (time / step).clamp(0.0, points.len() as f64 - 1.000_001);
        let (i, b) = (place as usize, place.fract());
        let a = 1.0 - b;
        let sag = (bends[i] * (a * a * a - a) + bends[i + 1] * (b * b * b - b)) / 6.0;
        points[i] * a + points[i + 1] * b + sag
    }
}

/// Overhand, sidearm and underhand swings in turn, with peaks spread evenly from 3 to 25 m/s.
pub fn simulated(count: usize, seed: u64) -> Vec<Motion> {
    let mut random = Pcg32::seed_from_u64(seed);
    let speed = |index: usize| 3.0 + 22.0 * index as f64 / (count - 1) as f64;
    (0..count).map(|index| swing(ROLLS[index % 3], speed(index), 1.0, &mut random)).collect()
}

/// The same from 12 to 25 m/s, with a follow-through that is up to 2.4 times as long.
pub fn fast(count: usize, seed: u64) -> Vec<Motion> {
    let mut random = Pcg32::seed_from_u64(seed);
    let motion = |index: usize| {
        let speed = 12.0 + 13.0 * index as f64 / (count - 1) as f64;
        swing(ROLLS[index % 3], speed, random.random_range(1.3..2.4), &mut random)
    };
    (0..count).map(motion).collect()
}

/// A trunk, an upper arm, a forearm and a hand, each turning about an axis of its own, a little later
/// and more sharply than the last. `roll` is the arm's angle from straight up, about the throw.
/// `length` stretches the swing in time, and so in angle.
fn swing(roll: f64, peak_speed: f64, length: f64, random: &mut Pcg32) -> Motion {
    let pace = length * (peak_speed / 10.0).powf(-0.6);
    let mut vary = |spread: f64| random.random_range(-spread..spread);
    let joints = [
        (0.08, 0.5, -0.05, 0.09),
        (0.2, 1.0, -0.015, 0.06),
        (0.25, 1.0, 0.0, 0.04),
        (0.09, 1.1, 0.008, 0.022),
    ]
    .map(|(length, sweep, delay, width): (f64, f64, f64, f64)| {
        let axis = dvec3(-1.0, vary(0.4), vary(0.4)).normalize();
        (
            length,
            axis,
            sweep * (1.0 + vary(0.3)),
            (delay + vary(0.008)) * pace,
            width * (1.0 + vary(0.25)) * pace,
        )
    });
    let aim = DQuat::from_rotation_x(0.35 + vary(0.3)) * DQuat::from_rotation_z(-roll + vary(0.2));
    let with_effort = |effort: f64| {
        let position = move |time: f64| {
            let (mut hand, mut turn) = (dvec3(0.0, 1.3, -0.5 * time), aim);
            for (length, axis, sweep, delay, width) in joints {
                turn *= DQuat::from_axis_angle(
                    axis,
                    effort * sweep / 2.0 * ((time - delay) / width).tanh(),
                );
                hand += turn * DVec3::Y * length;
            }
            hand
        };
        Motion::new(Box::new(position), -0.1, 0.1)
    };
    let mut effort = 1.0;
    for _ in 0..6 {
        let motion = with_effort(effort);
        effort *= peak_speed / motion.velocity(motion.peak).length();
    }
    with_effort(effort)
}
