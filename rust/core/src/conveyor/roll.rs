//! Cargo's size, and how balls and cylinders roll on a belt.

use glam::{Mat3A, Vec3A};

use super::drive::Cargo;

/// Of rubber, as a share of the weight. It is what brings a ball up to the belt's speed in the end.
const ROLLING_RESISTANCE: f32 = 0.03;

/// In the body's own space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// With half of its size.
    Block(Vec3A),
    /// It rolls in every direction.
    Ball {
        /// In metres.
        radius: f32,
    },
    /// Or a capsule.
    Cylinder {
        /// In metres.
        radius: f32,
        /// What it rolls about, of unit length.
        axis: Vec3A,
        /// Along that axis.
        half_length: f32,
    },
}

impl Form {
    /// How far it reaches from its middle in a direction of the space that `basis` turns it into.
    pub fn reach(&self, basis: Mat3A, direction: Vec3A) -> f32 {
        let own = basis.transpose() * direction;
        match *self {
            Self::Block(half) => half.dot(own.abs()),
            Self::Ball { radius } => radius,
            Self::Cylinder { radius, axis, half_length } => {
                half_length * own.dot(axis).abs() + radius * own.cross(axis).length()
            }
        }
    }

    /// The changes of velocity and of spin that a surface makes by friction where it touches, or
    /// `None` if this cannot roll as it lies. `limit` is the most that friction changes a velocity by.
    pub fn roll(
        &self,
        cargo: &Cargo,
        surface: Vec3A,
        up: Vec3A,
        limit: f32,
        step: f32,
    ) -> Option<(Vec3A, Vec3A)> {
        // `inertia` is the moment of inertia over the mass and the radius squared.
        let (radius, inertia, axle) = match *self {
            Self::Block(_) => return None,
            Self::Ball { radius } => (radius, 0.4, Vec3A::ZERO),
            Self::Cylinder { radius, axis, .. } => {
                let axis = Some(cargo.basis * axis).filter(|axis| axis.dot(up).abs() < 0.2)?;
                (radius, 0.5, axis.reject_from_normalized(up).normalize())
            }
        };
        let slip = (surface - cargo.velocity - cargo.gravity * step).reject_from_normalized(up);
        let along_axle = axle * slip.dot(axle);
        let across_axle = |vector: Vec3A| vector - axle * vector.dot(axle);
        let rolling = |spin: Vec3A| across_axle(spin.cross(up) * radius);
        let turning = |velocity: Vec3A| up.cross(velocity) / radius;
        let resistance = ROLLING_RESISTANCE * cargo.gravity.length() * step / inertia;
        let braked = -turning(rolling(cargo.spin).clamp_length_max(resistance));
        let slip = slip - along_axle + rolling(cargo.spin + braked);
        let change = (slip * inertia / (1.0 + inertia) + along_axle).clamp_length_max(limit);
        Some((change, braked - turning(across_axle(change)) / inertia))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The velocity and the spin of a body that is put at rest on a level belt of 1 m/s along X.
    fn after(form: Form, steps: u32) -> Cargo {
        let mut cargo = Cargo {
            center_of_mass: Vec3A::ZERO,
            basis: Mat3A::IDENTITY,
            velocity: Vec3A::ZERO,
            spin: Vec3A::ZERO,
            gravity: Vec3A::NEG_Y * 9.8,
        };
        for _ in 0..steps {
            let (velocity, spin) = form.roll(&cargo, Vec3A::X, Vec3A::Y, 0.2, 1.0 / 60.0).unwrap();
            (cargo.velocity, cargo.spin) = (cargo.velocity + velocity, cargo.spin + spin);
        }
        cargo
    }

    #[test]
    fn a_ball_rolls_back_at_first_and_is_carried_in_the_end() {
        let ball = Form::Ball { radius: 0.1 };
        let early = after(ball, 3);
        approx::assert_abs_diff_eq!(early.velocity.x, 2.0 / 7.0, epsilon = 0.02);
        assert!(
            approx::abs_diff_eq!(early.velocity.x + early.spin.z * 0.1, 1.0, epsilon = 1e-4),
            "it does not slip"
        );
        assert!(after(ball, 300).velocity.abs_diff_eq(Vec3A::X, 1e-3));
    }

    #[test]
    fn a_cylinder_rolls_only_about_its_axis() {
        let lying = |axis| Form::Cylinder { radius: 0.1, axis, half_length: 0.3 };
        approx::assert_abs_diff_eq!(
            after(lying(Vec3A::Z), 3).velocity.x,
            1.0 / 3.0,
            epsilon = 0.02
        );
        assert!(after(lying(Vec3A::X), 6).velocity.abs_diff_eq(Vec3A::X, 1e-4));
    }
}
