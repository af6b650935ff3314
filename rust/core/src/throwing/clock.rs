//! A hand moves in real time, whatever the game's time scale.

/// Adds up frames, in real seconds.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    now: f64,
    last_step: f64,
    time_scale: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { now: 0.0, last_step: 1.0 / 60.0, time_scale: 1.0 }
    }
}

impl Clock {
    /// Returns the time after a frame of `delta` seconds of game time.
    ///
    /// A script may have changed the scale since that frame began. So of the new scale and the old
    /// one, this takes whichever makes the frame more like the last.
    pub fn advance(&mut self, delta: f64, time_scale: f64) -> f64 {
        let oddness = |scale: f64| (delta / scale / self.last_step).ln().abs();
        if oddness(time_scale) < oddness(self.time_scale) {
            self.time_scale = time_scale;
        }
        // While game time stands still, there is no telling how long a frame took.
        if delta > 0.0 {
            self.last_step = delta / self.time_scale;
        }
        self.now += self.last_step;
        self.now
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_real_time_whenever_the_scale_is_changed() {
        let scales = [1.0, 1.0, 0.1, 0.1, 0.0, 0.0, 10.0, 10.0, 1.0, 1.0];
        // A change is seen either in the frame before it takes effect, or in that frame.
        for early in [0, 1] {
            let mut clock = Clock::default();
            for frame in 0..scales.len() - 1 {
                let now = clock.advance(scales[frame] / 90.0, scales[frame + early]);
                assert!(
                    approx::abs_diff_eq!(now, (frame + 1) as f64 / 90.0, epsilon = 1e-9),
                    "{now} in frame {frame}"
                );
            }
        }
    }
}
