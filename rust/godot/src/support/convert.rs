//! Between Godot's maths types and the core's.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3A};
use godot::prelude::*;
use shikake_core::curve::Frame;

/// `vector.core()` gives the `glam` type for one of Godot's.
pub trait ToCore {
    type Core;
    fn core(self) -> Self::Core;
}

/// `vector.engine()` gives Godot's type for one of `glam`'s.
pub trait ToEngine {
    type Engine;
    fn engine(self) -> Self::Engine;
}

impl ToCore for Vector2 {
    type Core = Vec2;
    fn core(self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }
}

impl ToCore for Vector3 {
    type Core = Vec3;
    fn core(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }
}

impl ToCore for Transform3D {
    type Core = Affine3A;
    fn core(self) -> Affine3A {
        let [x, y, z] = self.basis.to_cols().map(|column| column.core().into());
        Affine3A::from_cols(x, y, z, self.origin.core().into())
    }
}

impl ToEngine for Vec2 {
    type Engine = Vector2;
    fn engine(self) -> Vector2 {
        Vector2::new(self.x, self.y)
    }
}

impl ToEngine for Vec3 {
    type Engine = Vector3;
    fn engine(self) -> Vector3 {
        Vector3::new(self.x, self.y, self.z)
    }
}

impl ToEngine for Vec3A {
    type Engine = Vector3;
    fn engine(self) -> Vector3 {
        Vec3::from(self).engine()
    }
}

impl ToEngine for Affine3A {
    type Engine = Transform3D;
    fn engine(self) -> Transform3D {
        let [x, y, z, origin] = self.to_cols_array_2d().map(Vector3::from_array);
        Transform3D::from_cols(x, y, z, origin)
    }
}

impl ToEngine for Frame {
    type Engine = Transform3D;
    fn engine(self) -> Transform3D {
        Affine3A::from_rotation_translation(self.rotation, self.position).engine()
    }
}

/// As the vector that SIMD works on.
pub fn wide(vector: Vector3) -> Vec3A {
    vector.core().into()
}

/// Not finite if the transform is flat.
pub fn rotation_of(transform: &Affine3A) -> Quat {
    transform.to_scale_rotation_translation().1.normalize()
}

/// A colour as an amount of light.
pub fn linear(color: Color) -> Vec3 {
    let color = color.srgb_to_linear();
    Vec3::new(color.r, color.g, color.b)
}
