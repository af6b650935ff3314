//! Where a belt is in the world, and how it is moving through it.

use glam::{Affine3A, Quat, Vec3A};

/// Converts between the world and a belt's own space, in which the core works.
pub struct BeltPose {
    pub to_world: Affine3A,
    pub to_belt: Affine3A,
    /// How a step moves it, and how long that takes.
    shift: Option<(Affine3A, f32)>,
}

impl BeltPose {
    pub fn still(to_world: Affine3A) -> Self {
        Self { to_world, to_belt: to_world.inverse(), shift: None }
    }

    /// `next` is where the coming step takes it, if that is known. If not, it is like the last.
    pub fn moved_to(&self, to_world: Affine3A, next: Option<Affine3A>, step: f32) -> Self {
        let shift = next.map_or(to_world * self.to_belt, |next| next * to_world.inverse());
        Self { shift: Some((shift, step)), ..Self::still(to_world) }
    }

    pub fn point(&self, point: Vec3A) -> Vec3A {
        self.to_belt.transform_point3a(point)
    }

    pub fn inward(&self, vector: Vec3A) -> Vec3A {
        self.to_belt.transform_vector3a(vector)
    }

    pub fn outward(&self, vector: Vec3A) -> Vec3A {
        self.to_world.transform_vector3a(vector)
    }

    /// Of the frame, in the world.
    pub fn velocity_at(&self, point: Vec3A) -> Vec3A {
        self.shift
            .map_or(Vec3A::ZERO, |(shift, step)| (shift.transform_point3a(point) - point) / step)
    }

    pub fn spin(&self) -> Vec3A {
        let turn = |shift: Affine3A| Vec3A::from(Quat::from_mat3a(&shift.matrix3).xyz()) * 2.0;
        self.shift.map_or(Vec3A::ZERO, |(shift, step)| turn(shift) / step)
    }
}
