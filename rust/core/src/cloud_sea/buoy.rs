//! How cloud holds a body up. Damping is implicit, so no setting makes a step overshoot.

use glam::Vec3;

/// The lift stops growing this many drafts down, so that a sunken body is not shot out.
const MOST_LIFT: f32 = 2.5;

/// The settings of one floating body.
#[derive(Clone, Copy)]
pub struct Buoy {
    /// How deep it lies when at rest, in metres.
    pub draft: f32,
    /// How soon its bobbing dies down. At 1 it settles without overshooting.
    pub damping: f32,
    /// How strongly the cloud slows its level motion.
    pub drag: f32,
    /// How strongly it is turned to lie flat on the waves.
    pub righting: f32,
}

/// The cloud at a sunken buoy.
pub struct Swell {
    /// How far below the surface it is, in metres.
    pub depth: f32,
    /// Of the surface above it.
    pub normal: Vec3,
    /// Downward. The engine adds it after this step.
    pub gravity: f32,
}

impl Buoy {
    /// Its velocity after `step` more seconds in the cloud.
    pub fn velocity(&self, swell: &Swell, velocity: Vec3, step: f32) -> Vec3 {
        let fall = swell.gravity.max(0.0) * step;
        let lift = fall * ((swell.depth / self.draft).min(MOST_LIFT) - 1.0);
        let braking = 2.0 * self.damping * self.frequency(swell) * self.wetness(swell);
        let rise = (velocity.y + lift) / (1.0 + braking * step) + fall;
        (velocity / (1.0 + self.drag * self.wetness(swell) * step)).with_y(rise)
    }

    /// Its angular velocity after `step` more seconds. `up` is the body's own.
    pub fn spin(&self, swell: &Swell, up: Vec3, spin: Vec3, step: f32) -> Vec3 {
        let (up, wetness) = (up.normalize_or(Vec3::Y), self.wetness(swell));
        let tilt = glam::Quat::from_rotation_arc(up, swell.normal).to_scaled_axis();
        let frequency = self.frequency(swell) * self.righting.sqrt();
        let turning = spin.project_onto_normalized(swell.normal);
        let rocking = spin - turning + tilt * frequency * frequency * wetness * step;
        let braking = 2.0 * self.damping * frequency * wetness;
        (rocking / (1.0 + braking * step) + turning) / (1.0 + self.drag * wetness * step)
    }

    fn frequency(&self, swell: &Swell) -> f32 {
        (swell.gravity.max(0.0) / self.draft).sqrt()
    }

    fn wetness(&self, swell: &Swell) -> f32 {
        (swell.depth / self.draft).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buoy_settles_at_its_draft_at_any_tick_rate() {
        for (draft, rate) in [(0.02, 30), (0.4, 60), (2.0, 144)] {
            let buoy = Buoy { draft, damping: 0.35, drag: 1.0, righting: 0.5 };
            let (mut depth, mut velocity, step) = (0.01, Vec3::X, 1.0 / rate as f32);
            for _ in 0..rate * 20 {
                let swell = Swell { depth, normal: Vec3::Y, gravity: 9.8 };
                velocity = buoy.velocity(&swell, velocity, step) - Vec3::Y * 9.8 * step;
                depth -= velocity.y * step;
            }
            assert!(
                approx::abs_diff_eq!(depth, draft, epsilon = 1e-3) && velocity.length() < 1e-3,
                "{draft}: {depth}"
            );
        }
    }
}
