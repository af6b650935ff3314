//! Random numbers that are the same in every release, as saved villages are grown from them.
//!
//! A crate may change how it turns bits into numbers in any version, so both are spelled out here.
//! The generator is O'Neill's PCG-XSH-RR, with 64 bits of state.

use std::ops::Range;

const MULTIPLIER: u64 = 0x5851_f42d_4c95_7f2d;
const SEEDING_INCREMENT: u64 = 0xa176_54e4_6fbe_17f3;

pub struct Random {
    state: u64,
    increment: u64,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        // Neighbouring seeds have to give unrelated sequences.
        let mut mixer = Self { state: seed, increment: SEEDING_INCREMENT };
        mixer.bits();
        let mut word = || u64::from(mixer.bits()) | u64::from(mixer.bits()) << 32;
        let (state, increment) = (word(), word() | 1);
        let mut random = Self { state: state.wrapping_add(increment), increment };
        random.bits();
        random
    }

    fn bits(&mut self) -> u32 {
        let state = self.state;
        self.state = state.wrapping_mul(MULTIPLIER).wrapping_add(self.increment);
        ((((state >> 18) ^ state) >> 27) as u32).rotate_right((state >> 59) as u32)
    }

    /// From 0 up to 1.
    pub fn share(&mut self) -> f32 {
        (self.bits() >> 8) as f32 / (1 << 24) as f32
    }

    pub fn within(&mut self, range: Range<f32>) -> f32 {
        let share = (self.bits() >> 9) as f32 / (1 << 23) as f32;
        share * (range.end - range.start) + range.start
    }

    /// From 0 up to `count`, which has to fit 32 bits.
    pub fn index(&mut self, count: usize) -> usize {
        let count = count as u64;
        let mut scaled = u64::from(self.bits()) * count;
        // Just short of the next whole number, further bits decide.
        if scaled as u32 > (count as u32).wrapping_neg() {
            scaled += (u64::from(self.bits()) * count) >> 32;
        }
        (scaled >> 32) as usize
    }
}
