//! A sea's surface at one moment, in world space.

use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec3Swizzles};
use godot::prelude::*;
use shikake_core::cloud_sea::dents::{self, Dents, Owner};
use shikake_core::cloud_sea::waves::Waves;

use crate::support::convert::{ToCore, ToEngine};

pub struct Field<'a> {
    pub to_world: Affine3A,
    pub half_size: Vec2,
    pub waves: Waves,
    pub dents: &'a Dents,
    pub dent_depth: f32,
    /// Whose dents are left out.
    pub ignored: Owner,
}

/// A node's place and heading, without its tilt and scale.
pub fn levelled(transform: Transform3D) -> Affine3A {
    let right = Vec3A::from(transform.basis.col_a().core()).with_y(0.0).normalize_or(Vec3A::X);
    Affine3A::from_cols(right, Vec3A::Y, right.cross(Vec3A::Y), transform.origin.core().into())
}

/// Stands for a rigid body in a sea's dents.
pub fn owner(body: InstanceId) -> Owner {
    // The low bits of an id are unique among living objects.
    (body.to_i64() as u32).try_into().ok()
}

impl Field<'_> {
    pub fn to_sea(&self, world_position: Vector3) -> Vec3 {
        let offset = Vec3A::from(world_position.core()) - self.to_world.translation;
        (self.to_world.matrix3.transpose() * offset).into()
    }

    pub fn covers(&self, world_position: Vector3) -> bool {
        self.to_sea(world_position).xz().abs().cmple(self.half_size).all()
    }

    pub fn height(&self, world_position: Vector3) -> f32 {
        self.to_world.translation.y + self.relief(self.to_sea(world_position).xz())
    }

    pub fn normal(&self, world_position: Vector3) -> Vector3 {
        self.mean_normal(world_position, 2.0 * dents::CELL)
    }

    /// The normal of a board `span` long that lies on the surface.
    pub fn mean_normal(&self, world_position: Vector3, span: f32) -> Vector3 {
        let at = self.to_sea(world_position).xz();
        let rise =
            |way: Vec2| self.relief(at + way * span / 2.0) - self.relief(at - way * span / 2.0);
        let normal = Vec3::new(-rise(Vec2::X), span, -rise(Vec2::Y));
        self.to_world.transform_vector3(normal.normalize_or(Vec3::Y)).engine()
    }

    fn relief(&self, position: Vec2) -> f32 {
        self.waves.height_at(position)
            - self.dents.at_without(position, self.ignored) * self.dent_depth
    }
}
