//! Settles the moment of a release when the grip leaves it in doubt. People let go at about the height
//! of a swing, so the swing itself says when that was likely.

use super::{Sample, adaptive};

/// People let go this long before the peak of the speed, give or take the second, in seconds.
const USUAL_ADVANCE: f64 = 0.011;
const ADVANCE_SPREAD: f64 = 0.012;
/// How likely a release is far from any peak, beside one at the likeliest moment.
const UNUSUAL: f64 = 0.03;
/// A speed that is this share below the highest is e times less likely to be the true peak.
const PEAK_WIDTH: f32 = 0.012;
/// How far from the release a peak is looked for, in seconds.
const RANGE: f64 = 0.08;
/// Speeds are measured over twice this, and at this interval, in seconds.
const HALF_CHORD: f64 = 0.008;
const INTERVAL: f64 = 0.002;

/// The mean of the moments round `guess`, whose standard deviation is `doubt`, each weighed by how
/// likely a throw was then.
pub fn settle(path: &[Sample], guess: f64, doubt: f64) -> f64 {
    let peaks = peaks(path, guess);
    let bell = |offset: f64, spread: f64| (-(offset / spread).powi(2) / 2.0).exp();
    let (mut sum, mut total) = (0.0, 0.0);
    for offset in (-15..=15).map(|step| f64::from(step) * doubt / 5.0) {
        let fit = |(peak, chance): &(f64, f64)| {
            chance * bell(guess + offset + USUAL_ADVANCE - peak, ADVANCE_SPREAD)
        };
        let weight = bell(offset, doubt) * (UNUSUAL + peaks.iter().map(fit).sum::<f64>());
        sum += weight * offset;
        total += weight;
    }
    guess + sum / total
}

/// As `settle`, within a long frame, where only a fit of the path can tell the speed.
pub fn fastest_near(path: &[Sample], guess: f64, doubt: f64) -> f64 {
    let moments = (-4..=4).map(|step| guess + doubt * 0.4 * f64::from(step));
    let speeds = moments.map(|moment| (moment, adaptive::estimate(path, moment).length()));
    speeds.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(guess, |(moment, _)| moment)
}

/// The moments near `time` at which the speed may peak, with their chances.
fn peaks(path: &[Sample], time: f64) -> Vec<(f64, f64)> {
    let [first, .., last] = path else { return Vec::new() };
    let from = (time - RANGE).max(first.time + HALF_CHORD);
    let to = (time + RANGE).min(last.time - HALF_CHORD);
    let position = |time: f64| {
        let next = path.partition_point(|sample| sample.time < time).clamp(1, path.len() - 1);
        let (before, after) = (&path[next - 1], &path[next]);
        before.position + before.velocity_to(after) * (time - before.time) as f32
    };
    let moments = (0..).map(|step| from + f64::from(step) * INTERVAL).take_while(|&it| it <= to);
    let chords: Vec<(f64, f32)> = moments
        .map(|it| (it, position(it + HALF_CHORD).distance(position(it - HALF_CHORD))))
        .collect();
    let longest = chords.iter().map(|(_, chord)| *chord).fold(1e-6, f32::max);
    let chance = |chord: f32| f64::from((chord / longest - 1.0) / PEAK_WIDTH).exp();
    let total = chords.iter().map(|(_, chord)| chance(*chord)).sum::<f64>().max(1.0);
    chords.into_iter().map(|(moment, chord)| (moment, chance(chord) / total)).collect()
}
