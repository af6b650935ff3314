//! The sound of a belt at 1 m/s: a motor's hum, the rush of the rubber, and slats that clatter.

use std::f32::consts::TAU;

use crate::random::Random;

pub const RATE: u32 = 22_050;
const SECONDS: u32 = 2;
/// Frequencies in Hz, and their strengths. Each fits the loop a whole number of times.
const TONES: [(f32, f32); 6] =
    [(55.0, 0.2), (110.0, 0.24), (110.5, 0.08), (165.0, 0.09), (220.0, 0.07), (495.0, 0.015)];
const SLATS_PER_SECOND: f32 = 3.0;

/// 16-bit samples that loop with no click.
pub fn samples() -> Vec<i16> {
    let (count, mut random) = ((RATE * SECONDS) as usize, Random::new(16));
    let noise: Vec<f32> = (0..count).map(|_| random.within(-1.0..1.0)).collect();
    let muffled = |index: usize, window: usize| {
        (0..window).map(|back| noise[(index + count - back) % count]).sum::<f32>() / window as f32
    };
    let sample = |index: usize| {
        let time = index as f32 / RATE as f32;
        let motor: f32 =
            TONES.iter().map(|(hertz, level)| (TAU * hertz * time).sin() * level).sum();
        let clatter = (-((time * SLATS_PER_SECOND + 0.5).fract()) * 14.0).exp();
        let level = motor + muffled(index, 28) * 0.5 + muffled(index, 7) * (0.04 + 0.25 * clatter);
        (level * 0.7 * f32::from(i16::MAX)) as i16
    };
    (0..count).map(sample).collect()
}

/// How much higher and how much louder it is at a speed in m/s.
pub fn pitch_and_volume(speed: f32) -> (f32, f32) {
    (
        speed.abs().sqrt().clamp(0.4, 3.0),
        (speed.abs() / 0.5).min(1.0) * speed.abs().max(0.1).powf(0.2),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_loops_without_a_click_and_does_not_clip() {
        let samples: Vec<i32> = samples().into_iter().map(i32::from).collect();
        let steepest = samples.windows(2).map(|pair| (pair[1] - pair[0]).abs()).max().unwrap();
        assert!((samples[0] - samples[samples.len() - 1]).abs() < steepest / 2);
        assert!((10_000..30_000).contains(&samples.iter().map(|it| it.abs()).max().unwrap()));
    }
}
