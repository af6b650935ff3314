//! The common clock, which is the host's. A guest finds it from the times of packets there and back.

use std::collections::VecDeque;

const SAMPLES: usize = 40;
/// The quickest round trips waited least on the way, so they are the most even in both directions.
const BEST: usize = 8;
/// A guest's clock runs at most this much fast or slow while it catches up.
const SLEW: f64 = 0.03;
/// A sample that is wrong by this many seconds more than it could be means that a machine has stalled.
const STALL: f64 = 0.1;

#[derive(Default)]
pub struct Clock {
    /// Seconds since it was made.
    pub own: f64,
    offset: f64,
    wanted: f64,
    /// Each round trip, and the offset that it gave.
    samples: VecDeque<(f64, f64)>,
}

impl Clock {
    pub fn now(&self) -> f64 {
        self.own + self.offset
    }

    pub fn is_set(&self) -> bool {
        !self.samples.is_empty()
    }

    pub fn advance(&mut self, step: f64) {
        self.own += step;
        self.offset += (self.wanted - self.offset).clamp(-SLEW * step, SLEW * step);
    }

    /// The low bits of its own time, in milliseconds.
    pub fn ping(&self) -> u16 {
        (self.own * 1e3) as u64 as u16
    }

    /// Takes in a packet that the host sent at `sent_at`, in answer to a `ping`.
    pub fn observe(&mut self, sent_at: f64, ping: u16) {
        // Rounding can make a trip on one machine a little less than nothing.
        let round_trip = f64::from((self.ping().wrapping_sub(ping) as i16).max(0)) / 1e3;
        let offset = sent_at + round_trip / 2.0 - self.own;
        if (offset - self.offset).abs() > round_trip / 2.0 + STALL {
            self.samples.clear();
        }
        if self.samples.len() == SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back((round_trip, offset));
        let mut best = Vec::from(self.samples.clone());
        best.sort_by(|a, b| a.0.total_cmp(&b.0));
        best.truncate(BEST.min(best.len().div_ceil(2)));
        self.wanted = best.iter().map(|(_, offset)| offset).sum::<f64>() / best.len() as f64;
        if self.samples.len() <= BEST {
            self.offset = self.wanted;
        }
    }
}
