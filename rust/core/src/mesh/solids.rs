//! Boxes and tubes.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};

use super::Mesh;

/// A tube's cross-section.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Ring {
    /// On the tube's middle line.
    pub center: Vec3,
    /// The way the tube runs, of unit length.
    pub direction: Vec3,
    /// From the centre towards the ring's first vertex, of unit length.
    pub start: Vec3,
    /// In metres.
    pub radius: f32,
    /// Along the tube, which is V.
    pub distance: f32,
}

impl Ring {
    /// A ring whose first vertex is on any side.
    pub fn new(center: Vec3, direction: Vec3, radius: f32) -> Self {
        Self { center, direction, start: direction.any_orthonormal_vector(), radius, distance: 0.0 }
    }

    /// The next ring, turned as little as possible so that the tube does not twist.
    pub fn advance(&self, center: Vec3, direction: Vec3, radius: f32) -> Self {
        let direction = direction.normalize_or(self.direction);
        let start = Quat::from_rotation_arc(self.direction, direction) * self.start;
        let start = start.reject_from_normalized(direction).normalize_or(start);
        let distance = self.distance + center.distance(self.center);
        Self { center, direction, start, radius, distance }
    }

    /// Rings of one radius through `points`.
    pub fn along(points: &[Vec3], radius: f32) -> Vec<Ring> {
        let mut rings: Vec<Ring> = Vec::with_capacity(points.len());
        for (index, &point) in points.iter().enumerate() {
            let direction = points[(index + 1).min(points.len() - 1)] - points[index.max(1) - 1];
            rings.push(match rings.last() {
                Some(last) => last.advance(point, direction, radius),
                None => Ring::new(point, direction.normalize_or(Vec3::Y), radius),
            });
        }
        rings
    }

    /// The outward direction at `turns` round the ring.
    pub fn spoke(&self, turns: f32) -> Vec3 {
        let (sin, cos) = (turns.fract() * TAU).sin_cos();
        self.start * cos + self.direction.cross(self.start) * sin
    }

    /// The point that is `turns` round from the first vertex.
    pub fn point(&self, turns: f32) -> Vec3 {
        self.center + self.spoke(turns) * self.radius
    }
}

impl Mesh {
    /// A box whose U runs along its own X wherever it can.
    pub fn add_box(&mut self, center: Vec3, rotation: Quat, size: Vec3, uv_origin: Vec2) {
        let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
        for (along, up) in [(x, y), (x, z), (x, -y), (x, -z), (z, y), (-z, y)] {
            let corners = [-along - up, along - up, along + up, -along + up];
            let place = |corner| center + rotation * ((corner + along.cross(up)) * size / 2.0);
            self.add_face(corners.map(place), uv_origin);
        }
    }

    /// A timber of a rectangular section, with its grain along it and its sides upright.
    pub fn add_beam(&mut self, from: Vec3, to: Vec3, width: f32, height: f32) {
        let Some(along) = (to - from).try_normalize() else { return };
        let across = along.cross(Vec3::Y).normalize_or(Vec3::Z);
        let rotation = Quat::from_mat3(&glam::Mat3::from_cols(along, across.cross(along), across));
        let size = Vec3::new(from.distance(to), height, width);
        self.add_box(
            from.midpoint(to),
            rotation,
            size,
            Vec2::new(from.x + from.y, from.z).fract() * 9.0,
        );
    }

    /// A face, and its four sides back to what it lies on.
    pub(crate) fn add_relief(&mut self, face: [Vec3; 4], back: Vec3, uv_origin: Vec2) {
        self.add_face(face, uv_origin);
        for (from, to) in [0, 1, 2, 3].map(|edge| (face[edge], face[(edge + 1) % 4])) {
            self.add_face([to, from, from + back, to + back], uv_origin);
        }
    }

    /// A board of any four corners.
    pub(crate) fn add_slab(&mut self, top: [Vec3; 4], thickness: f32, uv_origin: Vec2) {
        self.add_relief(top, Vec3::NEG_Y * thickness, uv_origin);
        self.add_face([1, 0, 3, 2].map(|corner| top[corner] - Vec3::Y * thickness), uv_origin);
    }

    /// An open tube, round which U runs from 0 to `u_span`.
    pub fn add_tube(&mut self, rings: &[Ring], sides: usize, u_span: f32) {
        let first = self.positions.len();
        for (index, ring) in rings.iter().enumerate() {
            let (before, after) =
                (rings[index.max(1) - 1], rings[(index + 1).min(rings.len() - 1)]);
            let taper =
                (before.radius - after.radius) / (after.distance - before.distance).max(1e-4);
            for side in 0..=sides {
                let turns = side as f32 / sides as f32;
                let normal = (ring.spoke(turns) + ring.direction * taper).normalize();
                self.add_vertex(
                    ring.point(turns),
                    normal,
                    Vec2::new(turns * u_span, ring.distance),
                );
            }
        }
        self.stitch_rows(first, sides + 1);
    }

    /// A round timber, with its grain along it.
    pub(crate) fn add_log(&mut self, rings: &[Ring], sides: usize) {
        let first = self.uvs.len();
        self.add_tube(rings, sides, TAU * rings[0].radius);
        for uv in self.uvs[first..].iter_mut() {
            *uv = Vec2::new(uv.y, -uv.x);
        }
    }

    /// Closes a tube beyond `ring` with a dome, `bulge` radii high. A negative one closes its start.
    pub fn add_cap(&mut self, ring: &Ring, sides: usize, u_span: f32, bulge: f32) {
        let mut rings = [0.0, 0.5, 0.85, 1.0].map(|rise: f32| Ring {
            center: ring.center + ring.direction * ring.radius * bulge * rise,
            radius: ring.radius * (1.0 - rise * rise).sqrt(),
            distance: ring.distance + ring.radius * bulge * rise,
            ..*ring
        });
        if bulge < 0.0 {
            rings.reverse();
        }
        self.add_tube(&rings, sides, u_span);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_is_closed_and_faces_outward() {
        let mut mesh = Mesh::default();
        mesh.add_box(Vec3::ONE, Quat::from_rotation_x(1.0), Vec3::new(1.0, 2.0, 3.0), Vec2::ZERO);
        mesh.assert_sound();
        approx::assert_abs_diff_eq!(mesh.volume(), 6.0, epsilon = 1e-4);
    }

    #[test]
    fn a_capped_tube_is_closed_and_faces_outward() {
        let mut mesh = Mesh::default();
        let rings = Ring::along(&[Vec3::ONE, Vec3::new(1.0, 3.0, 1.0)], 1.0);
        mesh.add_tube(&rings, 64, 1.0);
        mesh.add_cap(&rings[0], 64, 1.0, -0.001);
        mesh.add_cap(&rings[1], 64, 1.0, 0.001);
        mesh.assert_sound();
        approx::assert_abs_diff_eq!(mesh.volume(), TAU, epsilon = 0.02);
    }

    #[test]
    fn a_bent_tube_does_not_twist() {
        let arc: Vec<_> =
            (0..20).map(|i| Quat::from_rotation_z(i as f32 * 0.2) * Vec3::X).collect();
        let rings = Ring::along(&arc, 0.1);
        assert!(rings.iter().all(|ring| approx::abs_diff_eq!(
            ring.start.z,
            rings[0].start.z,
            epsilon = 1e-4
        )));
    }
}
