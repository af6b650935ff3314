//! A body's size and whether it can roll, told from its collision shapes.

use glam::{Affine3A, Vec3A};
use godot::classes::{CapsuleShape3D, CylinderShape3D, RigidBody3D, Shape3D, SphereShape3D};
use godot::prelude::*;
use shikake_core::conveyor::roll::Form;

use crate::support::physics;

/// `center` is its centre of mass, in its own space.
pub fn of(body: &Gd<RigidBody3D>, center: Vec3A) -> Form {
    let shapes = physics::shapes_of(body);
    if let [(place, shape)] = &shapes[..]
        && place.translation.distance(center) < 0.02
        && !body.is_lock_rotation_enabled()
        && let Some(form) = round(shape.clone(), place.matrix3.y_axis.normalize_or(Vec3A::Y))
    {
        return form;
    }
    let reach = |(place, shape): (Affine3A, Gd<Shape3D>)| {
        let (middle, half) = physics::bounds(shape);
        (place.transform_point3a(middle) - center).abs() + place.matrix3.abs() * half
    };
    Form::Block(shapes.into_iter().map(reach).fold(Vec3A::ZERO, Vec3A::max))
}

fn round(shape: Gd<Shape3D>, axis: Vec3A) -> Option<Form> {
    let rod =
        |radius, height: f32| Some(Form::Cylinder { radius, axis, half_length: height / 2.0 });
    match_class! { shape,
        ball @ SphereShape3D => Some(Form::Ball { radius: ball.get_radius() }),
        drum @ CylinderShape3D => rod(drum.get_radius(), drum.get_height()),
        pill @ CapsuleShape3D => rod(pill.get_radius(), pill.get_height()),
        _ => None,
    }
}
