//! How near each estimator comes to a hand's true velocity at the moment of release.

mod baselines;
mod fingers;
mod motions;
mod timing;

use std::path::Path;

use anyhow::Result;
use glam::{DVec3, Quat, Vec3};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg32;
use shikake_core::throwing::{Sample, Swing};

use crate::compare;
use baselines::{BASELINES, Estimator, Seen, XR_TOOLS};
use fingers::Fingers;
use motions::Motion;
use timing::Timing;

const RATES: [f64; 3] = [72.0, 90.0, 120.0];
const SEED: u64 = 2026;
const TRIALS: usize = 3600;
/// Seconds of tracking before a release.
const RUN_UP: f64 = 0.7;
/// The noise in a runtime's own velocity, in metres per second for each millimetre of the poses'.
const VELOCITY_NOISE: f64 = 0.06;
/// A button is down while the grip is above this.
const CLICK: f32 = 0.45;

struct Throw {
    samples: Vec<Sample>,
    velocities: Vec<Vec3>,
    told_lead: f64,
    grip_is_click: bool,
    truth: Vec3,
}

pub fn run(data: Option<&Path>) -> Result<()> {
    let mut sets = vec![
        ("simulated swings", motions::simulated(120, SEED)),
        ("fast swings", motions::fast(120, SEED)),
    ];
    match data {
        Some(folder) => {
            let is_unseen = |name: &str| !motions::TUNED_ON.iter().any(|mark| name.contains(mark));
            sets.push(("recorded throws", motions::recorded(&folder.join("throws"), is_unseen)?));
        }
        None => println!("  no recorded throws: give --data a folder with `throws` in it"),
    }
    let threshold = highest_safe_threshold();
    for (name, motions) in &sets {
        describe(name, motions);
        for (noise, target) in [(0.5, 0.85), (2.0, 0.7)] {
            println!("\n  {name}, {noise} mm of noise, the release known");
            let known = throws(motions, noise, false, &Timing::EXACT);
            let theirs =
                BASELINES.map(|(name, estimator)| report(name, &known, estimator, |_| None));
            let ours = report("adaptive", &known, baselines::adaptive, |_| None);
            compare("against the best", ours, theirs.into_iter().fold(f64::MAX, f64::min), target);
            if noise == 0.5 {
                compare("against XR Tools", ours, theirs[XR_TOOLS], 1.0 / 3.0);
            }

            println!("\n  {name}, {noise} mm of noise, a simulated grip");
            compare_gripped(motions, noise, &Timing::EXACT, threshold, 0.5);
        }
        for (condition, timing) in Timing::OF_HEADSETS {
            println!("\n  {name}, 0.5 mm of noise, a simulated grip, {condition}");
            compare_gripped(motions, 0.5, &timing, threshold, 0.8);
        }
    }
    Ok(())
}

fn compare_gripped(motions: &[Motion], noise: f64, timing: &Timing, threshold: f32, target: f64) {
    let gripped = throws(motions, noise, true, timing);
    let on_threshold = |samples: &[Sample]| samples.iter().position(|at| at.grip < threshold);
    let theirs = BASELINES.map(|(name, estimator)| report(name, &gripped, estimator, on_threshold));
    let ours = report("adaptive", &gripped, baselines::adaptive, release_in);
    compare("against the best", ours, theirs.into_iter().fold(f64::MAX, f64::min), target);
}

fn describe(name: &str, motions: &[Motion]) {
    let range = |measure: &dyn Fn(&Motion) -> f64| {
        let values: Vec<f64> = motions.iter().map(measure).collect();
        format!("{:.0} to {:.0}", percentile(&values, 0.0), percentile(&values, 1.0))
    };
    let at = |motion: &Motion, delay: f64| motion.velocity(motion.peak + delay);
    let speeds = range(&|motion| at(motion, 0.0).length());
    let turns = range(&|motion| at(motion, 0.0).angle_between(at(motion, 0.05)).to_degrees());
    println!(
        "\n  {} {name} of {speeds} m/s, turning {turns}° in the 50 ms after the peak",
        motions.len()
    );
}

