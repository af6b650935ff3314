//! A runtime does not know where the hand will be. It carries the last measurement on, which flings
//! a curving swing outward. Its own velocities show how it did that, so it can be undone.

use glam::Vec3;

use super::Sample;

/// How much of the swing is looked at, in seconds.
const WINDOW: f64 = 0.2;
/// Positions are compared with velocities over this many frames, which evens out their noise.
const STRIDE: usize = 3;
/// An extrapolation is believed if it leaves less than this share of their disagreement.
const CONVINCING: f32 = 0.6;
/// The seconds of extrapolation that are tried: from 4 to 100 ms.
const REACH_STEP: f32 = 0.002;
const REACHES: std::ops::RangeInclusive<u8> = 2..=50;

#[derive(Clone, Copy)]
enum Extrapolation {
    None,
    /// By the velocity, for this many seconds.
    Straight(f32),
    /// By the velocity and the acceleration.
    Curved(f32),
}

#[derive(Clone, Copy)]
struct State {
    time: f64,
    position: Vec3,
    velocity: Vec3,
}

/// Puts each sample where the hand was measured, if the runtime's `velocities` show that they were
/// extrapolated. Returns whether they were: they then no longer lead the grip.
pub fn undo(samples: &mut [Sample], velocities: &[Vec3]) -> bool {
    let reported: Vec<State> = (samples.iter().zip(velocities))
        .map(|(at, &velocity)| State { time: at.time, position: at.position, velocity })
        .collect();
    let now = reported.last().map_or(0.0, |last| last.time);
    let recent = &reported[reported.partition_point(|state| state.time < now - WINDOW)..];
    let misfit = |guess: Extrapolation| disagreement(&guess.undo(recent));

    let reaches = REACHES.map(|steps| f32::from(steps) * REACH_STEP);
    let guesses = reaches.flat_map(|it| [Extrapolation::Straight(it), Extrapolation::Curved(it)]);
    let best = guesses.map(|guess| (guess, misfit(guess))).min_by(|a, b| a.1.total_cmp(&b.1));
    // A hand that moves steadily agrees with every guess, but for rounding.
    let as_reported = misfit(Extrapolation::None) - 1e-3;
    let Some((guess, _)) = best.filter(|(_, left)| *left < CONVINCING * as_reported) else {
        return false;
    };
    for (sample, measured) in samples.iter_mut().zip(guess.undo(&reported)) {
        sample.position = measured.position;
    }
    true
}

impl Extrapolation {
    fn undo(self, reported: &[State]) -> Vec<State> {
        let mut measured = reported.to_vec();
        for index in 0..measured.len() {
            let state = reported[index];
            match self {
                Self::None => {}
                Self::Straight(reach) => measured[index].position -= state.velocity * reach,
                Self::Curved(reach) => {
                    // The reported velocity is v + reach v', so v is what a low-pass filter leaves.
                    let velocity = index.checked_sub(1).map_or(state.velocity, |last| {
                        let step = (state.time - reported[last].time) as f32;
                        let lag = (state.velocity - reported[last].velocity) * reach / step;
                        let rest = measured[last].velocity - reported[last].velocity + lag;
                        state.velocity - lag + rest * (-step / reach).exp()
                    });
                    measured[index].velocity = velocity;
                    measured[index].position -= (state.velocity + velocity) * reach / 2.0;
                }
            }
        }
        measured
    }
}

/// How far the positions stray from where the velocities lead, in metres.
fn disagreement(states: &[State]) -> f32 {
    let stray = |ends: &[State]| {
        let way =
            (ends[0].velocity + ends[1].velocity) / 2.0 * (ends[1].time - ends[0].time) as f32;
        ends[1].position - ends[0].position - way
    };
    states.windows(STRIDE + 1).map(|run| run.windows(2).map(stray).sum::<Vec3>().length()).sum()
}
