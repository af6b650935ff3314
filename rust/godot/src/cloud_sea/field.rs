//! A sea's cloud at one moment, in world space.

use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec3Swizzles};
use godot::classes::RigidBody3D;
use godot::prelude::*;
use shikake_core::cloud_sea::dents::{self, Dents, Owner};
use shikake_core::cloud_sea::shape::{Column, Shape};

use crate::support::convert::{ToCore, ToEngine};
use crate::support::scene;

pub struct Field<'a> {
    pub to_world: Affine3A,
    pub shape: Shape<'a>,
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

/// Stands for the rigid body above a node, which a CloudFloat may be holding up.
pub fn owner_of(node: &Node) -> Owner {
    let body = scene::ancestor_of_type::<RigidBody3D>(node)?;
    // The low bits of an id are unique among living objects.
    (body.instance_id().to_i64() as u32).try_into().ok()
}

impl Field<'_> {
    pub fn to_sea(&self, world_position: Vector3) -> Vec3 {
        let offset = Vec3A::from(world_position.core()) - self.to_world.translation;
        (self.to_world.matrix3.transpose() * offset).into()
    }

    /// The undented cloud at a point in the sea's space, if that is over it or in it.
    pub fn column_under(&self, point: Vec3) -> Option<Column> {
        let column = self.shape.column_at(point.xz(), 0.0);
        (column.bottom < column.top && column.bottom < point.y).then_some(column)
    }

    /// How far a point is from the nearer of the top and the underside. Negative outside them.
    pub fn immersion(&self, point: Vec3) -> f32 {
        let column = self.column_at(point.xz());
        (self.shape.surface_at(point, column.top) - point.y).min(point.y - column.bottom)
    }

    pub fn height(&self, world_position: Vector3) -> f32 {
        self.to_world.translation.y + self.surface_at(self.to_sea(world_position))
    }

    pub fn normal(&self, world_position: Vector3) -> Vector3 {
        self.mean_normal(world_position, 2.0 * dents::CELL)
    }

    /// The normal of a board `span` long that lies on the surface.
    pub fn mean_normal(&self, world_position: Vector3, span: f32) -> Vector3 {
        let at = self.to_sea(world_position);
        let rise = |way: Vec3| {
            self.surface_at(at + way * span / 2.0) - self.surface_at(at - way * span / 2.0)
        };
        let normal = Vec3::new(-rise(Vec3::X), span, -rise(Vec3::Z));
        self.to_world.transform_vector3(normal.normalize_or(Vec3::Y)).engine()
    }

    fn column_at(&self, position: Vec2) -> Column {
        let dent = self.dents.at_without(position, self.ignored) * self.dent_depth;
        self.shape.column_at(position, dent)
    }

    fn surface_at(&self, point: Vec3) -> f32 {
        self.shape.surface_at(point, self.column_at(point.xz()).top)
    }
}