/// With a grip the frames fall anywhere, and go on past the release. Without, the last is the release.
fn throws(motions: &[Motion], noise_mm: f64, has_grip: bool, timing: &Timing) -> Vec<Throw> {
    let [mut random, mut runtime] = [720, 721].map(Pcg32::seed_from_u64);
    let scatter = |random: &mut Pcg32| {
        DVec3::from([(); 3].map(|()| random.sample::<f64, _>(StandardNormal))) * noise_mm
    };
    let throw = |index: usize| {
        let (motion, step) = (&motions[index / 3 % motions.len()], 1.0 / RATES[index % 3]);
        let release = motion.peak + random.random_range(-0.03..0.01);
        let end = release + if has_grip { 0.1 + random.random_range(0.0..step) } else { 0.0 };
        let mut fingers = Fingers::new(release, &mut random);
        let sample = |age: i32| {
            let time = end - f64::from(age) * step;
            let slip = scatter(&mut runtime) * VELOCITY_NOISE;
            let (position, velocity) = timing.report(motion, time, slip);
            let position = (position + scatter(&mut random) / 1000.0).as_vec3();
            let grip = if has_grip { fingers.read(time, step, &mut random) } else { 1.0 };
            let grip = if timing.grip_is_click { f32::from(grip > CLICK) } else { grip };
            (Sample { time, position, rotation: Quat::IDENTITY, grip }, velocity.as_vec3())
        };
        let ages = (0..((end - release + RUN_UP) / step) as i32).rev();
        let (samples, velocities) = ages.map(sample).unzip();
        Throw {
            samples,
            velocities,
            told_lead: timing.lead * runtime.random_range(timing.told.clone()),
            grip_is_click: timing.grip_is_click,
            truth: motion.velocity(release).as_vec3(),
        }
    };
    (0..TRIALS).map(throw).collect()
}

fn release_in(samples: &[Sample]) -> Option<usize> {
    let mut swing = Swing::default();
    samples.iter().position(|sample| swing.add(*sample))
}

/// Holds for ten minutes at each rate. The baselines get the earliest threshold that survives that.
fn highest_safe_threshold() -> f32 {
    let mut random = Pcg32::seed_from_u64(10);
    let (mut swing, mut loosest, mut releases) = (Swing::default(), 1.0f32, 0);
    let allocations = stats_alloc::Region::new(crate::ALLOCATOR);
    for rate in RATES {
        for _hold in 0..60 {
            let mut fingers = Fingers::new(f64::INFINITY, &mut random);
            swing.clear();
            for time in (0..rate as i32 * 10).map(|frame| f64::from(frame) / rate) {
                let grip = fingers.read(time, 1.0 / rate, &mut random);
                let position = Vec3::X * time as f32;
                releases += usize::from(swing.add(Sample {
                    time,
                    position,
                    rotation: Quat::IDENTITY,
                    grip,
                }));
                loosest = loosest.min(grip);
            }
        }
    }
    let allocations = allocations.change();
    let count = allocations.allocations + allocations.reallocations;
    println!(
        "  holding for 10 minutes at each rate: {releases} false releases, {count} allocations"
    );
    println!("  the baselines release below a grip of {loosest:.2}");
    loosest
}

/// Returns the median error. `release` picks the last sample that the estimator sees.
fn report(
    name: &str,
    throws: &[Throw],
    estimator: Estimator,
    release: impl Fn(&[Sample]) -> Option<usize>,
) -> f64 {
    let (mut errors, mut angles, mut misses) = (Vec::new(), Vec::new(), Vec::new());
    for Throw { samples, velocities, told_lead, grip_is_click, truth } in throws {
        let last = release(samples).unwrap_or(samples.len() - 1);
        let estimate = estimator(&Seen {
            samples: &samples[..=last],
            velocities: &velocities[..=last],
            pose_lead: *told_lead,
            grip_is_click: *grip_is_click,
        });
        errors.push(f64::from(estimate.distance(*truth) / truth.length() * 100.0));
        angles.push(f64::from(estimate.normalize_or(Vec3::X).angle_between(*truth).to_degrees()));
        misses.push(f64::from(landing(estimate).distance(landing(*truth))));
    }
    let [median, angle, miss] = [&errors, &angles, &misses].map(|values| percentile(values, 0.5));
    let worst = percentile(&errors, 0.95);
    println!(
        "    {name:<15} median {median:5.1}%   95th {worst:5.1}%   direction {angle:4.1}°   lands {miss:5.2} m off"
    );
    median
}

/// Where a throw from 1.5 m up meets the ground, with no drag.
fn landing(velocity: Vec3) -> Vec3 {
    velocity.with_y(0.0) * (velocity.y + (velocity.y.powi(2) + 2.0 * 9.8 * 1.5).sqrt()) / 9.8
}

fn percentile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}
