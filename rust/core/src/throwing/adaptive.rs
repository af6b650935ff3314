//! Gaussian-process regression on the last few poses. How much to smooth depends on how noisy the
//! tracking is and how sharply the hand swerves, so it measures the first, tries many values of the
//! second, and weighs each answer by how well it explains the poses.

use glam::{DMat3, DVec3, Vec3};

use super::Sample;

/// How far back it looks, in seconds.
const WINDOW: f64 = 0.136;
/// How long a swerve usually lasts at 5 m/s, in seconds. It is shorter in a faster swing.
const USUAL_SPAN: f64 = 0.048;
/// How much a swerve usually changes the velocity along each of `swing_axes`, as a share of the speed.
const USUAL_SWAY: [f64; 3] = [0.4, 0.25, 0.12];
/// How far the logarithms of the span and of the sway stray from the usual.
const SPAN_SPREAD: f64 = 0.17;
const SWAY_SPREAD: f64 = 0.3;
/// An arm's usual arc: its curvature per metre, and how its speed falls away from the peak, per square metre.
const USUAL_BEND: f64 = 1.15;
const USUAL_PEAK: f64 = 5.0;
const MOST_SAMPLES: usize = 20;
const LEAST_SAMPLES: usize = 4;
/// The tracking's noise in metres, when there are too few poses to tell, and at the least.
const USUAL_NOISE: f64 = 5e-4;
const LEAST_NOISE: f64 = 5e-5;

type Column = [f64; MOST_SAMPLES];

