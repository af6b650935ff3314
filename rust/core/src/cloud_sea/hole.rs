//! A space that is kept clear of cloud.

use std::ops::Range;

use glam::{Affine3A, IVec3, Vec2, Vec3};

use crate::mesh::Mesh;

/// The solid that a hole has the shape of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// It fills the unit space.
    Box,
    /// Its axis is Y.
    Cylinder,
    /// It is an ellipsoid if the unit space is stretched.
    Sphere,
}

impl Form {
    /// 1 for each axis along which it is round, and 0 for the others.
    pub fn round_axes(self) -> Vec3 {
        match self {
            Self::Box => Vec3::ZERO,
            Self::Cylinder => Vec3::new(1.0, 0.0, 1.0),
            Self::Sphere => Vec3::ONE,
        }
    }
}

/// A room, a hull or a cave that the cloud stays out of.
#[derive(Clone, Copy, Debug)]
pub struct Hole {
    /// From the sea's space to one in which the hole reaches from -1 to 1.
    pub to_unit: Affine3A,
    /// Its shape in that space.
    pub form: Form,
}

impl Hole {
    /// The heights between which a vertical line is inside the hole.
    pub fn span_at(&self, position: Vec2) -> Option<Range<f32>> {
        let start = self.to_unit.transform_point3(Vec3::new(position.x, 0.0, position.y));
        let up = Vec3::from(self.to_unit.y_axis);
        let up = Vec3::select(up.abs().cmplt(Vec3::splat(1e-9)), Vec3::splat(1e-9), up);
        let (one_side, other_side) = ((-1.0 - start) / up, (1.0 - start) / up);
        let low = one_side.min(other_side).max_element();
        let high = one_side.max(other_side).min_element();

        let (start, up) = (start * self.form.round_axes(), up * self.form.round_axes());
        let rate = up.length_squared().max(1e-12);
        let nearest = -start.dot(up) / rate;
        let room = 1.0 - (start + up * nearest).length_squared();
        let half = (room.max(0.0) / rate).sqrt();
        Some(low.max(nearest - half)..high.min(nearest + half)).filter(|span| !span.is_empty())
    }
}

/// Cubes from -1 to 1 that face inwards, for the shader to bend into the holes' walls. U is the
/// cube's number.
pub fn wall_mesh(count: usize) -> Mesh {
    const CELLS: usize = 8;
    let mut mesh = Mesh::default();
    let share = |step: usize| 2.0 * step as f32 / CELLS as f32 - 1.0;
    for (cube, side) in (0..count).flat_map(|cube| (0..6).map(move |side| (cube, side))) {
        let sign = if side < 3 { 1.0 } else { -1.0 };
        let [out, along, across] = [0, 1, 2].map(|turn| IVec3::AXES[(side + turn) % 3].as_vec3());
        for (row, column) in (0..=CELLS).flat_map(|row| (0..=CELLS).map(move |it| (row, it))) {
            let position = (out + along * share(column)) * sign + across * share(row);
            let vertex = mesh.add_vertex(position, -out * sign, Vec2::new(cube as f32, 0.0));
            if row > 0 && column > 0 {
                let above = vertex - CELLS as u32 - 1;
                mesh.add_quad([above - 1, vertex - 1, vertex, above]);
            }
        }
    }
    mesh
}

#[cfg(test)]
mod tests {
    use glam::Quat;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_walls_face_inwards() {
        let mesh = wall_mesh(2);
        mesh.assert_sound();
        assert!((mesh.volume() + 16.0).abs() < 1e-3, "{}", mesh.volume());
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn the_span_holds_just_the_points_inside(
            form in prop::sample::select(vec![Form::Box, Form::Cylinder, Form::Sphere]),
            size in prop::array::uniform3(0.5f32..4.0),
            turn in prop_oneof![Just([0.0; 3]), prop::array::uniform3(-2f32..2.0)],
            point in prop::array::uniform3(-2f32..2.0),
        ) {
            let rotation = Quat::from_scaled_axis(turn.into());
            let place = Affine3A::from_scale_rotation_translation(size.into(), rotation, Vec3::Y);
            let hole = Hole { to_unit: place.inverse(), form };
            let unit = hole.to_unit.transform_point3(point.into());
            let reach = unit.abs().max_element().max((unit * form.round_axes()).length());
            prop_assume!((reach - 1.0).abs() > 1e-3);
            let span = hole.span_at(Vec2::new(point[0], point[2]));
            prop_assert_eq!(span.is_some_and(|span| span.contains(&point[1])), reach < 1.0);
        }
    }
}
