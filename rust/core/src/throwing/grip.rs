//! Tells when a grip has begun to open, and then works out when that was.

use std::collections::VecDeque;

use super::Sample;

/// A grip that falls by this much within `OPENING` seconds is opening. A holding hand wavers by far
/// less, and the poses that come in meanwhile make the estimate better.
const FALL: f32 = 0.45;
/// A grip has to tighten by this much to take hold again.
const RISE: f32 = 0.125;
const OPENING: f64 = 0.12;
/// A grip takes hold above the first, and lets go below the second however slowly it got there.
const FIRM: f32 = 0.5;
const LOOSE: f32 = 0.25;
/// A release counts as the moment of the throw for this many seconds after it is noticed.
const MEMORY: f64 = 0.1;
/// The openings that are tried: their seconds, and how they ease at both ends and lean towards one.
const DURATIONS: [f64; 12] =
    [0.005, 0.02, 0.026, 0.032, 0.04, 0.048, 0.056, 0.064, 0.072, 0.08, 0.11, 0.25];
const SHAPES: [(f64, f64); 5] = [(0.0, 0.0), (0.5, 0.0), (1.0, 0.0), (0.0, 0.6), (0.0, -0.6)];
/// A frame that takes longer than this is a hitch, in seconds.
const LONGEST_FRAME: f64 = 0.025;

/// When the fingers began to open.
pub(super) struct Onset {
    pub time: f64,
    /// The standard deviation of that, if there was a hitch, and otherwise 0.
    pub doubt: f64,
}

/// Whether a hand is holding, judged from how far its grip is pressed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Grip {
    is_holding: bool,
    /// When the hold began, or when the release was noticed.
    since: Option<f64>,
    /// The loosest grip since the last release.
    loosest: f32,
}

impl Grip {
    /// Whether the grip has closed, and not begun to open since.
    pub fn is_holding(&self) -> bool {
        self.is_holding
    }

    /// Returns true once per release. `samples` end with the present one.
    pub(super) fn update(&mut self, grip: f32, samples: &VecDeque<Sample>) -> bool {
        let now = samples.back().map_or(0.0, |sample| sample.time);
        let changes = if self.is_holding {
            grip < LOOSE || self.fall(grip, samples) > FALL
        } else {
            self.loosest = self.loosest.min(grip);
            grip > FIRM && grip - self.loosest > RISE
        };
        if changes {
            *self = Self { is_holding: !self.is_holding, since: Some(now), loosest: grip };
        }
        changes && !self.is_holding
    }

    /// How far the grip is below the firmest of the last moments of this hold.
    fn fall(&self, grip: f32, samples: &VecDeque<Sample>) -> f32 {
        let now = samples.back().map_or(0.0, |sample| sample.time);
        let start = self.since.unwrap_or(now).max(now - OPENING);
        let recent = samples.iter().rev().take_while(|sample| sample.time >= start);
        recent.map(|sample| sample.grip - grip).fold(0.0, f32::max)
    }

    /// When the fingers began to open, if they just have. It is the mean over many openings, each
    /// weighed by how well it explains the steps of the grip.
    pub(super) fn onset(&self, samples: &VecDeque<Sample>) -> Option<Onset> {
        let Sample { time: now, grip, .. } = *samples.back()?;
        // Other code may let go before this would, and ask then.
        let noticed = match self.is_holding {
            true => Some(now).filter(|_| self.fall(grip, samples) > FALL * 0.6)?,
            false => self.since.filter(|noticed| now - noticed <= MEMORY)?,
        };
        let steps: Vec<(&Sample, &Sample)> = samples.iter().zip(samples.iter().skip(1)).collect();
        let first_since = |time: f64| steps.partition_point(|(_, to)| to.time < time);
        // The fingers may have begun before a hitch, however long that was.
        let lengths = steps[first_since(noticed - OPENING)..].iter().map(|(a, b)| b.time - a.time);
        let hitch = lengths.fold(LONGEST_FRAME, f64::max) - LONGEST_FRAME;
        let (held, opening) = steps.split_at(first_since(noticed - OPENING - hitch));
        let held = &held[held.len().saturating_sub(12)..];
        let squares = held.iter().map(|(from, to)| (to.grip - from.grip).powi(2).min(0.003));
        let variance = f64::from((squares.sum::<f32>() + 0.0008) / (held.len() + 2) as f32);

        let mut guesses = Vec::new();
        for start in (1..=100).map(|age| noticed - f64::from(age) * (0.001 + hitch / 100.0)) {
            for duration in DURATIONS {
                for (ease, lean) in SHAPES {
                    let closed = |time: f64| {
                        let way = ((time - start) / duration).clamp(0.0, 1.0);
                        (1.0 - way) * (1.0 + way * (lean - ease * (2.0 * way - 1.0)))
                    };
                    let surprise = |(from, to): &(&Sample, &Sample)| {
                        let share = closed(to.time) / closed(from.time).max(1e-6);
                        (f64::from(to.grip) - f64::from(from.grip) * share).powi(2)
                    };
                    guesses
                        .push((start, opening.iter().map(surprise).sum::<f64>() / variance / 2.0));
                }
            }
        }
        let least = guesses.iter().map(|(_, cost)| *cost).fold(f64::INFINITY, f64::min);
        let weighed = || guesses.iter().map(|(start, cost)| (start - now, (least - cost).exp()));
        let total: f64 = weighed().map(|(_, weight)| weight).sum();
        let mean = weighed().map(|(start, weight)| start * weight).sum::<f64>() / total;
        let spread = weighed().map(|(start, weight)| (start - mean).powi(2) * weight).sum::<f64>();
        let doubt = if hitch > 0.0 { (spread / total).sqrt() } else { 0.0 };
        Some(Onset { time: now + mean, doubt })
    }
}