/// The velocity at `time`, which is within the path or at its end.
pub fn estimate(path: &[Sample], time: f64) -> Vec3 {
    let [.., before, last] = path else { return Vec3::ZERO };
    if path.len() < 3 {
        return before.velocity_to(last);
    }
    let time = time.clamp(path[0].time, last.time);
    let next = path.partition_point(|sample| sample.time < time).min(path.len() - 1);
    let end = (next + 4).min(path.len());
    let start = path.partition_point(|sample| sample.time < time - WINDOW);
    let window = &path
        [start.min(end.saturating_sub(LEAST_SAMPLES)).max(end.saturating_sub(MOST_SAMPLES))..end];

    let rough = path[next.max(2) - 2].velocity_to(&path[next.max(2)]).as_dvec3();
    let axes = swing_axes(window, rough);
    let mut offsets: Vec<DVec3> = window
        .iter()
        .map(|sample| {
            (sample.position - path[next].position).as_dvec3() - rough * (sample.time - time)
        })
        .map(|offset| axes.transpose() * offset)
        .collect();
    let times: Vec<f64> = window.iter().map(|sample| sample.time - time).collect();
    remove_usual_arc(&times, &mut offsets, rough.length());
    let (noise, speed) = (noise_of(path), rough.length().max(0.3));

    let mut answers = Vec::new();
    for stretch in [-0.25_f64, 0.0, 0.25] {
        let span = USUAL_SPAN * stretch.exp() / (speed / 5.0).sqrt();
        let fits: Vec<_> = (-3..=2)
            .filter_map(|step| {
                let share = USUAL_SWAY[0] * (0.7 * f64::from(step)).exp();
                Some((share, fit(&times, &offsets, Process { span, sway: share * speed, noise })?))
            })
            .collect();
        // Each axis has a sway of its own, and all share the span.
        let per_axis = USUAL_SWAY.into_iter().enumerate().map(|(axis, usual)| {
            mean_by_evidence(fits.iter().map(|(share, (velocity, evidence))| {
                (
                    DVec3::AXES[axis] * velocity[axis],
                    evidence[axis] - ((share / usual).ln() / SWAY_SPREAD).powi(2) / 2.0,
                )
            }))
        });
        let (velocity, evidence) = per_axis.fold((DVec3::ZERO, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
        // Halved, since the axes are less independent than the model takes them to be.
        answers.push((velocity, (evidence - (stretch / SPAN_SPREAD).powi(2) / 2.0) / 2.0));
    }
    let correction = axes * mean_by_evidence(answers.into_iter()).0;
    (if correction.is_finite() { rough + correction } else { rough }).as_vec3()
}

/// What is left is smaller, and so can be smoothed more. A path that is seen to be straight stays so.
fn remove_usual_arc(times: &[f64], offsets: &mut [DVec3], speed: f64) {
    let seen_bend = 2.0 * offsets[0].y / (times[0] * speed).powi(2).max(1e-9);
    let share = (2.0 * seen_bend / USUAL_BEND).clamp(0.0, 1.0);
    for (way, offset) in times.iter().map(|time| time * speed).zip(offsets) {
        *offset -= DVec3::new(-USUAL_PEAK * way / 3.0, USUAL_BEND, 0.0) * way * way / 2.0 * share;
    }
}

/// Along the throw, towards the inside of its arc, and out of its plane.
fn swing_axes(window: &[Sample], velocity: DVec3) -> DMat3 {
    let along = velocity.normalize_or(DVec3::X);
    let chord = (window[0].position - window[window.len() - 1].position).as_dvec3();
    let inward = chord.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
    DMat3::from_cols(along, inward, along.cross(inward))
}

/// The mean of values that come with their log likelihoods, and the log of those likelihoods' sum.
fn mean_by_evidence(values: impl Iterator<Item = (DVec3, f64)> + Clone) -> (DVec3, f64) {
    let best = values.clone().map(|(_, evidence)| evidence).fold(f64::NEG_INFINITY, f64::max);
    let (sum, total) = values.fold((DVec3::ZERO, 0.0), |(sum, total), (value, evidence)| {
        let weight = (evidence - best).exp();
        (sum + value * weight, total + weight)
    });
    (sum / total, best + total.ln())
}

/// From fourth differences, which a smooth motion hardly has. Their median is deaf to the throw itself.
fn noise_of(path: &[Sample]) -> f64 {
    let mut squares: Vec<f64> = path
        .windows(5)
        .map(|five| {
            let weight = |at: &Sample| {
                let others = five.iter().filter(|other| other.time != at.time);
                1.0 / others.map(|other| at.time - other.time).product::<f64>()
            };
            let offset = |at: &Sample| (at.position - five[0].position).as_dvec3();
            let difference: DVec3 = five.iter().map(|at| offset(at) * weight(at)).sum();
            difference.length_squared() / five.iter().map(|at| weight(at).powi(2)).sum::<f64>()
        })
        .collect();
    if squares.len() < 4 {
        return USUAL_NOISE;
    }
    let middle = squares.len() / 2;
    // The median of a chi-squared variable with three degrees of freedom.
    (*squares.select_nth_unstable_by(middle, f64::total_cmp).1 / 2.366).sqrt().max(LEAST_NOISE)
}

/// A straight line, plus a steady push, plus a Matérn 7/2 process, plus white noise.
#[derive(Clone, Copy)]
struct Process {
    /// How long a swerve lasts, in seconds.
    span: f64,
    /// How much it changes the velocity, in metres per second.
    sway: f64,
    noise: f64,
}

impl Process {
    /// The line's offset and slope are all but free.
    const LINE: [f64; 2] = [0.01, 100.0];

    fn covariance(&self, a: f64, b: f64) -> f64 {
        let r = (a - b).abs() / self.span;
        let swerve = (5.0 + r * (5.0 + r * (2.0 + r / 3.0))) * (-r).exp();
        let steady_push = (3.0 * self.sway * a * b).powi(2);
        Self::LINE[0]
            + Self::LINE[1] * a * b
            + steady_push
            + (self.sway * self.span).powi(2) * swerve
    }

    /// Between the position at `time` and the velocity at 0.
    fn covariance_with_velocity(&self, time: f64) -> f64 {
        let r = time.abs() / self.span;
        (Self::LINE[1] + self.sway.powi(2) * (1.0 + r + r * r / 3.0) * (-r).exp()) * time
    }
}

/// For each axis: the velocity at time 0, and the log likelihood of the offsets.
fn fit(times: &[f64], offsets: &[DVec3], process: Process) -> Option<(DVec3, DVec3)> {
    // A Cholesky factor, row by row, with both substitutions done along the way.
    let mut factor = [[0.0; MOST_SAMPLES]; MOST_SAMPLES];
    let (mut whitened, mut influence): (_, Column) =
        ([DVec3::ZERO; MOST_SAMPLES], [0.0; MOST_SAMPLES]);
    let (mut velocity, mut evidence) = (DVec3::ZERO, DVec3::ZERO);
    for (row, &time) in times.iter().enumerate() {
        let dot =
            |a: &Column, b: &Column, count: usize| (0..count).map(|k| a[k] * b[k]).sum::<f64>();
        for column in 0..row {
            let rest = process.covariance(time, times[column])
                - dot(&factor[row], &factor[column], column);
            factor[row][column] = rest / factor[column][column];
        }
        let variance = process.covariance(time, time) + process.noise.powi(2)
            - dot(&factor[row], &factor[row], row);
        let pivot = Some(variance.sqrt()).filter(|&pivot| pivot > 0.0)?;
        factor[row][row] = pivot;
        let foreseen: DVec3 = (0..row).map(|k| whitened[k] * factor[row][k]).sum();
        whitened[row] = (offsets[row] - foreseen) / pivot;
        influence[row] =
            (process.covariance_with_velocity(time) - dot(&factor[row], &influence, row)) / pivot;
        velocity += whitened[row] * influence[row];
        evidence -= whitened[row] * whitened[row] / 2.0 + pivot.ln();
    }
    Some((velocity, evidence))
}
