//! A body's size and whether it can roll, told from its collision shapes.

use glam::{Affine3A, Vec3A};
use godot::classes::{
    BoxShape3D, CapsuleShape3D, CylinderShape3D, RigidBody3D, Shape3D, SphereShape3D,
};
use godot::prelude::*;
use shikake_core::conveyor::roll::Form;

use crate::support::convert::{ToCore, wide};

/// `center` is its centre of mass, in its own space.
pub fn of(body: &Gd<RigidBody3D>, center: Vec3A) -> Form {
    let mut shapes: Vec<(Affine3A, Gd<Shape3D>)> = Vec::new();
    for owner in body.get_shape_owners().as_slice().iter().map(|&owner| owner as u32) {
        let count = body.shape_owner_get_shape_count(owner);
        let indices = (0..count).filter(|_| !body.is_shape_owner_disabled(owner));
        let own = indices.filter_map(|index| body.shape_owner_get_shape(owner, index));
        shapes.extend(own.map(|shape| (body.shape_owner_get_transform(owner).core(), shape)));
    }
    if let [(place, shape)] = &shapes[..]
        && place.translation.distance(center) < 0.02
        && !body.is_lock_rotation_enabled()
        && let Some(form) = round(shape.clone(), place.matrix3.y_axis.normalize_or(Vec3A::Y))
    {
        return form;
    }
    let reach = |(place, shape): (Affine3A, Gd<Shape3D>)| {
        let (middle, half) = bounds(shape);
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

/// Its middle, and half of its size.
fn bounds(shape: Gd<Shape3D>) -> (Vec3A, Vec3A) {
    match shape.try_cast::<BoxShape3D>() {
        Ok(block) => (Vec3A::ZERO, wide(block.get_size()) / 2.0),
        Err(other) => {
            let bounds = other.get_debug_mesh().map(|mesh| mesh.get_aabb()).unwrap_or_default();
            (wide(bounds.center()), wide(bounds.size) / 2.0)
        }
    }
}
